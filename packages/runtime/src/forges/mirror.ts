import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename } from "node:fs/promises";
import { dirname } from "node:path";
import { proxyVariables, refuse } from "@dugout/core/kernel";
import { Mutex } from "async-mutex";
import { type ProgramResult, runProgram } from "../sandbox/run-program.ts";

/** What Git needs of the server's environment to find programs, keys, certificates and the way out. */
const INHERITED =
  /^(PATH|HOME|TMPDIR|SSH_AUTH_SOCK|GIT_SSH_COMMAND|GIT_SSL_CA(INFO|PATH)|SSL_CERT_(FILE|DIR)|(HTTPS?|ALL|NO)_PROXY)$/i;

const SETTINGS: [string, string][] = [
  ["core.hooksPath", "/dev/null"],
  ["credential.helper", ""],
  // Checkouts borrow the mirror's objects, so none is ever thrown away.
  ["gc.pruneExpire", "never"],
  ["gc.autoDetach", "false"],
  ["maintenance.autoDetach", "false"],
  ["http.lowSpeedLimit", "1"],
  ["http.lowSpeedTime", "120"],
];

export interface GitOptions {
  settings?: [string, string][];
  env?: Record<string, string>;
  seconds?: number;
  maxBytes?: number;
  input?: string;
}

/** A project's bare repository on this node: the only one in which the server itself runs Git. */
export class Mirror {
  /** Held while the remote's branches are read or moved, so that an older answer never overwrites a newer. */
  readonly turn = new Mutex();
  private creating: Promise<void> | undefined;
  private known: Promise<Map<string, string>> | undefined;

  constructor(
    readonly folder: string,
    private readonly program: string,
    private readonly stopping: AbortSignal,
  ) {}

  async attempt(args: string[], options: GitOptions = {}): Promise<ProgramResult> {
    if (!existsSync(this.folder)) {
      this.creating ??= this.create().finally(() => {
        this.creating = undefined;
      });
      await this.creating;
    }
    return this.spawn([`--git-dir=${this.folder}`, ...args], options);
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

  private async create(): Promise<void> {
    await mkdir(dirname(this.folder), { recursive: true, mode: 0o700 });
    const fresh = await mkdtemp(`${this.folder}-`);
    outputOf(await this.spawn(["init", "--quiet", "--bare", "--template=", fresh], {}));
    await rename(fresh, this.folder);
    this.refsMoved();
  }

  private spawn(
    args: string[],
    { settings = [], env, seconds = 120, maxBytes, input }: GitOptions,
  ): Promise<ProgramResult> {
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
      GIT_CONFIG_COUNT: `${all.length}`,
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_TERMINAL_PROMPT: "0",
      GIT_ALLOW_PROTOCOL: "https:http:ssh:file",
      LC_ALL: "C",
      ...env,
    };
    return runProgram([this.program, ...args], {
      env: variables,
      seconds,
      maxBytes,
      input,
      signal: this.stopping,
    });
  }
}

function outputOf({ code, stdout, stderr }: ProgramResult): string {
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
