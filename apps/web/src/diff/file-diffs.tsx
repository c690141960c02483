import { ChevronRight } from "lucide-react";
import { Fragment, type ReactNode, useMemo, useState } from "react";
import { counted } from "../ui/numbers.ts";
import { HunkLines } from "./hunk-lines.tsx";
import { hasTwoSides, readHunks } from "./hunks.ts";
import { LayoutTabs, useSplit } from "./layout.tsx";

/** Files start folded once this many changed lines stand above them, themselves included. */
const UNFOLDED_LINES = 1500;

export interface FileChange {
  path: string;
  /** Null where it is too large to send. */
  patch: string | null;
  additions: number;
  deletions: number;
  binary: boolean;
}

interface FileDiffsProps {
  files: readonly FileChange[];
  /** Links under each file's lines. */
  footer?(file: FileChange): ReactNode;
}

export function FileDiffs({ files, footer }: FileDiffsProps): ReactNode {
  const split = useSplit();
  let lines = 0;
  return (
    <div className="stack diffs">
      {files.some(({ patch }) => hasTwoSides(patch)) && (
        <div className="row wide-only">
          <span className="grow faint">{counted(files.length, "file")} changed</span>
          <LayoutTabs split={split} />
        </div>
      )}
      {files.map((file) => {
        lines += file.additions + file.deletions;
        return (
          <FileDiff
            key={file.path}
            file={file}
            split={split && hasTwoSides(file.patch)}
            unfolded={lines <= UNFOLDED_LINES}
            footer={footer?.(file)}
          />
        );
      })}
    </div>
  );
}

function FileDiff({
  file,
  split,
  unfolded,
  footer,
}: {
  file: FileChange;
  split: boolean;
  unfolded: boolean;
  footer: ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(unfolded);
  return (
    <details className="diff" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="row">
        <ChevronRight className="fold faint" />
        <span className="grow mono">{file.path}</span>
        <span className="good">+{file.additions}</span>
        <span className="bad">−{file.deletions}</span>
      </summary>
      {open && <Changes file={file} split={split} />}
      {footer && <div className="row wrap diff-footer">{footer}</div>}
    </details>
  );
}

function Changes({ file: { patch, binary }, split }: { file: FileChange; split: boolean }): ReactNode {
  const hunks = useMemo(() => readHunks(patch ?? ""), [patch]);
  if (hunks.length === 0) {
    const why = binary
      ? "This file is not text."
      : patch === null
        ? "This change is too large to show."
        : "No line has changed.";
    return <p className="diff-note faint">{why}</p>;
  }
  return (
    <div className="diff-lines mono" data-split={split}>
      {hunks.map((hunk) => (
        <Fragment key={hunk.heading}>
          {hunks.length > 1 && <div className="diff-heading">{hunk.heading}</div>}
          <HunkLines hunk={hunk} split={split} />
        </Fragment>
      ))}
    </div>
  );
}
