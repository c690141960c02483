import { useMemo } from "react";
import { type Hunk, type Line, sideOf } from "../diff/hunks.ts";
import { type Draft, useDraft } from "../ui/drafts.ts";
import type { LineNote } from "./line-notes.tsx";
import type { Reading, ReviewedBranch } from "./review-query.ts";

/** The server keeps this much of a line's text. */
const CODE_CHARACTERS = 300;

/** A line comment that has not been sent. It is kept in the browser from the first key. */
export type DraftNote = LineNote & { id: string; editing: boolean };
export type SentNote = LineNote & { id: string; comment: ReviewedBranch["comments"][number] };
export type Note = DraftNote | SentNote;

export function useDraftNotes(task: string): Draft<DraftNote[]> {
  return useDraft<DraftNote[]>(`review:${task}:lines`);
}

export function sentNotes({ comments }: ReviewedBranch): SentNote[] {
  return comments.flatMap((comment) =>
    comment.lines.map((note, index) => ({ ...note, id: `${comment.id} ${index}`, comment })),
  );
}

export function useByPath<Each extends Note>(notes: Each[] | undefined): Map<string, Each[]> {
  return useMemo(() => Map.groupBy(notes ?? [], ({ path }) => path), [notes]);
}

export function noteOn(line: Line, path: string, head: string): DraftNote {
  const [removed, id] = [line.kind === "removed", crypto.getRandomValues(new Uint32Array(2)).join("-")];
  return { id, editing: true, path, line: numberOf(line), removed, head, code: codeOf(line), body: "" };
}

/**
 * The line that each note stands under. One that was written on another head follows its line's text to the nearest
 * line that still reads the same. Those that find none are under `undefined`.
 */
export function placeNotes(
  notes: Note[],
  hunks: Hunk[],
  { head, since }: Reading,
): Map<Line | undefined, Note[]> {
  if (notes.length === 0) return new Map();
  const present = hunks.flatMap((hunk) => sideOf(hunk, "right"));
  // Since a last look, the old side is the branch's earlier head, and not the base in which removed lines are counted.
  const gone = hunks.flatMap((hunk) => sideOf(hunk, "left")).filter(({ kind }) => kind === "removed");
  return Map.groupBy(notes, (note) => {
    if (since && note.head === since && !note.removed) {
      const replaced = gone.find(({ before }) => before === note.line);
      if (replaced) return replaced;
    }
    const side = note.removed ? (since ? [] : gone) : present;
    if (note.head === head) return side.find((line) => numberOf(line) === note.line);
    const distance = (line: Line): number => Math.abs(numberOf(line) - note.line);
    const alike = side.filter((line) => codeOf(line) === note.code);
    // A bracket or an empty line says too little to be followed.
    const telling = /\p{L}/u.test(note.code ?? "");
    return alike.sort((a, b) => distance(a) - distance(b)).find((line) => telling || distance(line) === 0);
  });
}

function numberOf({ after, before }: Line): number {
  return after ?? before ?? 1;
}

function codeOf({ parts }: Line): string {
  return parts.join("").trimEnd().slice(0, CODE_CHARACTERS);
}
