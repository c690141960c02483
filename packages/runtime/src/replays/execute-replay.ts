import { type Core, limitsOf, outageOf, Refusal, type Replay } from "@dugout/core/kernel";
import { headOf } from "@dugout/core/memory";
import { countedTokens } from "@dugout/core/runs";
import {
  beginReplayLog,
  bookReplay,
  checksOf,
  endReplay,
  judge,
  type Player,
  plainSetup,
  playerOf,
  type ReplayEnding,
  type RunThen,
  renewReplay,
  replayedWork,
  runThen,
  type Scene,
  type Setup,
  scenesOf,
  standingOf,
  storedWork,
  type Work,
} from "@dugout/core/trials";
import { executeRun } from "../hosting/execute-run.ts";
import { RunFailure } from "../runtime.ts";
import { type CommandResult, runCheckCommand, setUpAlone } from "./check-command.ts";
import type { Stages } from "./stages.ts";

interface Job {
  core: Core;
  replay: Replay;
  scene: Scene;
  stages: Stages;
  /** Aborts with the `ReplayEnding` that is to be stored. */
  stop: AbortController;
  log(lines: string[]): Promise<void>;
}

type Done = { work: Work; command: CommandResult | null };

const DATABASE_AWAY: ReplayEnding = { outage: "The database was out of service." };
const undecided = (reason: string): ReplayEnding => ({ outcome: "UNDECIDED", reason });

/** Takes a replay that has started to its end, whatever happens on the way. */
export async function executeReplay(
  core: Core,
  replay: Replay,
  stages: Stages,
  shutdown: AbortSignal,
): Promise<void> {
  const stop = new AbortController();
  const postpone = (): void => stop.abort({ postponed: true });
  const check = (): void =>
    void renewReplay(core, replay).then(
      (own) => own || postpone(),
      () => {},
    );
  const stopListening = core.signals.listen(`ended:${replay.id}`, check);
  shutdown.addEventListener("abort", postpone);
  if (shutdown.aborted) postpone();
  // It may have been stopped before anybody listened.
  check();
  let ending: ReplayEnding;
  try {
    ending = await decide(core, replay, stages, stop);
  } catch (error) {
    ending = stop.signal.aborted ? stop.signal.reason : endingOf(core, error);
  } finally {
    stopListening();
    shutdown.removeEventListener("abort", postpone);
  }
  await endReplay(core, replay, stop.signal.aborted ? stop.signal.reason : ending);
}

async function decide(
  core: Core,
  replay: Replay,
  stages: Stages,
  stop: AbortController,
): Promise<ReplayEnding> {
  const [scene] = await scenesOf(core, [replay.runId]);
  if (!scene || "problem" in scene) return undecided(scene?.problem ?? "");
  if (scene.run.projectId !== replay.projectId) return undecided("Its run no longer exists.");
  const job = { core, replay, scene, stages, stop, log: await beginReplayLog(core, replay) };
  const done = await (replay.kind === "REPLAY" ? workAgain(job) : takeStoredWork(job));
  stop.signal.throwIfAborted();
  if (!("work" in done && "command" in done)) return done;

  const { work, command } = done;
  const shown = { work, commandOutput: command?.output };
  if (command && (command.outcome !== "PASSED" || !replay.criterion))
    return { ...shown, outcome: command.outcome, reason: command.reason };
  const judged = await judge(core, replay, work, stop.signal);
  // The agent's work is paid for and would not come out the same, so a judge's outage does not repeat it.
  if ("failure" in judged) return { ...shown, outcome: "UNDECIDED", reason: judged.failure };
  return { ...shown, outcome: judged.passed ? "PASSED" : "FAILED", reason: judged.reason };
}

