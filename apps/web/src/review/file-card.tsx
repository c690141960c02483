import { ChevronRight, MessageSquare } from "lucide-react";
import { memo, type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import type { Outcome } from "../api/refusal.ts";
import { ask } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Waiting } from "../ui/states.tsx";
import { FileLines } from "./file-lines.tsx";
import { NoteCards } from "./note-cards.tsx";
import type { DraftNote, SentNote } from "./notes.ts";
import { type ChangedFile, ChangesQuery, type Reading } from "./review-query.ts";

const LINE_PIXELS = 20;
/** A file with more changed lines than this waits to be asked for. */
const MOST_LINES = 1500;
const GENERATED = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$|\.(lock|min\.js|min\.css|map)$/;

export const changeNames = { ADDED: "Added", MODIFIED: "Changed", DELETED: "Deleted", RENAMED: "Renamed" };
const tones = { ADDED: "good", MODIFIED: "", DELETED: "bad", RENAMED: "warn" };

interface FileCardProps {
  file: ChangedFile;
  reading: Reading;
  split: boolean;
  viewed: boolean;
  sent: SentNote[] | undefined;
  drafts: DraftNote[] | undefined;
  onViewed(file: ChangedFile, viewed: boolean): void;
  onNote(note: DraftNote): void;
}

/** Typing in one file's comment makes new lists for all files, so the lists are compared by what they hold. */
export const FileCard = memo(
  Card,
  ({ drafts: a, ...before }, { drafts: b, ...after }) =>
    a?.length === b?.length &&
    (a ?? []).every((note, index) => note === b?.[index]) &&
    Object.entries(before).every(([name, value]) => value === after[name as keyof typeof after]),
);

function Card(props: FileCardProps): ReactNode {
  const { file, viewed, sent = [], drafts = [], onViewed } = props;
  const [chosen, choose] = useState({ viewed, open: !viewed });
  if (chosen.viewed !== viewed) choose({ viewed, open: !viewed });
  const comments = sent.length + drafts.length;
  return (
    <section className="review-file" data-path={file.path} aria-label={file.path} tabIndex={-1}>
      <header className="row">
        <button
          type="button"
          className="row grow"
          aria-expanded={chosen.open}
          onClick={() => choose({ viewed, open: !chosen.open })}
        >
          <ChevronRight className="faint" />
          <span className="mono">
            {file.oldPath !== null && <span className="faint">{file.oldPath} → </span>}
            {file.path}
          </span>
        </button>
        <span className="row wrap review-facts">
          {file.change !== "MODIFIED" && (
            <span className={`chip ${tones[file.change]}`}>{changeNames[file.change]}</span>
          )}
          {file.labels.map((label) => (
            <span
              key={label}
              className={file.mode && file.oldMode && file.mode !== file.oldMode ? "chip warn" : "chip"}
            >
              {label}
            </span>
          ))}
          {comments > 0 && (
            <span className="chip">
              <MessageSquare aria-label="Comments:" />
              {comments}
            </span>
          )}
          {file.additions > 0 && <span className="good">+{file.additions}</span>}
          {file.deletions > 0 && <span className="bad">−{file.deletions}</span>}
          <label className="row review-viewed">
            <input
              type="checkbox"
              checked={viewed}
              onChange={({ target }) => onViewed(file, target.checked)}
            />
            Viewed
          </label>
        </span>
      </header>
      {chosen.open && <Body {...props} />}
    </section>
  );
}

function Body({ file, reading, split, sent = [], drafts = [], onNote }: FileCardProps): ReactNode {
  const notes = [...sent, ...drafts];
  const place = useRef<HTMLDivElement>(null);
  const near = useCameNear(place);
  const heldBack = whyHeldBack(file);
  const [wanted, setWanted] = useState(!heldBack || notes.length > 0);
  // The whole diff leaves out what it has no room for, and such a file is read alone.
  const [alone, setAlone] = useState<Outcome<string | null>>();
  const missing = file.patch === null && !file.binary;
  const load = missing && wanted && near && !alone;
  useEffect(() => {
    if (!load) return;
    const { task, head, since } = reading;
    void ask(ChangesQuery, { task, head, since, path: file.path }).then(({ data, refusal }) =>
      setAlone(refusal ? { refusal } : { data: data.task.branch?.diff.files[0]?.patch ?? null }),
    );
  }, [load]);
  const patch = file.patch ?? alone?.data;

  const without = (words: ReactNode): ReactNode => (
    <>
      <NoteCards notes={notes} reading={reading} adrift />
      <p className="row wrap diff-note faint">{words}</p>
    </>
  );
  const content = (): ReactNode => {
    if (file.binary) return without("This file is not text.");
    if (patch === "")
      return without(
        file.change === "ADDED" || file.change === "DELETED" ? "This file is empty." : "No line has changed.",
      );
    if (!wanted)
      return without(
        <>
          {heldBack}
          <Button small onClick={() => setWanted(true)}>
            Show its lines
          </Button>
        </>,
      );
    if (patch === null) return without("This change is too large to show. Check the branch out to read it.");
    if (patch === undefined) return <Waiting refusal={alone?.refusal} retry={() => setAlone(undefined)} />;
    if (near || drafts.length > 0)
      return (
        <FileLines file={{ ...file, patch }} reading={reading} split={split} notes={notes} onNote={onNote} />
      );
    // One text in place of hundreds of elements, which holds the file's place and which the browser's Find can search.
    const height = patch.split("\n").length * LINE_PIXELS;
    return (
      <pre className="review-far" style={{ height }}>
        {patch}
      </pre>
    );
  };
  return <div ref={place}>{content()}</div>;
}

function whyHeldBack({ path, change, additions, deletions }: ChangedFile): string | undefined {
  if (change === "DELETED") return "This file is deleted.";
  if (GENERATED.test(path)) return "Its name says that a program writes this file.";
  return additions + deletions > MOST_LINES ? "This change is large." : undefined;
}

/** True from when the element first comes within a screen of being seen. */
function useCameNear(element: RefObject<HTMLElement | null>): boolean {
  const [near, setNear] = useState(false);
  useEffect(() => {
    if (near || !element.current) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setNear(true),
      { root: element.current.closest(".page-scroll"), rootMargin: "100% 0px" },
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [near, element]);
  return near;
}
