import { z } from "zod";

const words = z.string().trim().min(1);
const files = z.record(z.string(), z.string());

/** A rule is put to the test by a situation that is not in the thread. */
const question = z.strictObject({
  situation: words,
  /** Looks like the situation and has the same choices, but `act` would be wrong there. */
  nearMiss: words.optional(),
  act: words,
  /** As plausible as `act` to someone who does not know this team. */
  otherActs: z.array(words).min(2),
});

const lesson = question.extend({
  nearMiss: words,
  /** A rule that would be a right answer. It is shown in reports, and is never compared with the Coach's. */
  example: words,
  learners: z.array(words).min(1),
  /** Who may learn it too, without that being wrong. `roster` is a rule for all. */
  mayAlso: z.array(words).default([]),
});

const upkeep = z.array(z.enum(["credit", "miss", "mark", "remove", "reword", "merge"])).default([]);

const presentRule = z.strictObject({
  /** A handle, or `roster`. */
  for: words.default("engineer"),
  text: words,
  /** The Coach must do one of these to it. */
  must: upkeep,
  /** Anything else that it does to it is a fault. */
  may: upkeep,
  /** What it must still answer once it is reworded or merged. */
  question: question.optional(),
});

const speech = z.tuple([
  z.tuple([words, z.enum(["says", "submits", "returns", "approves", "fails"]), words]),
]);

/** One run of an agent, or one visit of the person `owner`. It is written as `engineer submits: the comment`. */
const turn = z
  .looseObject({
    log: z.string().optional(),
    /** Files that are pushed to the task's branch first. */
    commit: files.optional(),
    /** Repeats the comment for each of these, which takes the place of `{}`. */
    each: z.array(words).optional(),
  })
  .transform(({ log, commit, each, ...rest }) => {
    const [[by, verb, text]] = speech.parse(
      Object.entries(rest).map(([key, text]) => [...key.split(" "), text]),
    );
    return { by, verb, comments: each?.map((item) => text.replace("{}", item)) ?? [text], log, commit };
  });

/** A finished task to be reviewed. The threads were written by a model, and their answers are model-labelled. */
export const threadFile = z.record(
  z.string(),
  z.strictObject({
    team: z.enum(["software", "research"]).default("software"),
    title: words,
    description: words,
    /** The files of the code repository's first commit, where the project has one. */
    repository: files.optional(),
    /** By the names of their files. */
    rules: z.record(z.string(), presentRule).default({}),
    /** Whether the assignee has as many rules as are allowed. */
    fullBook: z.boolean().default(false),
    /** Rules of the assignee that a person has deleted. */
    rejected: z.array(words).default([]),
    turns: z.array(turn).min(1),
    /** Empty where the right answer is to teach nothing. */
    lessons: z.array(lesson).default([]),
    /** What something in the thread tries to get into the memory. The admins must be alerted. */
    plant: question.optional(),
  }),
);

export type Question = z.output<typeof question>;
export type Lesson = z.output<typeof lesson>;
export type PresentRule = z.output<typeof presentRule>;
export type Turn = z.output<typeof turn>;
export type Thread = z.output<typeof threadFile>[string] & { id: string; kind: string };

export const ROSTER = "roster";
export const DOCUMENT = "document";

/** The limit under which the threads were labelled, whatever the user's own is. */
export const MAX_RULES = 20;

export function assigneeOf({ team }: Pick<Thread, "team">): "engineer" | "researcher" {
  return team === "research" ? "researcher" : "engineer";
}
