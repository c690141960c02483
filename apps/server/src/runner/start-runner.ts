import { mkdirSync, realpathSync } from "node:fs";
import { arch, hostname, type } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Runner } from "@dugout/client";
import { tryLock } from "../data-directory/lock.ts";
import { SetupError } from "../setup-error.ts";
import { endOrphans } from "./process-tree.ts";
import { type Choices, findInstalled, type Installed } from "./programs/find-programs.ts";
import { isOutage, ServerLink } from "./server-link.ts";
import { removeScratches } from "./session.ts";
import { takeRun } from "./take-run.ts";
import { Worktrees } from "./worktrees/worktrees.ts";

const TIDY_MILLISECONDS = 60_000;

export interface RunnerSettings extends Choices {
  url: string;
  token: string;
  /** For its worktrees and its state. One runner has it at a time. */
  folder: string;
  signal: AbortSignal;
  log(line: string): void;
  /** The owner's own clones, which spare a download. */
  checkouts?: string[];
  /** What agents' commands may reach besides the package registries. */
  hosts?: string[];
  /** Names of further variables that agents inherit. */
  variables?: string[];
  /** Further paths that agents' commands may not read. */
  hidden?: string[];
}

/** What all of a runner's runs share. */
export interface Station {
  settings: RunnerSettings;
  server: ServerLink;
  worktrees: Worktrees;
  programs: Installed[];
  /** Folders of the runner's own: for lists of processes, and for what goes with a run. */
  lists: string;
  scratch: string;
}

export function describeMachine(): string {
  return `${hostname()} (${type().replace("Darwin", "macOS")} ${arch()})`;
}

/** Takes runs until `signal` aborts. Rejects when the runner is revoked. */
export async function startRunner(settings: RunnerSettings, found?: Installed[]): Promise<void> {
  const { url, token, signal, log } = settings;
  const lock = await tryLock(settings.folder);
  if ("other" in lock)
    throw new SetupError(
      `A runner (process ${lock.other.pid ?? "unknown"}) is at work in ${settings.folder} already. Stop it first.`,
    );
  const over = new AbortController();
  let tidying: Promise<void> | undefined;
  try {
    const folder = realpathSync(settings.folder);
    const [lists, scratch, work] = [join(folder, "processes"), join(folder, "scratch"), join(folder, "work")];
    for (const each of [lists, scratch, work]) mkdirSync(each, { recursive: true, mode: 0o700 });
    await endOrphans(lists);
    await removeScratches(scratch);
    const server = new ServerLink(url, token);
    const programs = found ?? (await findInstalled(settings));
    const station: Station = {
      settings,
      server,
      programs,
      lists,
      scratch,
      worktrees: new Worktrees(work, server, log),
    };
    const onError = (error: unknown): void => log(error instanceof Error ? error.message : String(error));
    await new Runner({ url, token, onError }).work((run) => takeRun(station, run), {
      machine: describeMachine(),
      programs: programs.map(({ program }) => program),
      signal,
      onConnect({ owner, agents }) {
        const names = agents
          .map(({ project, handle, program }) => `${project} @${handle} (${program})`)
          .join(", ");
        log(
          tidying
            ? `Agents: ${names || "none"}.`
            : `Connected to ${server.url} for @${owner.handle}. Agents: ${names || "none yet. Give it some on the page of runners"}.`,
        );
        tidying ??= keepTidy(station, over.signal);
      },
    });
  } finally {
    over.abort();
    await tidying;
    lock.release();
  }
}

async function keepTidy({ worktrees, settings }: Station, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await worktrees.tidy(signal).catch((error: Error) => isOutage(error) || settings.log(error.message));
    await pause(TIDY_MILLISECONDS, null, { signal }).catch(() => {});
  }
}
