import { quoted } from "../kernel/index.ts";
import type { ImportedTask, Note } from "./records.ts";

const LISTED_OF_A_KIND = 1000;

/** What an import has added, or would add. */
export interface ImportReport {
  format: string;
  preview: boolean;
  added: Record<"tasks" | "comments" | "labels" | "parents" | "blockers", number> &
    Partial<Record<"files" | "agents" | "memoryFiles", number>>;
  /** What an earlier import had brought already. */
  known: Record<"tasks" | "comments", number>;
  /** Each status of the source, and what its new tasks become. */
  statuses: { name: string | null; status: ImportedTask["status"]; count: number }[];
  /** The first new tasks. */
  sample: (Pick<ImportedTask, "title" | "status"> & {
    key: string | null;
    author: string | null;
    createdAt: string | null;
    labels: string[];
  })[];
  /** What did not fit. `where` has the first thousand of each kind. */
  notes: { what: string; count: number; where: string[] }[];
}

export interface Progress {
  step: "reading" | "tasks" | "links";
  done: number;
  /** Null while it is not known. */
  total: number | null;
}

export function emptyReport(format: string, preview: boolean): ImportReport {
  return {
    format,
    preview,
    added: { tasks: 0, comments: 0, labels: 0, parents: 0, blockers: 0 },
    known: { tasks: 0, comments: 0 },
    statuses: [],
    sample: [],
    notes: [],
  };
}

export function addNote({ notes }: ImportReport, { what, where }: Note): void {
  let kind = notes.find((each) => each.what === what);
  if (!kind) {
    kind = { what, count: 0, where: [] };
    notes.push(kind);
  }
  if (++kind.count <= LISTED_OF_A_KIND) kind.where.push(where.slice(0, 500).toWellFormed());
}

/** How a message names a task of the file. */
export function nameOf({ key, title }: Pick<ImportedTask, "key" | "title">): string {
  return key ?? quoted(title);
}
