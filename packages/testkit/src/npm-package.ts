import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { programsFolder } from "@dugout/server/programs";

const run = promisify(execFile);

/** One file of an npm package that only tests need, fetched once into the cache of programs. Returns its path. */
export async function fileOfPackage(spec: string, file: string): Promise<string> {
  const folder = join(programsFolder(), `npm-${spec.replace(/\W+/g, "-")}`);
  if (!existsSync(join(folder, "package", file))) {
    await mkdir(programsFolder(), { recursive: true });
    const fresh = await mkdtemp(`${folder}-`);
    const archive = (await run("npm", ["pack", "--silent", spec], { cwd: fresh })).stdout.trim();
    await run("tar", ["-xzf", archive, `package/${file}`], { cwd: fresh });
    await rm(join(fresh, archive));
    // Another test file may have got there first.
    await rename(fresh, folder).catch(() => rm(fresh, { recursive: true }));
  }
  return join(folder, "package", file);
}

/** The program that the package `opencode-ai` installs on this platform. */
export function provideOpencode(): Promise<string> {
  const build = `${process.platform}-${process.arch}${process.arch === "x64" ? "-baseline" : ""}`;
  return fileOfPackage(`opencode-${build}@1.19.5`, "bin/opencode");
}

/** The program that the package `@anthropic-ai/claude-code` installs on this platform. */
export function provideClaudeCode(): Promise<string> {
  return fileOfPackage(`@anthropic-ai/claude-code-${process.platform}-${process.arch}@2.1.358`, "claude");
}

/** The program that the package `@openai/codex` installs on this platform. */
export function provideCodex(): Promise<string> {
  const system = process.platform === "linux" ? "unknown-linux-musl" : "apple-darwin";
  const target = `${process.arch === "x64" ? "x86_64" : "aarch64"}-${system}`;
  return fileOfPackage(
    `@openai/codex@0.177.4-${process.platform}-${process.arch}`,
    `vendor/${target}/bin/codex`,
  );
}
