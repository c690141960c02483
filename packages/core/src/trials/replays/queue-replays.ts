import { type Draft, newId, type Replay, type ReplayKind } from "../../kernel/index.ts";
import { checksOf, standingOf } from "../cases/case-checks.ts";
import type { Case } from "../cases/read-cases.ts";
import type { Setup } from "./setup.ts";

export interface ReplayOrder {
  case: Case;
  setup: Setup;
  trialId?: string | null;
  arm?: string | null;
}

/** They start in this order, after any checks that their cases still lack. */
export async function queueReplays(draft: Draft, orders: ReplayOrder[]): Promise<Replay[]> {
  await queueChecks(
    draft,
    orders.map((order) => order.case),
  );
  return orders.map(({ case: tried, setup, trialId = null, arm = null }) =>
    add(draft, "REPLAY", tried, { setup, trialId, arm }),
  );
}

/** Those on the original and the accepted work, as far as they are neither made nor under way. */
export async function queueChecks(draft: Draft, cases: Case[], { again = false } = {}): Promise<void> {
  const distinct = [...new Map(cases.map((each) => [each.digest, each])).values()];
  const stored = await checksOf(
    draft.core,
    distinct.map(({ digest }) => digest),
  );
  // Through the draft, which may just have ended or stopped one.
  const checks = [
    ...(await draft.rows(
      "Replay",
      stored.map(({ id }) => id),
    )),
    ...draft.findAdded("Replay", { kind: { in: ["ORIGINAL", "ACCEPTED"] } }),
  ].sort((a, b) => (a.id < b.id ? -1 : 1));
  for (const each of distinct.filter(({ state }) => state !== "BROKEN")) {
    const standing = standingOf(each, again ? checks.filter(({ endedAt }) => !endedAt) : checks);
    for (const kind of standing.missing) add(draft, kind, each, {});
  }
}

/** Those that are queued or running, in the draft's project. They get no outcome, and none is announced. */
export async function stopReplays(
  draft: Draft,
  which: Partial<Pick<Replay, "trialId" | "caseId" | "digest" | "id">>,
): Promise<Replay[]> {
  const live = await draft.find("Replay", { ...which, projectId: draft.project.id, endedAt: null });
  for (const replay of live) {
    if (replay.status === "RUNNING") draft.signal(`ended:${replay.id}`);
    draft.update("Replay", replay, { status: "STOPPED", reason: "It was stopped.", endedAt: draft.now });
  }
  if (live.length > 0) draft.signal("replays", draft.project.id);
  return live;
}

function add(draft: Draft, kind: ReplayKind, tried: Case, fields: Partial<Replay>): Replay {
  const { id: caseId, runId, criterion, command, seconds, digest, acceptedSeq } = tried;
  draft.signal("replays", draft.project.id);
  return draft.insert("Replay", {
    id: newId(),
    projectId: draft.project.id,
    kind,
    ...{ caseId, runId, criterion, command, seconds, digest, acceptedSeq },
    ...{ trialId: null, arm: null, setup: null },
    ...{ status: "QUEUED", starts: 0, outages: 0, notBefore: null, expiresAt: null },
    ...{ credentialId: null, model: null, inputTokens: 0, cachedTokens: 0, outputTokens: 0 },
    ...{ tokens: 0, judgeTokens: 0, cost: null },
    ...{ outcome: null, reason: null, work: null, commandOutput: null },
    ...{ createdAt: draft.now, startedAt: null, endedAt: null },
    ...fields,
  });
}
