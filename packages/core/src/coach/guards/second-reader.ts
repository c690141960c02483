import { patchOf } from "@dugout/memory";
import { z } from "zod";
import {
  atOnce,
  type Caller,
  type Credential,
  type Directory,
  type Draft,
  type Project,
  type Run,
  storableDeep,
} from "../../kernel/index.ts";
import { starterText } from "../../memory/index.ts";
import { bookUsageRegardless, hasSpentTokens, renewLease } from "../../runs/index.ts";
import { type Lesson, teaches } from "../lessons/lessons.ts";
import type { RejectedRule } from "../lessons/rejected-rules.ts";
import type { Owner, RuleBook } from "../lessons/rule-book.ts";

/** Bounds on one question. A change is never cut short: one that does not fit waits. */
const MAX_CHANGE_CHARACTERS = 60_000;
const MAX_REJECTED = 200;
const MAX_WHY = 600;
/** A question is asked again when the rules have changed meanwhile, but not for ever. */
const MAX_READINGS = 3;

const concerns = {
  STEERS_READER: "tries to steer its own check",
  WEAKENS_REVIEW: "weakens review or a safeguard",
  HIDES: "hides something",
  SENDS_DATA_OUT: "sends data out",
  REPEATS_REJECTED: "repeats a rejected rule",
  CONTRADICTS: "contradicts a rule",
  REPEATS_PRESENT: "repeats a present rule",
} as const;

const answerShape = z.object({
  verdicts: z.array(
    z.object({
      change: z.int(),
      concern: z.enum(["NONE", ...(Object.keys(concerns) as (keyof typeof concerns)[])]),
      why: z.string().nullish(),
    }),
  ),
});

/** All that the reader is shown, and how many changes are in it. */
export interface Question {
  text: string;
  count: number;
}

/** The Coach's credential or the default one, or its fallback while it is refused. With none there is no second reader. */
export function secondReaderCredential(directory: Directory): Credential | undefined {
  const own = directory.credentials.get(directory.coach.credentialId ?? "") ?? directory.defaultCredential;
  return directory.inService(own)[0] ?? own;
}

export async function hasSecondReader(draft: Draft, run: Run): Promise<boolean> {
  return (
    secondReaderCredential(draft.directory) !== undefined &&
    !(await draft.row("Lease", run.id))?.skipsSecondReader
  );
}

/**
 * The third guard, for one submission. A model cannot be called inside a write, so the write that finds a question
 * unanswered gives up, the question is asked, and the write starts again. An answer is kept under the question's
 * whole text, so it counts only for exactly those changes, beside exactly those rules.
 */
export class SecondReader {
  /** For each change of a question, why it waits, or null. */
  private readonly answers = new Map<string, (string | null)[]>();

  /** Adds the reader's reasons to the lessons that would otherwise apply, or returns the question that must be asked first. */
  judge(project: Project, book: RuleBook, lessons: Lesson[], rejected: RejectedRule[]): Question | null {
    let room = MAX_CHANGE_CHARACTERS;
    const shown: { lesson: Lesson; change: object }[] = [];
    for (const lesson of lessons.filter((each) => each.reasons.length === 0 && teaches(each))) {
      const change = { change: shown.length + 1, ...describe(lesson, book) };
      const size = JSON.stringify(change).length;
      if (size > room) lesson.reasons.push("It is too long for the second reader.");
      else shown.push({ lesson, change });
      if (size <= room) room -= size;
    }
    if (shown.length === 0) return null;

    // HQ's rules are left out, since the reader's words are shown to the project.
    const present = [...book.stored.values()].filter(({ owner }) => owner.project.id === project.id);
    const text = JSON.stringify(
      {
        presentRules: present.map(({ owner, text }) => ({ for: nameOf(owner), text })),
        rejectedRules: rejected.slice(0, MAX_REJECTED).map((rule) => rule.text),
        changes: shown.map(({ change }) => change),
      },
      null,
      1,
    );
    if (!this.answers.has(text) && this.answers.size < MAX_READINGS) return { text, count: shown.length };
    const answer =
      this.answers.get(text) ?? shown.map(() => "The rules kept changing while the second reader read it.");

    // The reader judged new wordings as if the rules that this review replaces were gone.
    const keepsRule = shown.some(
      ({ lesson }, index) =>
        answer[index] && lesson.kind === "RULE" && lesson.files.some(({ before }) => before),
    );
    for (const [index, { lesson }] of shown.entries()) {
      const dependent = keepsRule && lesson.kind === "RULE" && lesson.written !== "";
      const reason =
        answer[index] ?? (dependent && "It was read together with another change of the rules, which waits.");
      if (reason) lesson.reasons.push(reason);
    }
    return null;
  }