/** The ordinary run, on a fork of the past. */
async function workAgain(job: Job): Promise<Done | ReplayEnding> {
  const { core, replay, scene, stages, stop, log } = job;
  const standing = standingOf(replay, await checksOf(core, [replay.digest]));
  if (standing.state === "CHECKING") return { postponed: true };
  if (standing.state !== "COUNTS")
    return undecided(`The case does not count. ${standing.problem ?? "Its check was stopped."}`);
  const directory = await core.directories.current();
  const setup = replay.setup as Setup;
  const player = playerOf(directory, scene.run, setup);
  if (typeof player === "string") return undecided(player);

  const then = await runThen(core, scene, setup, player);
  return stages.use(then, scene, null, async (giveBack) => {
    // The check's sandbox starts while the run is put away and its work is gathered. All end before the stage goes.
    let checking: Promise<CommandResult | null> | undefined;
    const check = (): Promise<CommandResult | null> =>
      (checking ??= runCheckCommand(then, replay, work, stop.signal, log));
    const cutShort = runAgent(job, then, player, () => void check().catch(() => {}));
    const work = cutShort.then((ending) => (ending ? null : replayedWork(then)));
    const command = cutShort.then(check, check).finally(giveBack);
    await Promise.allSettled([work, command]);
    return (await cutShort) ?? { work: (await work) as Work, command: await command };
  });
}

/** Null where the agent has come to an end of its own, which can be checked. */
async function runAgent(
  { core, replay, scene, stop, log }: Job,
  then: RunThen,
  player: Player,
  turnEnded: () => void,
): Promise<ReplayEnding | null> {
  const { runMinutes, taskTokens } = limitsOf((await core.directories.known()).project(replay.projectId));
  let spent = 0;
  const late = setTimeout(
    () => stop.abort(undecided(`It reached the limit of ${runMinutes} minutes.`)),
    Math.min(runMinutes * 60_000, 2 ** 31 - 1),
  );
  const outcome = await executeRun(then.core, then, stop.signal, {
    log,
    turnEnded,
    async usage(used) {
      spent += countedTokens(used);
      if (!(await bookReplay(core, replay, { agentId: scene.run.agentId, model: player.model }, used)))
        stop.abort({ postponed: true });
      if (spent > taskTokens) stop.abort(undecided("It reached the task's token ceiling."));
    },
  }).finally(() => clearTimeout(late));
  stop.signal.throwIfAborted();
  // The agent is only told that a tool failed, and what it then does says nothing about its prompt.
  if (then.core.fork.metOutage) return DATABASE_AWAY;
  if (outcome.status !== "FAILED" || outcome.byAgent) return null;

  const credential = await then.core.db.prisma.credential.findUnique({ where: { id: player.credential.id } });
  if (outcome.failure === "permanent" || credential?.fault) return undecided(outcome.error);
  const { rateLimitedAt: from, rateLimitedUntil: until } = credential ?? {};
  const seconds =
    outcome.failure === "credential" && from && until ? (until.getTime() - from.getTime()) / 1000 : 0;
  return { outage: outcome.error, seconds };
}

/** What was really done. Only a command needs a workspace for it. */
async function takeStoredWork({ core, replay, scene, stages, stop, log }: Job): Promise<Done> {
  const { work, code } = await storedWork(
    core,
    scene,
    replay.kind === "ACCEPTED" ? replay.acceptedSeq : null,
  );
  if (!replay.command) return { work, command: null };
  const then = await runThen(core, scene, plainSetup((await headOf(core)).oid), null);
  return stages.use(then, scene, code, async () => {
    if (then.grants.workspace) await setUpAlone(then, stop.signal, log);
    return { work, command: await runCheckCommand(then, replay, Promise.resolve(work), stop.signal, log) };
  });
}

function endingOf(core: Core, error: unknown): ReplayEnding {
  if (error instanceof Refusal && error.code === "UNAVAILABLE") return { outage: error.message };
  if (error instanceof Refusal || error instanceof RunFailure) return undecided(error.message);
  if (outageOf(error)) return DATABASE_AWAY;
  core.log.error({ err: error }, "a replay failed");
  return undecided("The server met an error. Its log has the cause.");
}
