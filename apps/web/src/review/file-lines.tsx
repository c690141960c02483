import { ChevronDown, ChevronUp, UnfoldVertical } from "lucide-react";
import { Fragment, type KeyboardEvent, type ReactNode, useMemo, useState } from "react";
import { graphql } from "../api/graphql.ts";
import type { Refusal } from "../api/refusal.ts";
import { ask } from "../api/use-action.ts";
import { HunkLines } from "../diff/hunk-lines.tsx";
import { hasTwoSides, type Line, readHunks } from "../diff/hunks.ts";
import { languageOf } from "../syntax/languages.ts";
import { useColourer } from "../syntax/use-colourer.ts";
import { IconButton } from "../ui/button.tsx";
import { counted } from "../ui/numbers.ts";
import { Problem } from "../ui/problem.tsx";
import { type Range, type Stretch, withContext } from "./context.ts";
import { NoteCards } from "./note-cards.tsx";
import { type DraftNote, type Note, noteOn, placeNotes } from "./notes.ts";
import type { ChangedFile, Reading } from "./review-query.ts";

const FileText = graphql(`
  query FileText($task: ID!, $head: String!, $path: String!) {
    task(id: $task) { id branch { fileText(path: $path, head: $head) } }
  }
`);

const STEP = 20;
const UNREADABLE: Refusal = {
  message: "The rest of this file cannot be shown here. Check the branch out to read it.",
};

interface FileLinesProps {
  file: ChangedFile & { patch: string };
  reading: Reading;
  split: boolean;
  notes: Note[];
  onNote(note: DraftNote): void;
}

/** A file's changed lines with their comments, and as much around them as the reader asks for. */
export function FileLines({ file, reading, split, notes, onNote }: FileLinesProps): ReactNode {
  const { path, patch } = file;
  const { task, head } = reading;
  const colourer = useColourer(languageOf(path));
  const [around, setAround] = useState<{ text?: string[]; revealed: Range[]; refusal?: Refusal }>({
    revealed: [],
  });
  const hunks = useMemo(() => readHunks(patch), [patch]);
  const twoSided = hasTwoSides(patch);
  const stretches: Stretch[] = useMemo(
    () => (twoSided ? withContext(hunks, around.text, around.revealed) : hunks),
    [twoSided, hunks, around],
  );
  const placed = placeNotes(notes, stretches, reading);

  const reveal = async (range: Range): Promise<void> => {
    const answer = around.text ? undefined : await ask(FileText, { task, head, path });
    const text = around.text ?? answer?.data?.task.branch?.fileText?.replace(/\n$/, "").split("\n");
    setAround(({ revealed }) =>
      text ? { text, revealed: [...revealed, range] } : { revealed, refusal: answer?.refusal ?? UNREADABLE },
    );
  };
  // Since a last look, a removed line is in no version that the server could quote.
  const takesNotes = (line: Line): boolean =>
    reading.canComment && !(reading.since && line.kind === "removed");
  const first = stretches[0]?.blocks.flatMap(({ left, right }) => [...right, ...left]).find(takesNotes);
  const gutter = (line: Line): ReactNode =>
    takesNotes(line) && (
      <button
        type="button"
        className="review-gutter"
        tabIndex={line === first ? 0 : -1}
        aria-label={`Comment on ${line.after ? "line" : "removed line"} ${line.after ?? line.before}`}
        onClick={() => onNote(noteOn(line, path, head))}
      />
    );

  return (
    <>
      <NoteCards notes={placed.get(undefined)} reading={reading} adrift />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only passes the focus between its buttons */}
      <div className="diff-lines mono" data-split={split && twoSided} onKeyDown={moveBetweenLines}>
        {stretches.map((stretch, index) => (
          <Fragment key={`${stretch.hidden?.to} ${index}`}>
            {stretch.hidden && <Gap stretch={stretch} hidden={stretch.hidden} onReveal={reveal} />}
            <HunkLines
              hunk={stretch}
              split={split && twoSided}
              colourer={colourer}
              gutter={gutter}
              below={(line) => placed.has(line) && <NoteCards notes={placed.get(line)} reading={reading} />}
            />
          </Fragment>
        ))}
      </div>
      {around.refusal && (
        <div className="diff-note">
          <Problem refusal={around.refusal} />
        </div>
      )}
    </>
  );
}

function Gap({
  stretch,
  hidden,
  onReveal,
}: {
  stretch: Stretch;
  hidden: Range;
  onReveal(range: Range): void;
}): ReactNode {
  const { from, to } = hidden;
  const count = to - from + 1;
  return (
    <div className="row diff-heading review-gap">
      <span className="row review-gap-steps">
        {count > STEP && from > 1 && (
          <IconButton
            small
            label={`Show the next ${STEP} lines`}
            icon={ChevronDown}
            onClick={() => onReveal({ from, to: from + STEP - 1 })}
          />
        )}
        {count > STEP && stretch.blocks.length > 0 && (
          <IconButton
            small
            label={`Show the ${STEP} lines before`}
            icon={ChevronUp}
            onClick={() => onReveal({ from: to - STEP + 1, to })}
          />
        )}
      </span>
      <button type="button" className="row" onClick={() => onReveal(hidden)}>
        <UnfoldVertical />
        {Number.isFinite(count) ? `Show ${counted(count, "unchanged line")}` : "Show the rest"}
      </button>
      <span className="grow truncate">{stretch.heading.replace(/^@@.*?@@/, "")}</span>
    </div>
  );
}

/** A file is one stop of the Tab key, and the arrows go from line to line within it. */
function moveBetweenLines(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const gutters = [...event.currentTarget.querySelectorAll<HTMLElement>(".review-gutter")];
  const at = gutters.indexOf(event.target as HTMLElement);
  if (at < 0) return;
  event.preventDefault();
  gutters[at + step]?.focus();
}
