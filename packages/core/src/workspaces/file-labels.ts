import type { CodeFile } from "./machine.ts";

const EXECUTABLE = "100755";
const kinds: Record<string, string> = {
  [EXECUTABLE]: "executable",
  120000: "symbolic link",
  160000: "submodule",
};
const LFS_POINTER = /^@@ .*\n[ +-]version https:\/\/git-lfs\.github\.com\/spec\/v1\n/;

/** In words, what has happened to a file that its lines do not show, and its `change` does not say. */
export function labelsOf({ mode, oldMode, binary, patch }: CodeFile): string[] {
  return [
    mode && oldMode && mode !== oldMode ? modeChange(oldMode, mode) : kinds[mode ?? oldMode ?? ""],
    binary && "binary",
    LFS_POINTER.test(patch ?? "") && "Git LFS",
  ].filter((label) => typeof label === "string");
}

function modeChange(before: string, after: string): string {
  if (before.startsWith("100") && after.startsWith("100"))
    return after === EXECUTABLE ? "now executable" : "no longer executable";
  return `${kinds[before] ?? "file"} became ${kinds[after] ?? "file"}`;
}
