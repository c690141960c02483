import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, existsSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Sandboxes, surroundingsOf, Watchdog } from "@dugout/runtime/sandbox";
import { assetPath } from "../assets.ts";
import { type CommandSettings, sandboxLimits } from "../command/settings.ts";
import { findHolder } from "../data-directory/lock.ts";
import { explainListenError } from "../listen-error.ts";
import { installAdvice } from "../programs/install.ts";
import { findProgram, programs } from "../programs/provide-program.ts";
import { SetupError } from "../setup-error.ts";

const leastFreeBytes = 500e6;

export function checkDataDirectory({ dataDir }: CommandSettings): string {
  let nearest = dataDir;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    accessSync(`${nearest}/`, constants.W_OK | constants.X_OK);
  } catch {
    throw new SetupError(
      `${nearest} cannot be written: give this user access to it, or choose another --data-dir.`,
    );
  }
  const { bavail, bsize } = statfsSync(nearest);
  const free = `${((bavail * bsize) / 1e9).toFixed(1)} GB free`;
  if (bavail * bsize < leastFreeBytes)
    throw new SetupError(`The disk of ${dataDir} has ${free}: make room on it.`);
  return `${dataDir}, ${free}`;
}

export function checkTemporaryFolder(): string {
  try {
    rmSync(mkdtempSync(join(tmpdir(), "dugout-doctor-")), { recursive: true });
    return tmpdir();
  } catch (error) {
    throw new SetupError(
      `Pushes and sandboxes need to write to ${tmpdir()} (${(error as NodeJS.ErrnoException).code}): mend that folder, or name another in TMPDIR.`,
    );
  }
}

export async function checkPort({ dataDir, host, port }: CommandSettings): Promise<string> {
  const holder = await findHolder(dataDir);
  if (holder?.url) return `Dugout is serving ${holder.url}`;
  const probe = createServer().listen(port, host);
  await once(probe, "listening").catch((error) => Promise.reject(explainListenError(error, host, port)));
  probe.close();
  return `${port} is free on ${host}`;
}

export function checkWebClient(): string {
  if (existsSync(join(assetPath("web"), "_next"))) return "built";
  throw new SetupError("The web client is not built: run `npm run build`.");
}

export function checkGit(): string {
  const git = findProgram("git");
  if (!git) throw new SetupError(`Cloning and pushing need Git: ${installAdvice(programs.git)}.`);
  return execFileSync(git, ["--version"], { encoding: "utf8" }).trim();
}

export async function checkSandbox(): Promise<string> {
  // An empty folder stands in for the data directory, which may not exist yet.
  const dataDir = mkdtempSync(join(tmpdir(), "dugout-doctor-"));
  const surroundings = surroundingsOf(dataDir, findProgram("git") ?? "git", []);
  const sandboxes = new Sandboxes(
    surroundings,
    () => findProgram("bwrap"),
    new AbortController().signal,
    new Watchdog(sandboxLimits(), Promise.resolve(null)),
  );
  const problem = await sandboxes.problem().finally(() => rmSync(dataDir, { recursive: true }));
  if (problem) throw new SetupError(problem);
  return "works";
}
