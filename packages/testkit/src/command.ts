import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const root = join(import.meta.dirname, "../../..");

export interface CommandOptions {
  /** Added to this process's environment, less its DUGOUT_ and provider variables. Undefined unsets. */
  env?: Record<string, string | undefined>;
  /** What to run in place of the checkout's `dugout`, such as an installed copy. */
  program?: string[];
  cwd?: string;
  /** All of its standard input. */
  input?: string;
}

export type StartedCommand = Awaited<ReturnType<typeof startCommand>>;

const folders: string[] = [];
let bundled = false;

/** A new empty folder. `removeTemporaryFolders` removes it, as does this process's exit. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "dugout-test-"));
  folders.push(folder);
  return folder;
}

export function removeTemporaryFolders(): void {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}
process.on("exit", removeTemporaryFolders);

/** Spawns the real, bundled `dugout`, bundling it first if the sources have changed. */
export function spawnCommand(args: string[], options: CommandOptions = {}) {
  if (!bundled && !options.program) {
    execFileSync(process.execPath, [join(root, "scripts/build.js"), "bundle"], { stdio: "pipe" });
    bundled = true;
  }
  const [program = "", ...before] = options.program ?? [process.execPath, join(root, "bin/dugout.js")];
  const foreign = /^(DUGOUT_(?!PROGRAMS_DIR)|ANTHROPIC_|OPENAI_|VITEST|TEST$|NODE_ENV$|NODE_EXTRA_CA_CERTS$)/;
  const inherited = Object.entries(process.env).filter(([name]) => !foreign.test(name));
  const child = spawn(program, [...before, ...args], {
    cwd: options.cwd,
    // No test may find the logins of whoever runs it.
    env: { ...Object.fromEntries(inherited), DUGOUT_CONFIG_DIR: temporaryFolder(), ...options.env },
  });
  child.stdin.on("error", () => {}).end(options.input);
  const killChild = (): boolean => child.kill("SIGKILL");
  process.setMaxListeners(0).on("exit", killChild);

  let output = "";
  const streams = [child.stdout, child.stderr].map((stream) => stream.setEncoding("utf8"));
  for (const stream of streams) stream.on("data", (text) => (output += text));
  let stdout = "";
  child.stdout.on("data", (text) => (stdout += text));
  const exited = new Promise<number | null>((resolve, reject) =>
    child.on("close", resolve).on("error", reject),
  );
  child.on("close", () => process.off("exit", killChild));

  return {
    pid: child.pid as number,
    output: (): string => output,
    stdout: (): string => stdout,
    exited,
    /** The match, once the output has one. Fails with the output if the command ends first. */
    printed: (pattern: RegExp): Promise<RegExpExecArray> =>
      new Promise((resolve, reject) => {
        const look = (): void => {
          const match = pattern.exec(output);
          if (match) resolve(match);
        };
        for (const stream of streams) stream.on("data", look);
        look();
        exited.then(() => reject(new Error(`dugout ended without printing ${pattern}:\n${output}`)), reject);
      }),
    /** Resolves with the exit code. */
    stop(signal: NodeJS.Signals = "SIGINT"): Promise<number | null> {
      child.kill(signal);
      return exited;
    },
    kill(): Promise<number | null> {
      killChild();
      return exited;
    },
  };
}

/** Runs `dugout` to its end. */
export async function runCommand(args: string[], options: CommandOptions = {}) {
  const command = spawnCommand(args, options);
  return { code: await command.exited, output: command.output() };
}

/** `dugout start` on a free port, once it serves. Give the same `dataDir` again to restart. */
export async function startCommand(options: CommandOptions & { args?: string[]; dataDir?: string } = {}) {
  const dataDir = options.dataDir ?? temporaryFolder();
  const env = { DUGOUT_ADMIN_TOKEN: "admin-token-for-tests", DUGOUT_RUN_NICE: "0", ...options.env };
  const args = ["start", "--data-dir", dataDir, "--port", "0", ...(options.args ?? [])];
  const command = spawnCommand(args, { ...options, env });
  const [, url = "", link] = await command.printed(/listening on (\S+),[\s\S]*?Sign in with .*?(http\S+)?\n/);

  /** The answer's `data`. Throws its first error. */
  async function graphql(
    query: string,
    variables: object = {},
    token = env.DUGOUT_ADMIN_TOKEN,
  ): Promise<any> {
    const response = await fetch(`${url}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: `Bearer ${token}` },
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = (await response.json()) as any;
    if (errors) throw Object.assign(new Error(errors[0].message), errors[0].extensions);
    return data;
  }

  return { ...command, url, link: link as string, adminToken: env.DUGOUT_ADMIN_TOKEN, dataDir, graphql };
}
