import { refuse } from "@dugout/core/kernel";
import type { CodeMatch } from "@dugout/core/workspaces";
import { gitsWords, type Mirror } from "./mirror.ts";

const SEARCH_SECONDS = 30;
const SEARCH_BYTES = 2_000_000;
const ENDINGS: Record<string, string> = { tree: "/", commit: " (a submodule)" };

export async function listFolderAt(mirror: Mirror, commit: string, path: string): Promise<string[] | null> {
  const { code, stdout } = await mirror.read(["ls-tree", "-z", `${commit}:${path}`]);
  if (code !== 0) return null;
  const entries = stdout.toString().matchAll(/\d+ (\w+) \w+\t([^\0]*)\0/g);
  return [...entries].map(([, type = "", name]) => name + (ENDINGS[type] ?? ""));
}

export async function findFilesAt(mirror: Mirror, commit: string, globs: string[]): Promise<string[]> {
  const paths = globs.map((glob) => `:(glob)${glob}`);
  const { stdout } = await mirror.read(["grep", "-l", "-z", "-e", "", commit, "--", ...paths]);
  return [...stdout.toString().matchAll(/\w+:([^\0]+)\0/g)].map(([, path = ""]) => path);
}

/** Perl's syntax is what models write, and its library bounds the memory that a pattern can take. */
export async function searchAt(
  mirror: Mirror,
  commit: string,
  pattern: string,
  path: string,
): Promise<{ matches: CodeMatch[]; cut: boolean }> {
  const { code, stdout, stderr, cut } = await mirror.attempt(
    [
      "grep",
      "-n",
      "-z",
      "-I",
      "-P",
      "--threads=1",
      "-e",
      pattern,
      commit,
      "--",
      ...(path ? [`:/:${path}`] : []),
    ],
    { seconds: SEARCH_SECONDS, maxBytes: SEARCH_BYTES },
  );
  if (code !== 0 && code !== 1 && !cut)
    refuse(
      "BAD_INPUT",
      `The search failed: ${gitsWords(stderr)}. Mend \`search\`, or narrow it with \`path\`.`,
    );
  const found = stdout.toString().matchAll(/\w+:([^\0]+)\0(\d+)\0([^\n]*)(?:\n|$)/gy);
  return {
    matches: [...found].map(([, path = "", line, text = ""]) => ({ path, line: Number(line), text })),
    cut,
  };
}
