import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, readdir, readlink, realpath, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { RunnerRun } from "@dugout/client";
import { defaultHosts } from "@dugout/core/workspaces";
import type { Beginning } from "@dugout/runtime/runner-calls";
import { committingAs, removeTree } from "@dugout/runtime/runner-parts";
import { Door } from "./door.ts";
import { ProcessTree } from "./process-tree.ts";
import type { Installed } from "./programs/find-programs.ts";
import type { Ending, Session, Tokens } from "./programs/program.ts";
import { patiently } from "./server-link.ts";
import type { Station } from "./start-runner.ts";
import { commandVariables, hiddenPaths, inheritedVariables } from "./surroundings.ts";
import type { Worktree } from "./worktrees/worktree.ts";

/** For the count of the request in which the agent ended its run. */
const LINGER_MILLISECONDS = 250;
const MOST_LINGERS = 8;

export interface Place {
  /** Without one, as for the Coach, the folder lasts only for the run. */
  worktree?: Worktree;
  /** What only this machine can tell the agent. */
  notes: string[];
  variables: Record<string, string>;
}

/** Starts a run's program, and returns once it has gone with all that it started. `used` follows what it counts. */
export async function runSession(
  station: Station,
  run: RunnerRun,
  begun: Beginning,
  { worktree, notes, variables }: Place,
  { path, driver }: Installed,
  used: Tokens,
): Promise<Ending> {
  const { server, settings } = station;
  const scratch = join(station.scratch, randomUUID());
  const work = worktree?.folder.work ?? join(scratch, "work");
  const [cache, own] = [join(dirname(work), "cache"), join(scratch, "settings")];
  for (const folder of [work, cache, own]) await mkdir(folder, { recursive: true });
  // Sockets are made there, whose paths must be short.
  const tmp = await realpath(await mkdtemp(join(tmpdir(), "dugout-")));
  await symlink(tmp, join(scratch, "tmp"));
  const handIn = (all: boolean): Promise<unknown> =>
    patiently(run.signal, async () => worktree?.handIn(run.signal, all)).catch((error: Error) => {
      if (!run.signal.aborted) void run.log(`The commits were not handed in. ${error.message}`);
    });
  const door = new Door(server.url, run, async (tool) => {
    if (tool.endsWith("_pull_request")) worktree?.retryPush();
    await handIn(true);
  });
  let tree: ProcessTree | undefined;
  const stop = async (): Promise<void> => {
    for (let lingers = 0; door.finished && lingers < MOST_LINGERS; lingers++) {
      await pause(LINGER_MILLISECONDS);
      if (door.isCounted()) break;
    }
    await tree?.end().catch(() => {});
  };
  const session: Session = {
    ...{ path, work, tmp, cache, door, settings: own, model: run.model },
    systemPrompt: begun.systemPrompt,
    briefing: [run.briefing, begun.briefing, ...notes].filter(Boolean).join("\n\n"),
    hasShell: run.kind === "WORK",
    guarded: worktree?.guarded ?? [],
    hidden: [
      ...hiddenPaths([settings.folder, ...(settings.hidden ?? [])], dirname(work)),
      ...(worktree ? [] : [own]),
    ],
    hosts: [...defaultHosts.filter((host) => begun.registries.includes(host)), ...(settings.hosts ?? [])],
    start(command, more) {
      run.signal.throwIfAborted();
      const env = {
        ...inheritedVariables(driver.variables, settings.variables ?? []),
        ...commandVariables(cache),
        ...committingAs(begun.identity),
        ...variables,
        ...more,
      };
      tree = new ProcessTree(command, { cwd: work, env }, join(station.lists, `${randomUUID()}.json`));
      return tree;
    },
    log: (text) => void run.log(text.replaceAll(door.key, "[secret]")),
    used(totals) {
      const kinds = Object.keys(used) as (keyof Tokens)[];
      const added = kinds.map((kind): [keyof Tokens, number] => [
        kind,
        Math.max(0, totals[kind] - used[kind]),
      ]);
      for (const [kind, count] of added) used[kind] += count;
      if (added.some(([, count]) => count > 0)) void run.use(Object.fromEntries(added));
    },
    commandEnded: () => void handIn(false),
  };
  run.signal.addEventListener("abort", stop);
  try {
    await door.open();
    return await driver.drive(session);
  } finally {
    await tree?.end();
    door.close();
    await removeScratch(scratch);
  }
}

async function removeScratch(folder: string): Promise<void> {
  const tmp = await readlink(join(folder, "tmp")).catch(() => null);
  for (const each of tmp ? [tmp, folder] : [folder]) await removeTree(each);
}

/** Of the runs that a killed runner has left. */
export async function removeScratches(parent: string): Promise<void> {
  for (const name of await readdir(parent)) await removeScratch(join(parent, name));
}
