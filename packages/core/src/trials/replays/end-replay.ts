import {
  type Core,
  type Draft,
  type ModelUsage,
  type Replay,
  type ReplayOutcome,
  secondsAfter,
  storableDeep,
  write,
} from "../../kernel/index.ts";
import { bookSpending, hasSpentTokens, shortened } from "../../runs/index.ts";
import type { Work } from "./work.ts";

export type ReplayEnding =
  | { outcome: ReplayOutcome; reason: string; work?: Work | undefined; commandOutput?: string | undefined }
  /** Worth another try, after `seconds` if they are given. */
  | { outage: string; seconds?: number }
  /** It was cut short by no fault of its own: the server stops, or the budget is spent. */
  | { postponed: true };

const OUTAGES = 3;
const REASON_CHARACTERS = 1000;

/** Changes nothing where it has been stopped, or given to another node, meanwhile. */
export function endReplay(core: Core, begun: Replay, ending: ReplayEnding): Promise<void> {
  return write(core, begun.projectId, async (draft) => {
    const replay = await draft.row("Replay", begun.id);
    if (replay?.status === "RUNNING" && replay.starts === begun.starts) await end(draft, replay, ending);
  });
}

export async function end(draft: Draft, replay: Replay, ending: ReplayEnding): Promise<void> {
  draft.signal("replays", draft.project.id);
  if ("postponed" in ending) return void draft.update("Replay", replay, { status: "QUEUED" });
  if ("outage" in ending) {
    draft.update("Replay", replay, { outages: replay.outages + 1 });
    if (replay.outages >= OUTAGES) return end(draft, replay, { outcome: "UNDECIDED", reason: ending.outage });
    return void draft.update("Replay", replay, {
      status: "QUEUED",
      notBefore: ending.seconds ? secondsAfter(draft.now, ending.seconds) : null,
    });
  }
  const { outcome, reason, work = null, commandOutput = null } = storableDeep(ending);
  draft.update("Replay", replay, {
    ...{ status: "ENDED", endedAt: draft.now, outcome, work, commandOutput },
    reason: shortened(reason, REASON_CHARACTERS),
  });
  await draft.react("replayEnded", replay);
}

/** Who asked a model. The judge's requests are booked on the Coach. */
export type Asker = { agentId: string; model: string; judging?: boolean };

/** Books one request, also for a replay that has been stopped. False once the project's budget is spent. */
export async function bookReplay(
  core: Core,
  begun: Replay,
  asker: Asker,
  used: ModelUsage,
): Promise<boolean> {
  await write(core, begun.projectId, async (draft) => {
    const { tokens } = await bookSpending(draft, asker.agentId, asker.model, used);
    const replay = await draft.row("Replay", begun.id);
    if (!replay) return;
    draft.signal(`trials:${replay.projectId}`, replay.id);
    const agents = {
      inputTokens: replay.inputTokens + used.inputTokens,
      cachedTokens: replay.cachedTokens + used.cachedTokens,
      outputTokens: replay.outputTokens + used.outputTokens,
      tokens: replay.tokens + tokens,
    };
    draft.update("Replay", replay, {
      ...(asker.judging ? { judgeTokens: replay.judgeTokens + tokens } : agents),
      cost: used.cost === null ? replay.cost : (replay.cost ?? 0) + used.cost,
    });
  });
  return !(await hasSpentTokens(core, (await core.directories.current()).project(begun.projectId)));
}

/** False where the replay is no longer this start's. */
export async function renewReplay(core: Core, { id, starts }: Replay): Promise<boolean> {
  const { count } = await core.db.prisma.replay.updateMany({
    where: { id, starts, status: "RUNNING" },
    data: { expiresAt: secondsAfter(core.clock.now(), core.settings.leaseSeconds) },
  });
  return count > 0;
}

/** Queues again those whose node has died, and has the workers look at any that wait. */
export async function sweepReplays(core: Core): Promise<void> {
  const live = await core.db.prisma.replay.findMany({
    where: { endedAt: null },
    select: { id: true, projectId: true, status: true, expiresAt: true },
  });
  const isStranded = ({ status, expiresAt }: Pick<Replay, "status" | "expiresAt">): boolean =>
    status === "RUNNING" && expiresAt !== null && expiresAt < core.clock.now();
  for (const { id, projectId } of live.filter(isStranded)) {
    await write(core, projectId, async (draft) => {
      const replay = await draft.row("Replay", id);
      if (replay && isStranded(replay))
        await end(draft, replay, { outage: "Its server died each time that it ran." });
    });
  }
  const waiting = new Set(live.filter(({ status }) => status === "QUEUED").map(({ projectId }) => projectId));
  if (waiting.size > 0) core.signals.publish("replays", [...waiting]);
}
