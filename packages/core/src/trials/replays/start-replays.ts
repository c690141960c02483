import { secondReaderCredential } from "../../coach/index.ts";
import {
  type Core,
  type Credential,
  type Directory,
  type Replay,
  type Run,
  secondsAfter,
  write,
} from "../../kernel/index.ts";
import { Admission, pausedUntil } from "../../runs/index.ts";
import type { Player } from "./past/run-then.ts";
import { scriptedPlayer } from "./scripted-model.ts";
import { modelUnder, type Setup } from "./setup.ts";

/** What the agent of a run is replayed on, or why it cannot be. */
export function playerOf(
  directory: Directory,
  { agentId }: Pick<Run, "agentId">,
  setup: Setup,
): Player | string {
  const agent = directory.actor(agentId);
  const scripted = scriptedPlayer(directory.project(agent.projectId as string));
  if (scripted) return scripted;
  if (agent.runnerId && !directory.defaultCredential)
    return `@${agent.handle} works on a runner, and replays need a credential. A global admin can add one.`;
  if (agent.runtime === "EXTERNAL" && !agent.runnerId && !setup.credentialId)
    return `@${agent.handle} is an external agent, which Dugout cannot start. Give the trial a credential to replay it on.`;
  if (agent.costLevel === "SPENT") return `@${agent.handle} has spent its monthly limit.`;
  const { credential, model } = modelUnder(directory, agent, setup);
  if (!credential || !model) return "Its credential no longer exists.";
  if (credential.fault) return `The credential ${credential.name} is out of service. ${credential.fault}`;
  return { credential, model };
}

/** The same for every arm. */
export function judgeOf(directory: Directory, { projectId }: Replay): Player | string {
  const scripted = scriptedPlayer(directory.project(projectId));
  if (scripted) return scripted;
  const credential = secondReaderCredential(directory);
  if (!credential) return "There is no credential for the judge. A global admin can add one.";
  const { coach } = directory;
  const named =
    coach.runtime !== "EXTERNAL" && credential === directory.credentialOf(coach) ? coach.model : null;
  return { credential, model: named ?? credential.model };
}

/**
 * Starts up to `room` replays. Call it after the runs that can start have been started: a replay takes only a place on
 * a credential that they have left, and no run ever waits for one.
 */
export async function startReplays(core: Core, room: number): Promise<Replay[]> {
  if (room <= 0) return [];
  const live = await core.db.prisma.replay.findMany({
    where: { endedAt: null },
    omit: { work: true, criterion: true, command: true, commandOutput: true, setup: true },
    orderBy: { id: "asc" },
  });
  if (!live.some(({ status }) => status === "QUEUED")) return [];
  const directory = await core.directories.fresh();
  const now = core.clock.now();
  const admission = await Admission.read(core, directory, directory.rows.projects);
  const taken = live.filter(({ status }) => status === "RUNNING").map(({ credentialId }) => credentialId);
  const isFree = ({ id, maxConcurrentRuns, ...credential }: Credential): boolean =>
    admission.runsOn(id) + taken.filter((each) => each === id).length < maxConcurrentRuns &&
    !pausedUntil({ id, maxConcurrentRuns, ...credential }, now);
  const checking = new Set(live.filter(({ kind }) => kind !== "REPLAY").map(({ digest }) => digest));
  /** Arms of one trial keep their order, so that both meet the same hours of a provider. */
  const held = new Set<string | null>();

  const started: Replay[] = [];
  for (const { id, projectId, status, kind, digest, notBefore, trialId } of shortestFirst(live)) {
    if (started.length === room) break;
    const early = notBefore !== null && notBefore > now;
    if (status !== "QUEUED" || early || admission.isOverBudget(projectId) || held.has(trialId ?? id))
      continue;
    if (directory.projects.get(projectId)?.archived) continue;
    if (kind === "REPLAY" && checking.has(digest)) continue;
    const replay = await write(core, projectId, async (draft) => {
      const replay = await draft.row("Replay", id);
      if (replay?.status !== "QUEUED") return null;
      const player = await firstPlayer(core, directory, replay);
      if (player && !isFree(player.credential)) return void held.add(trialId ?? id);
      draft.signal(`trials:${projectId}`, id);
      return draft.update("Replay", replay, {
        status: "RUNNING",
        starts: replay.starts + 1,
        startedAt: draft.now,
        expiresAt: secondsAfter(draft.now, core.settings.leaseSeconds),
        credentialId: player?.credential.id ?? null,
        model: kind === "REPLAY" ? (player?.model ?? null) : null,
        ...{ inputTokens: 0, cachedTokens: 0, outputTokens: 0, tokens: 0 },
      });
    });
    if (!replay) continue;
    taken.push(replay.credentialId);
    started.push(replay);
  }
  return started;
}

/** Those of the trial with the fewest left come first, so that trying an edit does not wait for a search of hours. */
function shortestFirst<T extends Pick<Replay, "trialId">>(live: T[]): T[] {
  const left = new Map<string | null, number>();
  for (const { trialId } of live) left.set(trialId, trialId ? (left.get(trialId) ?? 0) + 1 : 0);
  return live.toSorted((a, b) => (left.get(a.trialId) ?? 0) - (left.get(b.trialId) ?? 0));
}

/** Null where it asks no model, or cannot. It then starts, and ends with the reason. */
async function firstPlayer(core: Core, directory: Directory, replay: Replay): Promise<Player | null> {
  const run = await core.db.prisma.run.findUnique({ where: { id: replay.runId }, select: { agentId: true } });
  const player =
    replay.kind === "REPLAY"
      ? run && playerOf(directory, run, replay.setup as Setup)
      : replay.criterion && judgeOf(directory, replay);
  return player && typeof player === "object" ? player : null;
}
