import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { Program } from "@dugout/client";
import { runProgram } from "@dugout/runtime/runner-parts";
import { findExecutable, pathFolders } from "../../programs/folders.ts";
import { findProgram } from "../../programs/provide-program.ts";
import { SetupError } from "../../setup-error.ts";
import { inheritedVariables } from "../surroundings.ts";
import { type AcpAgent, acp } from "./acp.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import type { Driver } from "./program.ts";

export interface Installed {
  /** What the server is told. */
  program: Program;
  path: string;
  driver: Driver;
}

export interface Choices {
  /** ACP agents to offer: a known one's name, or a whole command. */
  acp?: string[];
  /** Further folders that those may write in. */
  writable?: string[];
}

/** `needs` is the newest of the options that keep it in its sandbox. One that lacks it is too old. */
const NATIVE = [
  {
    id: "claude",
    name: "Claude Code",
    driver: claude,
    help: ["--help"],
    needs: ["--restricted", "--permission-prompts"],
    update: "claude update",
  },
  {
    id: "codex",
    name: "Codex",
    driver: codex,
    help: ["sandbox", "--help"],
    needs: ["--permission-profile"],
    update: "npm install -g @openai/codex",
  },
];

function opencode(): AcpAgent {
  const { XDG_DATA_HOME, OPENCODE_CONFIG_CONTENT = "{}" } = process.env;
  return {
    args: ["acp"],
    writable: [join(XDG_DATA_HOME || join(homedir(), ".local/share"), "opencode")],
    variables: /^OPENCODE_\w+$/,
    choose: (model) => ({
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...JSON.parse(OPENCODE_CONFIG_CONTENT), model }),
    }),
  };
}

export async function findPrograms(): Promise<Program[]> {
  return (await findInstalled({})).map(({ program }) => program);
}

/** The coding agents on this machine, each with what keeps it from running safely. */
export async function findInstalled({ acp: chosen = [], writable = [] }: Choices): Promise<Installed[]> {
  const sandbox = await sandboxProblem();
  const native = NATIVE.map(async ({ id, name, driver, help, needs, update }): Promise<Installed[]> => {
    const path = locate(id);
    if (!path) return [];
    const [version, usage] = await Promise.all([
      outputOf([path, "--version"], driver),
      outputOf([path, ...help], driver),
    ]);
    const problem =
      sandbox ??
      (needs.every((option) => usage.includes(option))
        ? null
        : `This ${name} is too old, or does not start. Run \`${update}\`.`) ??
      (id === "claude" && process.platform === "linux" && !findProgram("socat")
        ? "Claude Code's sandbox needs socat. Install it, as with `sudo apt-get install socat`, and start the runner again."
        : null);
    return [
      { path, driver, program: { id, name, version: /\d+\.\d+\.\d+/.exec(version)?.[0] ?? null, problem } },
    ];
  });
  const others = chosen.map((command): Installed => {
    const [first = "", ...args] = command.trim().split(/\s+/);
    const path = locate(first);
    const id = basename(first).toLowerCase();
    if (!path)
      throw new SetupError(
        `The program ${first} is not installed. Install it, or give --acp its whole path.`,
      );
    if (NATIVE.some((each) => each.id === id))
      throw new SetupError(`${id} needs no --acp: the runner finds it by itself.`);
    const agent = id === "opencode" ? opencode() : { args, writable: [] };
    const driver = acp({
      ...agent,
      ...(args.length > 0 && { args }),
      writable: [...agent.writable, ...writable],
    });
    return { path, driver, program: { id, name: id, problem: sandbox } };
  });
  const path = locate("opencode");
  if (path && !others.some(({ program }) => program.id === "opencode")) {
    const problem =
      "opencode has no sandbox of its own. Start the runner with `--acp opencode` to use Dugout's, which limits its writes but not its network.";
    others.push({ path, driver: acp(opencode()), program: { id: "opencode", name: "opencode", problem } });
  }
  return [...(await Promise.all(native)).flat(), ...others];
}

/** A service's PATH often lacks the folder that the makers' installers use. */
function locate(name: string): string | undefined {
  if (name.includes("/")) return findExecutable([""], [resolve(name)]);
  return findExecutable(
    [...pathFolders().filter((folder) => folder.startsWith("/")), join(homedir(), ".local/bin")],
    [name],
  );
}

async function outputOf(command: string[], { variables }: Driver): Promise<string> {
  return (
    await runProgram(command, { env: inheritedVariables(variables, []), seconds: 60 })
  ).stdout.toString();
}

async function sandboxProblem(): Promise<string | null> {
  if (process.platform !== "linux" && process.platform !== "darwin")
    return "The runner has a sandbox only on Linux and macOS. On Windows, run it in WSL 2.";
  if (!findProgram("git")) return "Git is not installed. Install it, and start the runner again.";
  if (process.platform === "darwin") return null;
  const bwrap = findProgram("bwrap");
  if (!bwrap)
    return "The sandbox needs bubblewrap. Install it, as with `sudo apt-get install bubblewrap socat`, and start the runner again.";
  const probe = [bwrap, "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "/bin/sh", "-c", ":"];
  const { code, stderr } = await runProgram(probe, { env: {}, seconds: 30 });
  return code === 0
    ? null
    : `The sandbox does not start (${stderr.split("\n").at(-1)?.slice(0, 150)}). Allow bubblewrap unprivileged user namespaces, as docs/sandbox.md shows, and start the runner again.`;
}
