import { type FileChange, fileVersion } from "@dugout/memory";
import { taskKey } from "../../board/index.ts";
import { type Draft, padded, quoted, type Run, refuse } from "../../kernel/index.ts";
import { newCasePath, pendingOf, printCase } from "../../memory/index.ts";
import { correctedRuns } from "../../runs/index.ts";
import type { ReviewScope } from "../reviews/review-scope.ts";
import type { AppliedChange } from "./change-rules.ts";

/** The file of each case that a review's rules come with. It lies in the project of its run, also for a rule of the CEO. */
export async function casesOf(
  draft: Draft,
  scope: ReviewScope,
  applied: AppliedChange[],
): Promise<Map<AppliedChange, FileChange>> {
  const files = new Map<AppliedChange, FileChange>();
  for (const change of applied) {
    if (!change.case) continue;
    const run = await wrongRun(draft, scope, change);
    const key = taskKey(draft.directory, await draft.task(run.taskId as string));
    const taken = [...files.values()].map(({ path }) => path);
    const path = newCasePath((await pendingOf(draft)).tip.tree, draft.project, key, taken);
    const content = printCase({ ...change.case, runId: run.id, rule: change.rule.id });
    files.set(change, { path, before: null, after: fileVersion(Buffer.from(content)) });
  }
  return files;
}

/** The one that the case names, or the learner's first that the evidence cites, or the one that the cited correction answers. */
async function wrongRun({ core, directory }: Draft, scope: ReviewScope, change: AppliedChange): Promise<Run> {
  const { prisma } = core.db;
  const { agent } = change.rule.owner;
  const named = change.case?.run;
  const cited = {
    id: { in: padded(named ? [named] : change.evidence) },
    taskId: { in: padded(scope.taskIds) },
  };
  const runs = await prisma.run.findMany({ where: { ...cited, kind: "WORK" }, orderBy: { id: "asc" } });
  const own = runs.find(
    ({ agentId, startedAt }) => startedAt && (agent ? agentId === agent.id : agentId !== directory.coach.id),
  );
  if (own) return own;
  const whose = agent ? `@${agent.handle}` : "an agent";
  if (named)
    refuse(
      "BAD_INPUT",
      `A case's \`run\` ${quoted(named)} is no run of ${whose} on this task or its sub-tasks.`,
    );

  for (const entry of await prisma.entry.findMany({ where: cited, orderBy: { seq: "asc" } })) {
    // The learner's own entry shows the mistake, and anybody else's corrects it.
    const showsMistake = entry.runId && entry.authorId === agent?.id;
    const run = showsMistake
      ? await prisma.run.findUnique({ where: { id: entry.runId as string } })
      : (await correctedRuns(core, [entry], agent?.id))[0];
    if (run) return run;
  }
  return refuse(
    "BAD_INPUT",
    `No run of ${whose} comes before a rule's evidence. Give its case the \`run\` that went wrong, or leave the case out.`,
  );
}
