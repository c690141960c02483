import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";

const LOOK_MILLISECONDS = 2000;
const GRACE_MILLISECONDS = 2000;

/** Becomes the program, and leaves beside it a shell that ends their group once the runner's end of a pipe closes. */
const KEEPER = `(trap '' TERM; read _ <&3; kill -TERM 0; sleep 2; kill -KILL 0) </dev/null >/dev/null 2>&1 &
exec "$@" 3<&-`;

/** Ids come round again, so a process is known by its id together with when it started. */
type Known = Record<number, string>;

interface Row {
  pid: number;
  parent: number;
  group: number;
  started: string;
}

/** A program with all that it starts. They are listed in a file, by which a later runner ends those that outlive this one. */
export class ProcessTree {
  readonly child: ChildProcessWithoutNullStreams;
  /** The exit code, or null where a signal ended it. */
  readonly exited: Promise<number | null>;
  /** The end of what it wrote to stderr. */
  complaints = "";
  private known: Known = {};
  private readonly timer: NodeJS.Timeout;
  private ending: Promise<void> | undefined;

  constructor(
    command: string[],
    options: { cwd: string; env: NodeJS.ProcessEnv },
    private readonly list: string,
  ) {
    const stdio = ["pipe", "pipe", "pipe", "pipe"] as const;
    this.child = spawn("/bin/sh", ["-c", KEEPER, "sh", ...command], {
      ...options,
      detached: true,
      stdio: [...stdio],
    }) as ChildProcessWithoutNullStreams;
    this.exited = new Promise((resolve) => {
      this.child.on("exit", resolve).on("error", (error) => {
        this.complaints = error.message;
        resolve(null);
      });
    });
    this.child.stdin.on("error", () => {});
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.complaints = (this.complaints + text).slice(-4000);
    });
    const look = (): unknown => this.look().catch(() => {});
    this.timer = setInterval(look, LOOK_MILLISECONDS);
    look();
  }

  /** The program may first clear up after itself. */
  end(): Promise<void> {
    this.ending ??= (async (): Promise<void> => {
      clearInterval(this.timer);
      const { pid } = this.child;
      if (!pid) return;
      await this.look().catch(() => {});
      signal(-pid, "SIGTERM");
      await Promise.race([this.exited, pause(GRACE_MILLISECONDS, null, { ref: false })]);
      await kill(this.known, pid);
      this.child.stdio[3]?.destroy();
      rmSync(this.list, { force: true });
    })();
    return this.ending;
  }

  private async look(): Promise<void> {
    const before = JSON.stringify(this.known);
    this.known = await membersOf(this.known, this.child.pid);
    if (JSON.stringify(this.known) === before) return;
    writeFileSync(`${this.list}.new`, JSON.stringify(this.known));
    renameSync(`${this.list}.new`, this.list);
  }
}

/** Ends the processes in every list in this folder. Only the folder's one runner may call it. */
export async function endOrphans(folder: string): Promise<void> {
  for (const name of readdirSync(folder)) {
    // A list that a power cut has emptied names nothing that still runs.
    if (name.endsWith(".json")) await kill(JSON.parse(readFileSync(join(folder, name), "utf8") || "{}"));
    rmSync(join(folder, name));
  }
}

/** They are all stopped first, so that none starts another unseen. */
async function kill(known: Known, group?: number): Promise<void> {
  let members = known;
  const stopped = new Set<string>();
  for (let more = true; more; ) {
    members = await membersOf(members, group);
    const found = Object.keys(members).filter((pid) => !stopped.has(pid));
    for (const pid of found) signal(Number(pid), "SIGSTOP");
    for (const pid of found) stopped.add(pid);
    more = found.length > 0;
  }
  for (const pid of Object.keys(members)) signal(Number(pid), "SIGKILL");
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has gone by itself.
  }
}

/** The known processes that are still there, the group's, and all below them. */
async function membersOf(known: Known, group?: number): Promise<Known> {
  const rows = process.platform === "linux" ? rowsOfProc() : await rowsOfPs();
  const members = new Set(rows.filter((row) => known[row.pid] === row.started || row.group === group));
  for (const { pid } of members) for (const row of rows) if (row.parent === pid) members.add(row);
  return Object.fromEntries([...members].map(({ pid, started }) => [pid, started]));
}

function rowsOfProc(): Row[] {
  const boot = readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim();
  return readdirSync("/proc")
    .filter(Number)
    .flatMap((pid) => {
      try {
        const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
        const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
        return {
          pid: Number(pid),
          parent: Number(fields[1]),
          group: Number(fields[2]),
          started: `${boot} ${fields[19]}`,
        };
      } catch {
        return [];
      }
    });
}

async function rowsOfPs(): Promise<Row[]> {
  const { stdout } = await promisify(execFile)("/bin/ps", ["-axo", "pid=,ppid=,pgid=,lstart="], {
    env: { TZ: "UTC" },
  });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +(.+)$/gm)].map(
    ([, pid, parent, group, started = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      started,
    }),
  );
}
