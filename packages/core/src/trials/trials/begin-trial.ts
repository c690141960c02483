import { type Draft, newId, type Prisma, type Trial } from "../../kernel/index.ts";
import { queueReplays } from "../replays/queue-replays.ts";
import { modelOf, type Plan } from "./plan.ts";
import { arms, isSearch } from "./trial.ts";

type Origin = Pick<Trial, "starterId" | "estimate"> & Partial<Pick<Trial, "parentId" | "step">>;

/** Stores the trial and queues its replays. A search is only stored. */
export async function beginTrial(draft: Draft, plan: Plan, origin: Origin): Promise<Trial> {
  const { cases, baseline, candidate, ...about } = plan;
  const agentIds = cases.flatMap(({ run }) => run?.agentId ?? []);
  const trial = draft.insert("Trial", {
    id: newId(),
    projectId: draft.project.id,
    parentId: null,
    step: 0,
    agentId: null,
    rulePath: null,
    ruleText: null,
    proposalId: null,
    commitOid: null,
    taughtIds: [],
    suspects: [],
    ...about,
    ...origin,
    baseline: baseline as unknown as Prisma.JsonObject,
    candidate: candidate as unknown as Prisma.JsonObject,
    caseIds: cases.map(({ id }) => id),
    models: Object.fromEntries(agentIds.map((id) => [id, modelOf(draft.directory, id)])),
    verdict: null,
    summary: null,
    stopped: false,
    createdAt: draft.now,
    endedAt: null,
  });
  draft.signal(`trials:${draft.project.id}`, trial.id);
  if (isSearch(trial)) return trial;

  // The arms take turns, also at going first, so that a provider's slow hour or warm cache falls on both.
  const replays = Array.from({ length: plan.repeats }, (_, round) =>
    cases.flatMap((each, index) =>
      ((round + index) % 2 === 0 ? arms : arms.toReversed()).map((arm) => ({
        case: each,
        setup: arm === "BASELINE" ? baseline : candidate,
        trialId: trial.id,
        arm,
      })),
    ),
  );
  await queueReplays(draft, replays.flat());
  return trial;
}
