import { setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Core } from "@dugout/core/kernel";
import {
  checksStopped,
  closeIssues,
  provideMachine,
  sendReplies,
  sweepBranches,
  sweepChecks,
  sweepMemoryMirror,
  takeIssues,
} from "@dugout/core/workspaces";
import type { FindProgram } from "./local-machine.ts";

/**
 * Sweeps at every tick, apart from it, so that a slow remote holds up nothing else.
 * Nothing of Git, forges or sandboxes is loaded until it is needed. Returns the function that stops it.
 */
export function startWorkspaces(core: Core, findProgram: FindProgram): () => Promise<void> {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  provideMachine(core, async () => {
    const { LocalMachine } = await import("./local-machine.ts");
    return new LocalMachine(core, findProgram, stopping.signal);
  });

  const sweep = async (): Promise<void> => {
    await sweepBranches(core, stopping.signal);
    if (stopping.signal.aborted) return;
    await sweepChecks(core, stopping.signal, async (job) =>
      (await import("./run-check.ts")).runCheck(core, job),
    );
    await sendReplies(core, stopping.signal);
    if (stopping.signal.aborted || !existsSync(join(core.settings.dataDir, "workspaces"))) return;
    await (await import("./remove-workspaces.ts")).removeWorkspaces(core, stopping.signal);
  };
  const issues = async (): Promise<void> => {
    await closeIssues(core, stopping.signal);
    await takeIssues(core, stopping.signal);
  };
  const stops = [sweep, issues, () => sweepMemoryMirror(core)].map((each) =>
    sweepOnSignal(core, stopping.signal, each),
  );
  return async () => {
    stopping.abort();
    await Promise.all(stops.map((stop) => stop()));
    await checksStopped(core);
  };
}

/** One at a time, with at most one more waiting. Returns the function that stops it and waits for the last. */
function sweepOnSignal(core: Core, stopping: AbortSignal, sweep: () => Promise<void>): () => Promise<void> {
  let sweeping = Promise.resolve();
  let queued = false;
  const stopListening = core.signals.listen("workspaces", () => {
    if (queued) return;
    queued = true;
    sweeping = sweeping
      .then(() => {
        queued = false;
        return stopping.aborted ? undefined : sweep();
      })
      .catch((err) => core.log.warn({ err }, "a sweep of workspaces failed"));
  });
  return () => {
    stopListening();
    return sweeping;
  };
}
