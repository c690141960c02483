import { z } from "zod";
import {
  type CallerDraft,
  filledText,
  operation,
  quoted,
  reference,
  refuse,
  textLimits,
  writeAs,
} from "../../kernel/index.ts";
import { proposeChanges } from "../../memory/index.ts";
import { endRun } from "../../runs/index.ts";
import { Corrections } from "../guards/corrections.ts";
import { guardLessons } from "../guards/guard-lessons.ts";
import { hasSecondReader, type Question, SecondReader } from "../guards/second-reader.ts";
import { type AppliedChange, changeRules } from "../lessons/change-rules.ts";
import { checkCopies, rejectedRulesFor } from "../lessons/check-copies.ts";
import { lessonsOf } from "../lessons/lessons.ts";
import { RuleBook } from "../lessons/rule-book.ts";
import { closeFailures } from "../retrospectives/run-retrospective.ts";
import { agent, costed, wording } from "../reviews/review-input.ts";
import { coachRun } from "../reviews/submit-review.ts";
import { learnersIn } from "./history-briefing.ts";
import { pullsOf, RECURS_IN } from "./request-study.ts";
import { commentsOf, type HistoryStudy, type PastComment, type StudyLesson, studyOfRun } from "./study.ts";

const MAX_RULES = 10;
const MAX_CITED = 20;

const evidence = z
  .array(reference)
  .max(MAX_CITED)
  .describe("Ids of comments, from two pull requests or more");
const studyInput = z.strictObject({
  summary: filledText(textLimits.summary).describe("For the admins, in Markdown"),
  rules: z.array(costed(z.strictObject({ agent, ...wording, evidence }))).max(MAX_RULES),
});

/** Each rule passes the guards of a review's, and then waits for an admin whatever they say. */
export const submitHistoryStudy = operation(studyInput, async (caller, input): Promise<HistoryStudy> => {
  const run = coachRun(caller.viewer, "HISTORY");
  const project = caller.viewer.directory.project(run.projectId);
  const reader = new SecondReader();
  for (;;) {
    const outcome = await writeAs(caller, "comment", project, (draft) => recordStudy(draft, input, reader));
    if ("id" in outcome) return outcome;
    await reader.ask(caller, run, outcome);
  }
});

async function recordStudy(
  draft: CallerDraft,
  { summary, rules }: z.output<typeof studyInput>,
  reader: SecondReader,
): Promise<HistoryStudy | Question> {
  const { core, directory, project } = draft;
  const run = await draft.run(coachRun(draft.viewer, "HISTORY").id);
  const study = await studyOfRun(core, run);
  const comments = commentsOf(study);
  for (const rule of rules) citedBy(rule, comments);

  const scope = { taskIds: [], agents: learnersIn(directory, project) };
  const book = await RuleBook.open(draft, scope, run);
  const applied = await changeRules(
    book,
    null,
    rules.map((add) => ({ add })),
  );
  const rejected = await rejectedRulesFor(draft, applied);
  const doubtful = await checkCopies(draft, book, applied, rejected);
  const lessons = await lessonsOf(draft, run, book, applied, []);
  const [readNext, corrections] = [await hasSecondReader(draft, run), Corrections.ofComments(comments)];
  await guardLessons(draft, {
    run,
    scope,
    book,
    lessons,
    fileEvidence: [],
    doubtful,
    rejected,
    readNext,
    corrections,
  });
  const question = readNext && reader.judge(project, book, lessons, rejected.get(project.id) ?? []);
  if (question) return question;

  const proposed: StudyLesson[] = [];
  for (const { files, changes, reasons } of lessons) {
    const { rule, evidence } = changes[0] as AppliedChange;
    const cited = citedBy({ ...rule, evidence }, comments);
    const learner = rule.owner.agent ? `@${rule.owner.agent.handle}` : "the roster";
    const links = cited.map(
      ({ login, pull, url }) => `- ${login} on pull request ${pull}${url ? `: ${url}` : ""}`,
    );
    const { id } = await proposeChanges(draft, project, files, {
      message: [`Add a rule for ${learner} from past reviews`, "", ...links].join("\n"),
      reasons: [
        `It comes from the reviews of ${pullsOf(cited)} pull requests of ${study.repository}.`,
        ...reasons,
      ],
    });
    proposed.push({ proposalId: id, text: rule.text, commentIds: cited.map((comment) => comment.id) });
  }
  await closeFailures(draft, "HISTORY");
  await endRun(draft, run, { status: "SUCCEEDED" });
  return draft.update("HistoryStudy", study, { summary, runId: run.id, lessons: proposed });
}

/** Refuses evidence that is not in the study, or that shows no recurrence. */
function citedBy(
  { text, evidence }: { text: string; evidence: string[] },
  comments: PastComment[],
): PastComment[] {
  const stray = evidence.find((id) => !comments.some((comment) => comment.id === id));
  if (stray !== undefined)
    refuse(
      "BAD_INPUT",
      `The evidence ${quoted(stray)} is no comment of this study. Cite the ids that the briefing gives.`,
    );
  const cited = comments.filter(({ id }) => evidence.includes(id));
  if (pullsOf(cited) < RECURS_IN)
    refuse(
      "BAD_INPUT",
      `The rule ${JSON.stringify(text)} does not cite comments from two pull requests. Leave out what does not recur.`,
    );
  return cited;
}
