import Link from "next/link";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { paths } from "../shell/paths.ts";
import { useParam } from "../shell/use-param.ts";
import { Code } from "../syntax/code.tsx";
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
  const task = useParam("task");
  return lines.map((note, index) => (
    <div key={index} className="line-note">
      <NotePlace note={note}>
        {task && note.head && (
          <Link className="link" href={paths.review(task, { file: note.path })} prefetch={false}>
            Show in the changes
          </Link>
        )}
      </NotePlace>
      <Markdown text={note.body} mentions={mentions} />
    </div>
  ));
}

export function NotePlace({ note, children }: { note: LineNote; children: ReactNode }): ReactNode {
  const code = note.code?.trim();
  return (
    <>
      <p className="row wrap line-note-place">
        <span className="grow mono">
          {note.path}:{note.line}
          {note.removed && <span className="faint"> (removed)</span>}
        </span>
        {children}
      </p>
      {code && (
        <p className="mono line-note-code">
          <Code text={code} language={note.path} />
        </p>
      )}
    </>
  );
}
