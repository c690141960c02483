import type { SandboxLimits } from "@dugout/core/kernel";
import { Cgroup } from "./cgroups.ts";
import type { Folders } from "./confinement.ts";
import { DiskMeter } from "./disk-meter.ts";
import { ProcessTable } from "./process-table.ts";

const LOOK_MILLISECONDS = 250;
const MB = 2 ** 20;
/** What is left to the database. With less free than this, a run may write only a little. */
const RESERVE_MB = 1024;
const LITTLE_MB = 100;

/**
 * The start of a command line, within a sandbox, that sets what the kernel can hold by itself between two looks: the
 * size of one file, and the processes. Both lie above the limits, so that the watchdog sees them passed and says why.
 */
export function restraints({ processes, diskMb, nice }: SandboxLimits, more = ""): string[] {
  // dash has its own letter for processes. Kernels before 5.14 count the user's other processes too.
  const most = 2 * processes + 1000;
  const script = `{ ulimit -c 0; ulimit -f ${(diskMb + 1) * 2048}; ulimit -u ${most} || ulimit -p ${most}; ${more}
    echo 1000 > /proc/self/oom_score_adj; } 2>/dev/null; exec nice -n ${nice} "$@"`;
  return ["/bin/sh", "-c", script, "sh"];
}

/** Holds this machine's sandboxes to their limits. It does nothing while there is none. */
export class Watchdog {
  private readonly table = new ProcessTable();
  private readonly watches = new Set<Watch>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    readonly limits: SandboxLimits,
    private readonly cgroups: Promise<string | null>,
  ) {}

  async watch(folders: Folders): Promise<Watch> {
    const parent = await this.cgroups;
    const cgroup = parent ? await Cgroup.make(parent, this.limits) : null;
    const watch = new Watch({ ...this.limits }, folders, cgroup, this.table);
    this.watches.add(watch);
    this.timer ??= setInterval(() => this.look(), LOOK_MILLISECONDS).unref();
    watch.closed.addEventListener("abort", () => this.watches.delete(watch));
    return watch;
  }

  private look(): void {
    for (const each of this.watches) void each.look();
    if (this.watches.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
    this.table.forget();
  }
}

/** One sandbox under the watchdog. */
export class Watch {
  private readonly breaching = new AbortController();
  private readonly closing = new AbortController();
  /** Aborts when a limit is passed, with the reason in words. Whoever runs the sandbox then ends it. */
  readonly breached: AbortSignal = this.breaching.signal;
  readonly closed: AbortSignal = this.closing.signal;
  private readonly disk: DiskMeter;
  private readonly memoryFolders: string[];
  private readonly looking: Partial<Record<"use" | "disk", Promise<void>>> = {};
  private root: number | undefined;
  private pids: number[] = [];

  constructor(
    private readonly limits: SandboxLimits,
    { work, home, tmp }: Folders,
    private readonly cgroup: Cgroup | null,
    private readonly table: ProcessTable,
  ) {
    this.disk = new DiskMeter([work, home ?? work, tmp ?? work], this.closed);
    this.memoryFolders = tmp ? ["/dev/shm"] : ["/dev/shm", "/tmp"];
  }

  /** The command line that runs `command` in the sandbox that `prefix` makes, within the limits. */
  commandLine(prefix: string[], command: string[]): string[] {
    return [...(this.cgroup?.prefix ?? []), ...prefix, ...restraints(this.limits), ...command];
  }

  /** Names the process that runs that command line. */
  follow(pid: number | undefined): void {
    this.root = pid;
    if (pid && !this.cgroup) this.table.follow(pid);
  }

  /** Apart from each other, so that a long walk of the disk leaves the memory watched. */
  async look(): Promise<void> {
    const once = (kind: "use" | "disk", action: () => Promise<void>): Promise<void> =>
      (this.looking[kind] ??= action().finally(() => delete this.looking[kind]));
    if (this.breached.aborted || this.closed.aborted) return;
    await Promise.all([once("use", () => this.lookAtUse()), once("disk", () => this.lookAtDisk())]);
  }

  close(): void {
    if (this.closed.aborted) return;
    this.closing.abort();
    void this.cgroup?.remove();
  }

  private async lookAtUse(): Promise<void> {
    const { memoryMb, processes } = this.limits;
    const { pids, passed } = await (this.cgroup?.state() ?? this.measureUse());
    this.pids = pids;
    if (passed === "memory") this.pass(`used more than ${memoryMb} MB of memory`, "DUGOUT_RUN_MEMORY_MB");
    if (passed === "processes")
      this.pass(`had more than ${processes} processes and threads`, "DUGOUT_RUN_PROCESSES");
  }

  private async measureUse(): ReturnType<Cgroup["state"]> {
    if (!this.root) return { pids: [], passed: null };
    const most = this.limits.memoryMb * MB;
    const { pids, tasks, bytes } = await this.table.useOf(this.root, this.memoryFolders, most);
    return { pids, passed: tasks > this.limits.processes ? "processes" : bytes > most ? "memory" : null };
  }

  private async lookAtDisk(): Promise<void> {
    const { disk, limits } = this;
    const most = (): number =>
      MB * Math.min(limits.diskMb, disk.free < RESERVE_MB * MB ? LITTLE_MB : Infinity);
    await disk.measure(most, this.pids);
    if (disk.written > limits.diskMb * MB)
      this.pass(`wrote more than ${limits.diskMb} MB to disk`, "DUGOUT_RUN_DISK_MB");
    else if (disk.written > most())
      this.breaching.abort(
        `It was stopped because it kept writing while the server's disk had less than ${RESERVE_MB} MB free. Make room there.`,
      );
  }

  private pass(what: string, setting: string): void {
    this.breaching.abort(
      `It was stopped because its commands ${what}. Do the work with less, or have the server's operator raise ${setting}.`,
    );
  }
}
