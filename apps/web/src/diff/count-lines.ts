/** The lines that a unified diff of one file adds and removes. */
export function countLines(patch: string): { additions: number; deletions: number } {
  const lines = patch.slice(patch.indexOf("\n@@"));
  return { additions: lines.match(/^\+/gm)?.length ?? 0, deletions: lines.match(/^-/gm)?.length ?? 0 };
}
