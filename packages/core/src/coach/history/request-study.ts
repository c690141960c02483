import { z } from "zod";
import { addRun, pickRepository, settleRun } from "../../board/index.ts";
import {
  type Core,
  type Directory,
  type Draft,
  findProject,
  newId,
  notFound,
  operation,
  permit,
  projectOperation,
  reference,
  refuse,
  requireActive,
  writeAs,
} from "../../kernel/index.ts";
import { machineOf, repositoriesOf } from "../../workspaces/index.ts";
import { BYTES_PER_TOKEN, sizeOf } from "../briefing/briefing-budget.ts";
import { gatherComments } from "./gather-comments.ts";
import { describeComment } from "./history-briefing.ts";
import { commentsOf, type HistoryStudy, liveStudyRuns, type PastComment } from "./study.ts";

/** The Coach's prompt and tools, the team's instructions, and the second reader's question. */
const OTHER_INPUT_TOKENS = 9000;
const OUTPUT_TOKENS = 3000;
/** Fewer pull requests with comments than this show nothing that recurs. */
export const RECURS_IN = 2;

/** Reads the forge and calls no model. It takes the place of a study that was never finished. */
export const estimateHistoryStudy = operation(
  z.object({
    project: reference,
    repository: reference.nullish(),
    pulls: z.int().min(RECURS_IN).max(100).nullish(),
  }),
  async (caller, input): Promise<HistoryStudy> => {
    const { core, viewer } = caller;
    const project = findProject(viewer, input.project);
    permit(viewer, "administer", project);
    requireActive(project);
    const repository = pickRepository(await repositoriesOf(core, [project.id]), input.repository);
    const { forge } = (await machineOf(core)).remote(repository);
    if (!forge)
      refuse(
        "BAD_INPUT",
        `${repository.name} is a plain Git remote, which has no reviews. Connect it as a forge.`,
      );
    const gathered = await gatherComments(forge, input.pulls ?? 50);
    const estimate = await estimateOf(core, viewer.directory, gathered.comments);

    return writeAs(caller, "administer", project, async (draft) => {
      await requireNoneUnderWay(draft);
      for (const earlier of await draft.find("HistoryStudy", { projectId: project.id, summary: null }))
        draft.delete("HistoryStudy", earlier);
      return draft.insert("HistoryStudy", {
        id: newId(),
        projectId: project.id,
        repository: repository.name,
        ...gathered,
        ...estimate,
        startedAt: null,
        runId: null,
        summary: null,
        lessons: [],
        createdAt: draft.now,
      });
    });
  },
);

/** Gives the Coach exactly the comments that were estimated. */
export const startHistoryStudy = projectOperation({
  input: z.object({ project: reference, study: reference }),
  project: ({ viewer }, { project }) => findProject(viewer, project),
  permit: "administer",
  async handle(draft, input): Promise<HistoryStudy> {
    requireActive(draft.project);
    const study = await draft.row("HistoryStudy", input.study);
    if (study?.projectId !== draft.project.id) notFound("study", input.study);
    if (study.summary !== null) refuse("CONFLICT", "This study is finished. Estimate another.");
    if (pullsOf(commentsOf(study)) < RECURS_IN)
      refuse(
        "CONFLICT",
        "Fewer than two of these pull requests have a reviewer's comment, so nothing can recur.",
      );
    await requireNoneUnderWay(draft);
    const turn = { agentId: draft.directory.coach.id, byPerson: true };
    settleRun(draft, null, addRun(draft, { ...turn, kind: "HISTORY", reasons: ["HISTORY"] }));
    return draft.update("HistoryStudy", study, { startedAt: draft.now });
  },
});

export function pullsOf(comments: PastComment[]): number {
  return new Set(comments.map(({ pull }) => pull)).size;
}

async function requireNoneUnderWay(draft: Draft): Promise<void> {
  if ((await draft.find("Run", liveStudyRuns(draft.project.id))).length > 0)
    refuse("CONFLICT", "The Coach has yet to finish the last study. Wait for it, or stop its run.");
}

/** An external Coach pays for its own model, so it has no price here. */
async function estimateOf(
  core: Core,
  directory: Directory,
  comments: PastComment[],
): Promise<Pick<HistoryStudy, "tokens" | "cost">> {
  const text = comments.map((comment) => describeComment(comment, (...parts) => parts.join(""))).join("");
  const tokens = {
    input: OTHER_INPUT_TOKENS + Math.ceil(sizeOf(text) / BYTES_PER_TOKEN),
    output: OUTPUT_TOKENS,
  };
  const { coach } = directory;
  const credential = coach.runtime !== "EXTERNAL" && directory.credentialOf(coach);
  const cost = credential ? await core.priceOf(credential, coach.model ?? credential.model, tokens) : null;
  return { tokens: tokens.input + tokens.output, cost };
}
