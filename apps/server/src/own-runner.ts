import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { type Core, type Runner, unseal } from "@dugout/core/kernel";
import { provideServerMachine } from "@dugout/core/runners";

const RETRY_MILLISECONDS = 30_000;

/** Runs the runner that an admin has started on the server's own machine, now or before. Returns what stops it. */
export function hostOwnRunner(core: Core, url: string): () => Promise<void> {
  provideServerMachine(core, async () => {
    const { describeMachine, findPrograms } = await import("./runner/index.ts");
    return { machine: describeMachine(), programs: await findPrograms() };
  });

  let current: { id: string | undefined; ending: AbortController } | undefined;
  let working = Promise.resolve();
  const follow = (runner: Runner | undefined): void => {
    if (runner?.id === current?.id) return;
    current?.ending.abort();
    const ending = new AbortController();
    current = { id: runner?.id, ending };
    // One after the other, since they share a folder.
    if (runner) working = working.then(() => keepRunning(core, url, runner, ending.signal));
  };
  const own = (runners: Runner[] = []): Runner | undefined => runners.find(({ sealedToken }) => sealedToken);
  const stopListening = core.directories.onChange(({ rows }) => follow(own(rows.runners)));
  follow(own(core.directories.newest?.rows.runners));
  return () => {
    stopListening();
    follow(undefined);
    return working;
  };
}

async function keepRunning(core: Core, url: string, runner: Runner, signal: AbortSignal): Promise<void> {
  const { dataDir } = core.settings;
  while (!signal.aborted) {
    try {
      const { startRunner } = await import("./runner/index.ts");
      await startRunner({
        url,
        token: unseal(core, runner.sealedToken as string),
        folder: join(dataDir, "runner"),
        hidden: [dataDir],
        signal,
        log: (line) => core.log.info({ runner: runner.name }, line),
      });
    } catch (err) {
      if (!signal.aborted)
        core.log.warn({ err }, "the server's own runner has stopped, and will be started again");
    }
    await pause(RETRY_MILLISECONDS, null, { signal }).catch(() => {});
  }
}
