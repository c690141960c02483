import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { programsFolder, provideProgram } from "@dugout/server/programs";
import { spawnCommand, temporaryFolder } from "./command.ts";
import { provideClaudeCode, provideCodex, provideOpencode } from "./npm-package.ts";
import { call, type ModelRequest, type Reply, type ScriptedProvider, type Step } from "./provider.ts";

const sources = { claude: provideClaudeCode, codex: provideCodex, opencode: provideOpencode };

/** A step that runs a command, with the shell tool of whichever program asks. */
export function sh(command: string): (request: ModelRequest) => Reply {
  return ({ tools }) => {
    if (tools.includes("exec_command")) return call("exec_command", { cmd: command, yield_time_ms: 30_000 });
    return call(tools.includes("Bash") ? "Bash" : "bash", { command, description: "A command" });
  };
}

/** A step that holds the model's answer back until the test lets it go. */
export function held(then: Step): { step: Step; reached: Promise<void>; release(): void } {
  let [arrive, release] = [(): void => {}, (): void => {}];
  const reached = new Promise<void>((resolve) => (arrive = resolve));
  const released = new Promise<void>((resolve) => (release = resolve));
  const step: Step = async (request) => {
    arrive();
    await released;
    return typeof then === "function" ? then(request) : then;
  };
  return { step, reached, release };
}

/** The command lines of this machine's processes that hold a word. */
export function processesWith(word: string): string[] {
  return readdirSync("/proc")
    .filter(Number)
    .flatMap((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8");
      } catch {
        return [];
      }
    })
    .filter((line) => line.includes(word));
}

/** A person's machine: a home of its own, with the real programs, which know only the scripted provider. */
export class Laptop {
  readonly home = temporaryFolder();
  readonly bin = join(this.home, "bin");
  readonly folder = join(this.home, "runner");
  command!: ReturnType<typeof spawnCommand>;

  constructor(
    private readonly server: { url: string },
    private readonly provider: ScriptedProvider,
  ) {}

  async install(...names: (keyof typeof sources)[]): Promise<this> {
    // As opencode leaves it after its first start.
    for (const folder of [this.bin, join(this.home, ".config/opencode")])
      mkdirSync(folder, { recursive: true });
    writeFileSync(join(this.home, ".config/opencode/.gitignore"), "");
    if (process.platform === "linux")
      for (const name of ["bwrap", "socat"] as const) await provideProgram(name);
    await Promise.all(names.map(async (name) => symlinkSync(await sources[name](), join(this.bin, name))));
    return this;
  }

  /** What a process on this machine sets and unsets. */
  variables(): Record<string, string | undefined> {
    const { url, apiKey } = this.provider;
    const own = Object.keys(process.env).filter((name) =>
      /^(XDG_|CLAUDE|CODEX|OPENCODE|\w+_PROXY$)/i.test(name),
    );
    const others = (process.env.PATH ?? "")
      .split(delimiter)
      .filter((folder) => !Object.keys(sources).some((name) => existsSync(join(folder, name))));
    const opencode = {
      provider: {
        scripted: { npm: "@ai-sdk/anthropic", options: { baseURL: url, apiKey }, models: { scripted: {} } },
      },
      enabled_providers: ["scripted"],
      agent: { title: { disable: true } },
      share: "disabled",
    };
    return {
      ...Object.fromEntries(own.map((name) => [name, undefined])),
      HOME: this.home,
      PATH: [this.bin, ...others].join(delimiter),
      DUGOUT_PROGRAMS_DIR: programsFolder(),
      DUGOUT_CONFIG_DIR: join(this.home, "config"),
      ANTHROPIC_BASE_URL: url.replace(/\/v1$/, ""),
      // As a plan's sign-in.
      CLAUDE_CODE_OAUTH_TOKEN: apiKey,
      // The owner has it for something else, and no command may see it.
      ANTHROPIC_ADMIN_KEY: apiKey,
      XDG_DATA_HOME: join(this.home, "data"),
      CLAUDE_CODE_MAX_RETRIES: "0",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // Whatever else a program tries to reach ends at the provider, which opens no tunnel.
      HTTPS_PROXY: new URL(url).origin,
      OPENAI_BASE_URL: url,
      OPENAI_API_KEY: apiKey,
      OPENCODE_CONFIG_CONTENT: JSON.stringify(opencode),
      OPENCODE_PURE: "1",
      ...Object.fromEntries(
        ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map((name) => [
          `OPENCODE_DISABLE_${name}`,
          "1",
        ]),
      ),
    };
  }

  /** Starts `dugout runner`. */
  spawn(args: string[] = [], env: Record<string, string | undefined> = {}): this["command"] {
    this.command = spawnCommand(["runner", "--url", this.server.url, "--folder", this.folder, ...args], {
      cwd: this.home,
      env: {
        ...this.variables(),
        ...env,
      },
    });
    return this.command;
  }

  async start(...given: Parameters<Laptop["spawn"]>): Promise<void> {
    await this.spawn(...given).printed(/Connected to/);
  }

  /** Starts it for the first time, and confirms its link in the browser of `admin`. Returns the runner's id. */
  async pair(admin: { ask<T>(query: string): Promise<T> }, args: string[] = []): Promise<string> {
    const [, code] = await this.spawn(args).printed(/shows the code (\S+):/);
    const person = await admin.ask<{ id: string }>("{ viewer { id } }");
    const link = await admin.ask<{ url: string }>(
      `mutation { createSignInLink(person: "${person.id}") { url } }`,
    );
    const { url } = this.server;
    const post = (path: string, body: object, cookie = ""): Promise<Response> =>
      fetch(url + path, {
        method: "POST",
        headers: { "content-type": "application/json", origin: url, cookie },
        body: JSON.stringify(body),
      });
    const [cookie] = (
      await post("/auth/link", { token: link.url.split("#token=")[1] })
    ).headers.getSetCookie();
    const answer = await post(
      "/graphql",
      { query: `mutation { pairRunner(code: "${code}") { id } }` },
      cookie?.split(";")[0],
    );
    const { id } = ((await answer.json()) as any).data.pairRunner;
    await this.command.printed(/Connected to/);
    return id;
  }

  /** Where the runner last said that it works on a task. */
  worktreeOf(task: string): string {
    return new RegExp(`${task} @.* at (.*)`).exec(this.command.output())?.[1] as string;
  }
}
