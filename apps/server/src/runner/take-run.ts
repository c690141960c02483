import { mkdir } from "node:fs/promises";
import { setTimeout as pause } from "node:timers/promises";
import type { RunnerRun } from "@dugout/client";
import type { Beginning } from "@dugout/runtime/runner-calls";
import type { Installed } from "./programs/find-programs.ts";
import { type Ending, failed, type Tokens } from "./programs/program.ts";
import { patiently } from "./server-link.ts";
import { type Place, runSession } from "./session.ts";
import type { Station } from "./start-runner.ts";
import { layGiven } from "./worktrees/lay-given.ts";
import type { Worktree } from "./worktrees/worktree.ts";

/** How long a run that has ended waits for the server. What is left is handed in later. */
const CLOSING_MILLISECONDS = 20_000;
/** The server may be in reach while the model is not, and serves an interrupted run again at once. */
const OFFLINE_MILLISECONDS = 60_000;

/** Takes one run from its claim to its end. */
export async function takeRun(station: Station, run: RunnerRun): Promise<void> {
  const { server, settings, worktrees } = station;
  const title = `${run.task?.key ?? run.project.key} @${run.agent.handle}`;
  const used: Tokens = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
  let worktree: Worktree | undefined;
  let ending: Ending;
  try {
    const installed = station.programs.find(({ program }) => program.id === run.program && !program.problem);
    if (!installed) throw new Error(`The runner cannot start ${run.program}.`);
    const begun = await begin(station, run);
    if (begun.repositoryId && run.task)
      worktree = await worktrees.take({
        repositoryId: begun.repositoryId,
        task: run.task.id,
        key: run.task.key,
        run: run.id,
      });
    const place = worktree
      ? await prepare(station, run, begun, worktree, installed)
      : { notes: [], variables: {} };
    settings.log(
      `${title} starts in ${installed.program.name}${worktree ? `, at ${worktree.folder.work}` : ""}`,
    );
    ending = await runSession(station, run, begun, place, installed, used);
  } catch (error) {
    ending = failed((error as Error).message);
  }

  const closing = new AbortController();
  const close = (): unknown => setTimeout(() => closing.abort(), CLOSING_MILLISECONDS).unref();
  if (run.signal.aborted) close();
  else run.signal.addEventListener("abort", close);
  /** Waits out an outage while the run lasts, and is tried once after that. */
  const inTheEnd = (step: () => Promise<unknown>): Promise<unknown> =>
    patiently(run.signal, step).catch(() => {});
  const held = worktree;
  if (held) await inTheEnd(() => worktrees.settle(held, closing.signal)).finally(() => held.use.release());
  await run.log();
  settings.log(`${title} ${run.signal.aborted ? "has ended." : wordsFor(ending)}`);
  if (run.signal.aborted) {
    if (Object.values(used).some(Boolean))
      await inTheEnd(() => server.ask("usage", { run: run.id, ...used }, closing.signal));
    run.signal.throwIfAborted();
  }
  if (ending.status === "LIMITED") return run.limitReached(ending.resetsAt, ending.note);
  if (ending.status === "OFFLINE") {
    void run.log("The model is out of reach. The run starts again in a minute.");
    await pause(OFFLINE_MILLISECONDS, null, { signal: run.signal });
    return run.interrupted(ending.note);
  }
  const input = { run: run.id, token: run.token, outcome: ending };
  await patiently(run.signal, () => server.ask("conclude", input, run.signal)).catch((error) => {
    // It has ended by another hand, or by this call, whose answer was lost.
    if (error.code !== "CONFLICT") throw error;
  });
}

function wordsFor(ending: Ending): string {
  if (ending.status === "ANSWERED") return "has ended.";
  return ending.status === "FAILED" ? `has failed. ${ending.error}` : `will run again. ${ending.note}`;
}

/** What an interrupted run has left is handed in first, so that the briefing knows of it. */
function begin(
  { server, settings, worktrees }: Station,
  { id, task, signal }: RunnerRun,
): Promise<Beginning> {
  return patiently(signal, async () => {
    const own = worktrees.of(task?.id);
    for (const worktree of own) await worktree.use.runExclusive(() => worktrees.settle(worktree, signal));
    const input = { run: id, digests: worktrees.digests, hosts: settings.hosts ?? [] };
    const begun = await server.ask<Beginning | { failure: string }>("begin", input, signal);
    if ("failure" in begun) throw new Error(begun.failure);
    return begun;
  });
}

/** Makes a task's folder ready. */
async function prepare(
  { server, worktrees, settings }: Station,
  run: RunnerRun,
  { code, given }: Beginning,
  worktree: Worktree,
  { driver }: Installed,
): Promise<Place> {
  const { signal } = run;
  const { work, state } = worktree.folder;
  await mkdir(work, { recursive: true });
  worktree.note({ settled: false, ...(!code && { branch: null }) });
  if (code) await worktrees.copy(worktree.record.repositoryId).seed(code.url, settings.checkouts ?? []);
  const notes = code
    ? await patiently(signal, () => worktree.prepare(code, driver.placeholders ?? [], signal))
    : [];
  for (const note of notes) void run.log(note);
  const variables = given ? await patiently(signal, () => layGiven(server, run, given, state)) : {};
  return { worktree, notes, variables };
}
