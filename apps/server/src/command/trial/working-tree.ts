import { execFile } from "node:child_process";
import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { SetupError } from "../../setup-error.ts";

interface ChangedFile {
  path: string;
  /** Null where it is deleted. */
  base64: string | null;
  executable?: boolean;
}

export interface WorkingTree {
  /** The newest commit of the server's main that the working tree builds on. */
  base: string;
  /** What differs from it, committed or not, by the project's key. */
  projects: Map<string, ChangedFile[]>;
}

export async function readWorkingTree(folder: string): Promise<WorkingTree> {
  const root = (
    await git(folder, "Run this in a clone of the memory.", "rev-parse", "--show-toplevel")
  ).trim();
  // The local main may hold commits that the server has never seen.
  const advice = "Fetch main from the server, as origin/main, with its history.";
  const base = (await git(root, advice, "merge-base", "HEAD", "origin/main")).trim();
  const listed = await Promise.all([
    git(root, advice, "diff", "--name-only", "--no-renames", "-z", base, "--", "projects"),
    git(root, advice, "ls-files", "--others", "--exclude-standard", "-z", "--", "projects"),
  ]);
  const projects: WorkingTree["projects"] = new Map();
  for (const path of new Set(listed.join("").split("\0").filter(Boolean))) {
    const [, name = "", kind] = path.split("/");
    // A change is held to the server's cases, so that it cannot pass by rewriting one.
    if (kind === "cases") continue;
    const key = name.toUpperCase();
    projects.set(key, [...(projects.get(key) ?? []), await changedFile(root, path)]);
  }
  return { base, projects };
}

async function changedFile(root: string, path: string): Promise<ChangedFile> {
  const stats = await lstat(join(root, path)).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
  });
  if (!stats) return { path, base64: null };
  if (!stats.isFile())
    throw new SetupError(`${path} is not an ordinary file, and the memory holds only those.`);
  return { path, base64: await readFile(join(root, path), "base64"), executable: (stats.mode & 0o100) !== 0 };
}

async function git(cwd: string, advice: string, ...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)("git", args, { cwd, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: string };
    throw new SetupError(
      code === "ENOENT" ? "Git is not installed." : `${advice} ${stderr?.trim() ?? ""}`.trim(),
    );
  }
}
