import { once } from "node:events";
import { devNull } from "node:os";
import { resolve } from "node:path";
import { launch } from "../../runtime/src/sandbox/launcher.ts";

/** The real program, without the machine's configuration. Rejects with what it printed. */
export async function git(cwd: string, ...args: string[]): Promise<string> {
  const env = {
    PATH: process.env.PATH,
    LC_ALL: "C",
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_TERMINAL_PROMPT: "0",
  };
  const settings = [
    "user.name=An Admin",
    "user.email=admin@example.com",
    "core.quotePath=false",
    "gc.auto=0",
  ];
  const all = [...settings.flatMap((setting) => ["-c", setting]), ...args];
  const child = launch("git", ["-C", resolve(cwd), ...all], env);
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text: string) => (printed[name] += text));
  const [code] = await once(child, "close");
  if (code === 0) return printed.stdout;
  throw Object.assign(new Error(`git ${args.join(" ")} failed:\n${printed.stderr}`), { code, ...printed });
}
