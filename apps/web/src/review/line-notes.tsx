import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { Markdown } from "../ui/markdown.tsx";

export const LineNote = graphql(
  `fragment LineNote on LineComment @_unmask { path line removed body head code }`,
);
export type LineNote = ResultOf<typeof LineNote>;

interface LineNotesProps {
  lines: readonly LineNote[];
  mentions: readonly string[];
}

/** A comment's line comments as the thread shows them, each under the code that it was written on. */
export function LineNotes({ lines, mentions }: LineNotesProps): ReactNode {
  return lines.map((note, index) => (
    <div key={index} className="line-note">
      <p className="mono line-note-place">
        {note.path}:{note.line}
        {note.removed && <span className="faint"> (removed)</span>}
      </p>
      {note.code?.trim() && <p className="mono line-note-code">{note.code.trim()}</p>}
      <Markdown text={note.body} mentions={mentions} />
    </div>
  ));
}
