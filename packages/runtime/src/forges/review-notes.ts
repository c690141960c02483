import type { ForgeNote, Writers } from "@dugout/core/workspaces";

export type UnvettedNote = Omit<ForgeNote, "writer">;

/** What a note holds where it is a plain comment on the pull request. */
export const PLAIN_NOTE = { review: null, verdict: null, place: null, thread: null, isReply: false };

type MayWrite = (login: string) => Promise<boolean>;

/** Asks once about each author. */
export async function vetted(
  notes: UnvettedNote[],
  mayWrite: MayWrite,
  writers: Writers = new Map(),
): Promise<ForgeNote[]> {
  const all: ForgeNote[] = [];
  for (const note of notes) all.push({ ...note, writer: await isWriter(note.login, mayWrite, writers) });
  return all;
}

export async function isWriter(login: string, mayWrite: MayWrite, writers: Writers): Promise<boolean> {
  if (!writers.has(login)) writers.set(login, await mayWrite(login));
  return writers.get(login) === true;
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

/** Ends a search for merged pull requests among the closed ones, also in a repository that merges few of them. */
export function hasEnough(count: number, merged: unknown[], closed: unknown[]): boolean {
  return merged.length >= count || closed.length >= count * 10;
}

export function isNamed(label: { name: string } | null | undefined, name: string): boolean {
  return label?.name.toLowerCase() === name.toLowerCase();
}
