import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { refuse } from "@dugout/core/kernel";
import { bubblewrap, GIVEN_PLACES } from "./bubblewrap.ts";
import type { Confinement, Folders, Surroundings } from "./confinement.ts";
import type { PackageCache } from "./registries/package-cache.ts";
import { type ProgramResult, runProgram } from "./run-program.ts";
import { seatbelt } from "./seatbelt.ts";
import { restraints, type Watchdog } from "./watchdog.ts";

const RECHECK_MILLISECONDS = 10_000;

/** This machine's sandboxing: whether it works, and programs run in it once, with no network. */
export class Sandboxes {
  private checked: { at: number; result: Promise<Confinement | string>; works?: boolean } | undefined;

  constructor(
    readonly surroundings: Surroundings,
    private readonly findBubblewrap: () => string | undefined,
    private readonly stopping: AbortSignal,
    readonly watchdog: Watchdog,
    readonly packageCache: PackageCache | null = null,
  ) {}

  /** Why no sandbox works, with the fix. A fault is looked at again, so mending it needs no restart. */
  async problem(): Promise<string | null> {
    const result = await this.check();
    return typeof result === "string" ? result : null;
  }

  async confinement(): Promise<Confinement> {
    const result = await this.check();
    return typeof result === "string" ? refuse("UNAVAILABLE", result) : result;
  }

  /** Where a sandbox has these folders, known without starting one. */
  placesOf(given: { skills: string; attachments: string }): typeof given {
    return process.platform === "linux" ? GIVEN_PLACES : given;
  }

  /** All that a sandbox inherits. Nothing of the server's environment is in it. */
  environment(confinement: Confinement, folders: Folders): Record<string, string> {
    const { home, tmp } = confinement.inside(folders);
    const LANG = process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8";
    return { PATH: this.surroundings.path, HOME: home, TMPDIR: tmp, LANG, USER: "agent", TERM: "dumb" };
  }

  /** The whole command line, for a program that has to start the sandbox itself. Only the kernel can watch that one. */
  async commandLine(folders: Folders, command: string[]): Promise<string[]> {
    const confinement = await this.confinement();
    const variables = Object.entries(this.environment(confinement, folders)).map((pair) => pair.join("="));
    const { limits } = this.watchdog;
    const restrained = restraints(limits, `ulimit -d ${limits.memoryMb * 1024}`);
    return ["/usr/bin/env", "-i", ...variables, ...confinement.prefix(folders), ...restrained, ...command];
  }

  async runOnce(
    folders: Folders,
    command: string[],
    seconds: number,
    maxBytes = 1_000_000,
  ): Promise<ProgramResult> {
    const confinement = await this.confinement();
    const watch = await this.watchdog.watch(folders);
    const ending = new AbortController();
    if (this.stopping.aborted) ending.abort();
    for (const cause of [this.stopping, watch.breached])
      cause.addEventListener("abort", () => ending.abort(), { signal: watch.closed });
    try {
      const result = await runProgram(watch.commandLine(confinement.prefix(folders), command), {
        env: this.environment(confinement, folders),
        seconds,
        maxBytes,
        signal: ending.signal,
        onStart: (pid) => watch.follow(pid),
      });
      if (result.code !== 0) await watch.look();
      return watch.breached.aborted ? { ...result, code: null, stderr: watch.breached.reason } : result;
    } finally {
      watch.close();
    }
  }

  private async check(): Promise<Confinement | string> {
    if (!this.checked || (!this.checked.works && performance.now() - this.checked.at > RECHECK_MILLISECONDS))
      this.checked = { at: performance.now(), result: this.probe() };
    const { checked } = this;
    const result = await checked.result;
    checked.works = typeof result !== "string";
    return result;
  }

  private async probe(): Promise<Confinement | string> {
    const program = process.platform === "linux" ? this.findBubblewrap() : undefined;
    if (process.platform === "linux" && !program)
      return "This server has no sandbox, because bubblewrap is not installed. Install it there, as with `sudo apt-get install bubblewrap`.";
    if (!program && process.platform !== "darwin")
      return "Dugout has a sandbox only on Linux and macOS. On Windows, run it in WSL 2.";
    const confinement = program ? bubblewrap(program, this.surroundings) : seatbelt(this.surroundings);
    const folders = { work: await realpath(await mkdtemp(join(tmpdir(), "dugout-probe-"))) };
    const env = this.environment(confinement, folders);
    const { code, stderr } = await runProgram([...confinement.prefix(folders), "/bin/sh", "-c", ":"], {
      env,
      seconds: 30,
    });
    await rm(folders.work, { recursive: true, force: true });
    if (code === 0) return confinement;
    const fix = program
      ? "bubblewrap needs unprivileged user namespaces: allow them for it in AppArmor or sysctl, or in the container's security options. docs/sandbox.md has the commands."
      : "Run Dugout outside any other sandbox, since macOS does not nest them.";
    return `The sandbox does not start on this server (${stderr.split("\n").at(-1)}). ${fix}`;
  }
}
