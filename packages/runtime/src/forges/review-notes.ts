import type { ForgeNote } from "@dugout/core/workspaces";

export type UnvettedNote = Omit<ForgeNote, "writer">;

/** What a note holds where it is a plain comment on the pull request. */
export const PLAIN_NOTE = { review: null, verdict: null, place: null, thread: null, isReply: false };

/** Asks once about each author. */
export async function vetted(
  notes: UnvettedNote[],
  mayWrite: (login: string) => Promise<boolean>,
): Promise<ForgeNote[]> {
  const writers = new Set<string>();
  for (const login of new Set(notes.map((note) => note.login))) if (await mayWrite(login)) writers.add(login);
  return notes.map((note) => ({ ...note, writer: writers.has(note.login) }));
}

/** `notes` are oldest first. A later comment leaves a verdict standing, and only another verdict replaces it. */
export function openRequests(notes: ForgeNote[], dismissed: Set<string>): string[] {
  const last = new Map<string, ForgeNote>();
  for (const note of notes)
    if (note.writer && (note.verdict || dismissed.has(note.id))) last.set(note.login, note);
  return [...last.values()]
    .filter(({ id, verdict }) => verdict === "CHANGES" && !dismissed.has(id))
    .map(({ login }) => login);
}

/** A comment's hunk ends with the line that it is about. */
export function lastLineOf(hunk: string): string | null {
  const line = hunk
    .trimEnd()
    .split("\n")
    .findLast((each) => /^[ +-]/.test(each));
  return line?.slice(1) ?? null;
}
