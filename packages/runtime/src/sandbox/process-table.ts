import { readdirSync, readFileSync } from "node:fs";
import { readFile, statfs } from "node:fs/promises";
import { setImmediate as breathe } from "node:timers/promises";
import { runProgram } from "./run-program.ts";

/** Files of /proc are read in one call each, and the board gets its turn after this many. */
const READS_AT_ONCE = 50;

export interface Use {
  pids: number[];
  /** Processes and their threads, as the kernel's own limits count them. */
  tasks: number;
  bytes: number;
}

/** The machine's processes, for finding those of a sandbox. One serves all sandboxes. */
export class ProcessTable {
  /** Each is read once: a sandbox's orphans pass to its first process, so none ever leaves it. */
  private readonly roots = new Map<number, { root: number | null; depth: number }>();
  private reading: Promise<void> | undefined;
  /** A sandbox may have been seen before it was followed, and taken for something else. */
  private mistaken = false;

  follow(pid: number): void {
    this.mistaken ||= this.roots.has(pid) || this.reading !== undefined;
    this.roots.set(pid, { root: pid, depth: 0 });
  }

  /** What a process and all below it use. `memoryFolders` are folders of the sandbox whose files lie in memory. */
  async useOf(root: number, memoryFolders: string[], mostBytes: number): Promise<Use> {
    if (process.platform !== "linux") return useByPs(root);
    this.reading ??= this.read().finally(() => {
      this.reading = undefined;
    });
    await this.reading;
    const members = [...this.roots].filter(([, place]) => place.root === root);
    const pids = members.map(([pid]) => pid);
    // The two above it are bubblewrap's, and see the machine's own folders while they start.
    const inside = members.find(([, { depth }]) => depth === 2)?.[0];
    const inFiles = inside ? sum(await Promise.all(memoryFolders.map((path) => usedAt(inside, path)))) : 0;

    const statuses: string[] = [];
    for (const pid of pids) if (statuses.push(readProc(pid, "status")) % READS_AT_ONCE === 0) await breathe();
    const total = (texts: string[], name: string): number => sum(texts.map((text) => field(text, name)));
    const bytesIn = (texts: string[]): number =>
      1024 * (total(texts, "(?:RssAnon|Pss_Anon)") + total(texts, "(?:VmSwap|SwapPss)")) +
      Math.max(inFiles, 1024 * total(texts, "(?:RssShmem|Pss_Shmem)"));
    let bytes = bytesIn(statuses);
    // Forked processes share pages. Counting each page once is slow, so it is done only where it could acquit.
    if (bytes > mostBytes) {
      const shares = pids.map(async (pid) => {
        const share = await readFile(`/proc/${pid}/smaps_rollup`, "latin1").catch(() => "");
        return share.includes("Pss_Anon") ? share : readProc(pid, "status");
      });
      bytes = bytesIn(await Promise.all(shares));
    }
    return { pids, tasks: total(statuses, "Threads"), bytes };
  }

  private async read(): Promise<void> {
    const alive = new Set(readdirSync("/proc").map(Number).filter(Boolean));
    for (const [pid, { root }] of this.roots)
      if (!alive.has(pid) || (this.mistaken && root === null)) this.roots.delete(pid);
    this.mistaken = false;
    const parents = new Map<number, number>();
    for (const pid of alive) {
      if (this.roots.has(pid)) continue;
      const status = readProc(pid, "status");
      if (status && parents.set(pid, field(status, "PPid")).size % READS_AT_ONCE === 0) await breathe();
    }
    const place = (pid: number): { root: number | null; depth: number } | undefined => {
      const parent = parents.get(pid);
      if (parent === undefined || this.roots.has(pid)) return this.roots.get(pid);
      parents.delete(pid);
      // One whose parent has just gone is placed at the next reading.
      const above = parent === 0 ? { root: null, depth: 0 } : place(parent);
      if (above) this.roots.set(pid, { root: above.root, depth: above.depth + 1 });
      return this.roots.get(pid);
    };
    for (const pid of parents.keys()) place(pid);
  }

  /** Process ids come round again, so what was seen before a pause says nothing. */
  forget(): void {
    this.roots.clear();
  }
}

/** macOS has no /proc. A process that has detached itself is missed there. */
async function useByPs(root: number): Promise<Use> {
  const { stdout } = await runProgram(["/bin/ps", "-axo", "pid=,ppid=,rss="], { env: {}, seconds: 10 });
  const rows = `${stdout}`.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const members = rows.filter(([pid]) => pid === root);
  for (const [pid] of members) members.push(...rows.filter(([, parent]) => parent === pid));
  return { pids: [], tasks: members.length, bytes: 1024 * sum(members.map(([, , kB = 0]) => kB)) };
}

/** Empty for a process that has gone. */
function readProc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "latin1");
  } catch {
    return "";
  }
}

function field(text: string, name: string): number {
  return Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(text)?.[1] ?? 0);
}

/** The kernel keeps about a kilobyte for each file, even an empty one. */
async function usedAt(pid: number, folder: string): Promise<number> {
  const disk = await statfs(`/proc/${pid}/root${folder}`).catch(() => null);
  return disk ? (disk.blocks - disk.bfree) * disk.bsize + (disk.files - disk.ffree) * 1024 : 0;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