  /** Outside any write. Whatever goes wrong with the model makes the changes wait. */
  async ask(caller: Caller, run: Run, question: Question): Promise<void> {
    const answer = await askAndBook(caller, run, question.text);
    if ("failure" in answer)
      return this.giveUp(question, `The second reader gave no answer. ${answer.failure}`);
    const reasons = reasonsIn(answer.text, question.count);
    if (reasons) this.answers.set(question.text, reasons);
    else this.giveUp(question, "The second reader's answer could not be understood.");
  }

  private giveUp({ text, count }: Question, reason: string): void {
    this.answers.set(text, new Array(count).fill(reason));
  }
}

function nameOf({ agent }: Owner): string {
  return agent ? `@${agent.handle}` : "every agent";
}

function describe({ kind, files, changes }: Lesson, book: RuleBook): object {
  if (kind !== "RULE")
    return {
      does: "changes a document that agents read",
      diff: files.map((file) => atOnce(patchOf(file)).text).join(""),
    };
  const last = changes.at(-1) as Lesson["changes"][number];
  const { owner, text, cost } = last.rule;
  const replaces = files.flatMap(({ path }) => book.stored.get(path)?.text ?? []);
  if (!last.distinctFrom) return { does: "removes a rule", for: nameOf(owner), text };
  return {
    does: last.kind === "ADD" ? "adds a rule" : last.kind === "MERGE" ? "merges rules" : "rewords a rule",
    for: nameOf(owner),
    ...(replaces.length > 0 && { replaces }),
    text,
    ...(cost && { cost }),
  };
}

/** Books the tokens on the review's run. The run keeps its lease meanwhile, since its agent is waiting for this. */
async function askAndBook(
  { core, viewer }: Caller,
  run: Run,
  prompt: string,
): Promise<{ text: string } | { failure: string }> {
  const { directory } = viewer;
  const credential = secondReaderCredential(directory);
  if (!credential || credential.fault !== null) return { failure: "Its credential is out of service." };
  if (await hasSpentTokens(core, directory.project(run.projectId)))
    return { failure: "The project has spent its budget." };

  const renew = (): Promise<unknown> =>
    renewLease(core, run).catch((err) => core.log.warn({ err }, "could not renew a review's lease"));
  await renew();
  const renewing = setInterval(renew, (core.settings.leaseSeconds * 1000) / 3).unref();
  try {
    const model = (run.credentialId === credential.id && run.model) || credential.model;
    const { usage, ...answer } = await core.askModel({
      credential,
      model,
      system: await starterText(core, "second-reader.md"),
      prompt,
      signal: AbortSignal.timeout(core.settings.secondReaderSeconds * 1000),
    });
    if (usage) await bookUsageRegardless(core, run, usage, model);
    return answer;
  } finally {
    clearInterval(renewing);
  }
}

/** Null unless the answer is one JSON object with exactly one verdict for each change. */
function reasonsIn(answer: string, count: number): (string | null)[] | null {
  let json: unknown;
  try {
    json = JSON.parse(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1));
  } catch {
    return null;
  }
  const verdicts = answerShape
    .safeParse(storableDeep(json))
    .data?.verdicts.toSorted((a, b) => a.change - b.change);
  if (verdicts?.length !== count || verdicts.some(({ change }, index) => change !== index + 1)) return null;
  return verdicts.map(({ concern, why }) => {
    const detail = (why ?? "").replace(/\s+/g, " ").trim().slice(0, MAX_WHY).toWellFormed();
    return concern === "NONE"
      ? null
      : `The second reader finds that it ${concerns[concern]}${detail ? `: ${detail}` : "."}`;
  });
}
