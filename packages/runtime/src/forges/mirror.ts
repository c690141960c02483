import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { proxyVariables, refuse } from "@dugout/core/kernel";
import { Mutex } from "async-mutex";
import { type ProgramOptions, type ProgramResult, runProgram } from "../sandbox/run-program.ts";
import { clearLeftovers } from "./leftovers.ts";

/** What Git needs of the server's environment to find programs, keys, certificates and the way out. */
const INHERITED =
  /^(PATH|HOME|TMPDIR|SSH_AUTH_SOCK|GIT_SSH_COMMAND|GIT_SSL_CA(INFO|PATH)|SSL_CERT_(FILE|DIR)|(HTTPS?|ALL|NO)_PROXY)$/i;

const SETTINGS: [string, string][] = [
  ["core.hooksPath", "/dev/null"],
  ["credential.helper", ""],
  // Checkouts borrow the mirror's objects, so only `pruneMirror` throws any away.
  ["gc.pruneExpire", "never"],
  ["gc.autoDetach", "false"],
  ["maintenance.autoDetach", "false"],
  ["http.lowSpeedLimit", "1"],
  ["http.lowSpeedTime", "120"],
];

/** The times of files are coarser than the clock's. */
const FILE_TIME_SLACK_MILLISECONDS = 2000;

export interface GitPrograms {
  git: string;
  /** Undefined where it is not installed. */
  lfs: string | undefined;
}

export interface GitOptions {
  settings?: [string, string][];
  env?: Record<string, string | undefined>;
  seconds?: number;
  maxBytes?: number;
  input?: ProgramOptions["input"];
  output?: ProgramOptions["output"];
  /** It is left to finish when the server stops. */
  uninterrupted?: boolean;
}

/** A repository's bare copy on this node. The server itself runs Git here, and never in a task's checkout. */
export class Mirror {
  /** Held while the remote's branches are read or moved, so that an older answer never overwrites a newer. */
  readonly turn = new Mutex();
  private creating: Promise<void> | undefined;
  private known: Promise<Map<string, string>> | undefined;
  private readonly running = new Set<{ since: number }>();
  private readonly inners = new Map<string, Mirror>();
  /** Undefined while there may be leftovers: at first, since the last server may have been killed, and after any Git is. */
  private cleared: Promise<void> | undefined;

  constructor(
    readonly folder: string,
    readonly programs: GitPrograms,
    readonly stopping: AbortSignal,
  ) {}

  async attempt(args: string[], options: GitOptions = {}): Promise<ProgramResult> {
    const result = await this.attemptOnce(args, options);
    const locked =
      result.code !== 0 && result.stderr.includes(this.folder) && result.stderr.includes("File exists");
    if (locked || (result.code === null && !result.cut)) this.cleared = undefined;
    return locked ? this.attemptOnce(args, options) : result;
  }

  /** For a question to which a failure is an answer, such as "no such file". A Git that did not finish has given none. */
  async read(args: string[], options: GitOptions = {}): Promise<ProgramResult> {
    const result = await this.attempt(args, options);
    if (result.code === null && !result.cut) outputOf(result);
    return result;
  }

  /** The mirror of a submodule. It lies within this one, so that checkouts can read it. */
  inner(name: string): Mirror {
    const inner =
      this.inners.get(name) ??
      new Mirror(join(this.folder, "submodules", name), this.programs, this.stopping);
    this.inners.set(name, inner);
    return inner;
  }

  async git(args: string[], options: GitOptions = {}): Promise<string> {
    return outputOf(await this.attempt(args, options));
  }

  /** Commits by the full name of their ref. */
  async refs(): Promise<Map<string, string>> {
    this.known ??= this.git([
      "for-each-ref",
      "--format=%(refname) %(objectname)",
      "refs/heads",
      "refs/dugout",
    ]).then((listed) => new Map(listed.split("\n").map((line) => line.split(" ") as [string, string])));
    return this.known.catch((error) => {
      this.refsMoved();
      throw error;
    });
  }

  refsMoved(): void {
    this.known = undefined;
  }

  async setRef(name: string, commit: string | null): Promise<void> {
    if (((await this.refs()).get(name) ?? null) === commit) return;
    await this.git(commit ? ["update-ref", name, commit] : ["update-ref", "-d", name]).finally(() =>
      this.refsMoved(),
    );
  }

  private async attemptOnce(args: string[], options: GitOptions): Promise<ProgramResult> {
    if (!existsSync(this.folder)) {
      this.creating ??= this.create().finally(() => {
        this.creating = undefined;
      });
      await this.creating;
    }
    const starts = [...this.running].map(({ since }) => since - FILE_TIME_SLACK_MILLISECONDS);
    this.cleared ??= clearLeftovers(this.folder, Math.min(...starts)).catch(() => {});
    await this.cleared;
    const own = { since: Date.now() };
    this.running.add(own);
    return this.outside([`--git-dir=${this.folder}`, ...args], options).finally(() =>
      this.running.delete(own),
    );
  }

  private async create(): Promise<void> {
    const fresh = `${this.folder}.new`;
    await rm(fresh, { recursive: true, force: true });
    await mkdir(fresh, { recursive: true, mode: 0o700 });
    outputOf(await this.outside(["init", "--quiet", "--bare", "--template=", fresh]));
    await rename(fresh, this.folder);
    this.refsMoved();
  }

  /** Git with the mirror's settings, and no repository unless the arguments name one. */
  outside(
    args: string[],
    { settings = [], env, seconds = 120, maxBytes, input, output, uninterrupted }: GitOptions = {},
  ): Promise<ProgramResult> {
    const { git, lfs } = this.programs;
    const all = [...SETTINGS, ...settings];
    const variables = {
      GIT_SSH_COMMAND: "ssh -o BatchMode=yes -o ConnectTimeout=30",
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
      ...proxyVariables(),
      ...Object.fromEntries(
        all.flatMap(([key, value], at) => [
          [`GIT_CONFIG_KEY_${at}`, key],
          [`GIT_CONFIG_VALUE_${at}`, value],
        ]),
      ),
      ...(lfs && { PATH: [process.env.PATH, dirname(lfs), dirname(git)].join(delimiter) }),
      GIT_CONFIG_COUNT: `${all.length}`,
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_TERMINAL_PROMPT: "0",
      GIT_ALLOW_PROTOCOL: "https:http:ssh:file",
      LC_ALL: "C",
      ...env,
    };
    return runProgram([git, ...args], {
      env: variables,
      seconds,
      maxBytes,
      input,
      output,
      signal: uninterrupted ? undefined : this.stopping,
    });
  }
}

export function outputOf({ code, stdout, stderr }: ProgramResult): string {
  if (code !== 0)
    refuse(
      "UNAVAILABLE",
      `Git failed on the server: ${gitsWords(stderr)}. Check that Git is installed there and that the disk has room.`,
    );
  return stdout.toString().trim();
}

/** The lines of Git's complaint that say something, as one. */
export function gitsWords(stderr: string): string {
  const lines = stderr.split(/[\r\n]+/).map((line) => line.replace(/^((fatal|error|remote): *)+/, "").trim());
  const telling = lines.filter((line) => line && !/^(hint:|To |Done$|failed to push some refs)/.test(line));
  return telling.join("; ").slice(0, 500).replace(/\.$/, "");
}
