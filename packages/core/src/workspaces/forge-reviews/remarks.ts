import { type LineComment, wordsOf } from "../../board/index.ts";
import { type Entry, fitsIn, textLimits } from "../../kernel/index.ts";
import { shortened } from "../../runs/index.ts";
import type { ForgeNote } from "../forge.ts";

const STRANGERS_CHARACTERS = 4000;
/** How many of them a task takes. */
export const STRANGERS_COMMENTS = 30;
const CODE_CHARACTERS = 300;
/** Ends what Dugout itself posts. Its token is often a person's own, so the account does not tell. */
const MARK = /(?:^|\n)<!-- dugout ([\w-]+) -->\s*$/;

/** What becomes one comment on the thread: a review with its comments on lines, or a single note. */
export interface Remark {
  first: ForgeNote;
  notes: ForgeNote[];
  verdict: ForgeNote["verdict"];
}

export function marked(body: string, replyId: string): string {
  return `${body}\n\n<!-- dugout ${replyId} -->`;
}

/** The id of the reply that a note carries to the forge, if it is one of Dugout's. */
export function markOf(note: Pick<ForgeNote, "body">): string | null {
  return MARK.exec(note.body)?.[1] ?? null;
}

/** Oldest first. A review that says nothing, such as the wrapper of a reply, makes none. */
export function remarksOf(notes: ForgeNote[]): Remark[] {
  const groups = new Map<string, ForgeNote[]>();
  for (const note of notes) {
    if (markOf(note) || !(note.body.trim() || note.verdict)) continue;
    const key = `${note.login} ${note.review ?? note.id}`;
    groups.set(key, [...(groups.get(key) ?? []), note]);
  }
  const endOf = ({ notes }: Remark): number => Math.max(...notes.map(({ at }) => Date.parse(at) || 0));
  return [...groups.values()]
    .map((group) => ({
      first: group.find((note) => !note.place) ?? (group[0] as ForgeNote),
      notes: group,
      verdict: group.find((note) => note.verdict)?.verdict ?? null,
    }))
    .sort((a, b) => endOf(a) - endOf(b));
}

const verdictWords = { APPROVED: "**Approved.**", CHANGES: "**Requested changes.**" };

/** A stranger's words are stored as one quotation, so that no reader of the thread can take them for the team's. */
export function contentOf({ first, notes, verdict }: Remark): Pick<Entry, "body" | "lines"> {
  const lines = notes.flatMap(({ place, body }): LineComment[] =>
    place?.line
      ? [{ ...place, line: place.line, code: place.code && shortened(place.code, CODE_CHARACTERS), body }]
      : [],
  );
  const others = notes.flatMap(({ place, body }) =>
    place?.line ? [] : place ? `On ${JSON.stringify(place.path)}: ${body}` : body.trim(),
  );
  const body = [verdict && verdictWords[verdict], ...others].filter(Boolean).join("\n\n");
  const content = { body, lines: lines.length > 0 ? lines : null };
  const words = wordsOf(content);
  if (!first.writer) return { body: quotation(shortened(words, STRANGERS_CHARACTERS)), lines: null };
  return fitsIn(words, textLimits.comment)
    ? content
    : { body: shortened(words, textLimits.comment), lines: null };
}

export function quotation(text: string): string {
  return text
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line) => `> ${line}`)
    .join("\n");
}
