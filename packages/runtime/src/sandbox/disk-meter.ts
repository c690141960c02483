import { statfs } from "node:fs/promises";
import { runProgram } from "./run-program.ts";

const WALK_SECONDS = 600;
/** Others may free as much as a run writes, so it also walks unprompted: this often, or ten times less for many files. */
const IDLE_MILLISECONDS = 3000;

/**
 * Run as a program of its own, since a checkout can have a million files. It reads no file and follows no link.
 * A file that is deleted but held open still takes room, and so does an empty one.
 */
const WALK = `
const fs = require("node:fs");
const { since, folders, pids } = JSON.parse(process.argv[1]);
require("node:os").setPriority(19);
const attempt = (action) => { try { return action(); } catch {} };
const linked = new Set();
let bytes = 0;
function count(stat) {
  if (stat.ctimeMs < since || linked.has(stat.ino)) return;
  if (stat.nlink !== 1 && !stat.isDirectory()) linked.add(stat.ino);
  bytes += Math.max(stat.blocks * 512, 4096);
}
const waiting = folders.map((folder) => Buffer.from(folder));
for (let folder; (folder = waiting.pop()); )
  for (const name of attempt(() => fs.readdirSync(folder, "buffer")) ?? []) {
    const path = Buffer.concat([folder, Buffer.from("/"), name]);
    const stat = attempt(() => fs.lstatSync(path));
    if (stat) count(stat);
    if (stat?.isDirectory()) waiting.push(path);
  }
for (const pid of pids)
  for (const name of attempt(() => fs.readdirSync("/proc/" + pid + "/fd")) ?? []) {
    const stat = attempt(() => fs.statSync("/proc/" + pid + "/fd/" + name));
    if (stat?.isFile() && stat.nlink === 0) count(stat);
  }
process.stdout.write(String(bytes));
`;

/**
 * The room taken by the files that were written in some folders since it was made. Files of earlier runs do not
 * count, so a run that follows one which filled its folder can clear it up.
 */
export class DiskMeter {
  written = 0;
  free = Number.POSITIVE_INFINITY;
  /** The kernel stamps files by a coarser clock. */
  private readonly since = Date.now() - 20;
  private readonly begun: Promise<void>;
  /** By how much the whole disk has filled since the last walk. */
  private growth = 0;
  private freeFiles = 0;
  private nextWalk = performance.now() + IDLE_MILLISECONDS;

  constructor(
    private readonly folders: [string, ...string[]],
    private readonly closed: AbortSignal,
  ) {
    this.begun = this.look();
  }

  /** Asking the disk is cheap and walking is not, so it walks when the disk has filled by a quarter of the room left. */
  async measure(most: () => number, pids: number[]): Promise<void> {
    await this.begun;
    await this.look();
    const start = performance.now();
    const suspect = this.growth > Math.max((most() - this.written) / 4, most() / 100);
    if (!suspect && start < this.nextWalk) return;
    this.growth = 0;
    const order = JSON.stringify({ since: this.since, folders: [...new Set(this.folders)], pids });
    const { code, stdout } = await runProgram([process.execPath, "-e", WALK, order], {
      env: {},
      seconds: WALK_SECONDS,
      signal: this.closed,
    });
    if (code === 0) this.written = Number(stdout);
    const end = performance.now();
    this.nextWalk = end + Math.min(Math.max(IDLE_MILLISECONDS, 100 * (end - start)), 10 * IDLE_MILLISECONDS);
  }

  private async look(): Promise<void> {
    const disk = await statfs(this.folders[0]).catch(() => null);
    if (!disk) return;
    const free = disk.bavail * disk.bsize;
    if (Number.isFinite(this.free))
      this.growth += Math.max(0, this.free - free, (this.freeFiles - disk.ffree) * 4096);
    this.free = free;
    this.freeFiles = disk.ffree;
  }
}
