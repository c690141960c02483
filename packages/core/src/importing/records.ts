import type { Entry, Label, Task } from "../kernel/index.ts";
import type { Job } from "./job.ts";

// What every reader makes of its format, and all that the writer knows. Records wait on the disk between the
// check and the writing, so they are plain JSON. A time is an ISO 8601 instant.

export type ImportRecord = { task: ImportedTask } | LooseEntry | { note: Note };

export type Records = AsyncIterable<ImportRecord> | Iterable<ImportRecord>;

/** Columns of a row, for a source that knows Dugout's own. They are laid over what the writer makes, unchecked. */
export type Columns<Row> = {
  [Name in keyof Row]?: Row[Name] extends Date | null ? string | Extract<Row[Name], null> : Row[Name];
};

export interface ImportedTask {
  /** The same in every export of this task, and for no other task of any source: `jira LIB-2`. */
  id: string;
  /** For a message: `row 12 of jira.csv`. */
  place: string;
  /** The product that it comes from. */
  source: string;
  /** What people called it there. */
  key?: string | null;
  /** It keeps this number if the project has not passed it. */
  number?: number | null;
  url?: string | null;
  title: string;
  description?: string;
  priority?: Task["priority"];
  dueOn?: string | null;
  /** Open work lands in the backlog. */
  status: "BACKLOG" | "DONE" | "CANCELLED";
  /** The status in the source's own words. */
  statusName?: string | null;
  /** Names, which stand for nobody here. */
  author?: string | null;
  assignee?: string | null;
  labels?: { name: string; colour?: Label["colour"] }[];
  createdAt?: string | null;
  updatedAt?: string | null;
  closedAt?: string | null;
  /** Other ids by which links may name it. */
  aliases?: string[];
  parent?: Link | null;
  blockedBy?: Link[];
  blocks?: Link[];
  columns?: Columns<Task>;
  /** In the thread's order. Those that come as records of their own follow, oldest first. */
  entries?: ImportedEntry[];
  /** How many comments the source says that it has, so that those which the export cut off are listed. */
  commentCount?: number | null;
}

export interface Link {
  /** A task's `id` or one of its `aliases`. */
  id: string;
  /** For a message, should it lead nowhere. */
  name: string;
}

export interface ImportedEntry {
  /** The same in every export. Entries of a task that share one are told apart by their order. */
  id: string;
  author?: string | null;
  body: string;
  createdAt?: string | null;
  columns?: Columns<Entry>;
}

/** An entry that comes apart from its task. */
interface LooseEntry {
  entry: ImportedEntry;
  /** The task's `id`. */
  on: string;
  /** The source's own id for it, by which one that overlapping pages or files repeat is taken once. */
  sourceId: string | number | null;
}

/** Something of the file that the import leaves out or changes. */
export interface Note {
  /** The same for all notes of a kind, which are listed together. A full sentence. */
  what: string;
  /** The task's key or place, and the particulars. */
  where: string;
}

/** Files as a reader has understood them. */
export interface Source {
  /** As the preview names it: `Jira CSV`. */
  format: string;
  records: Records;
  /** Adds what the tasks refer to, once all the records have been checked. */
  beforeTasks?(job: Job): Promise<void>;
}

/** It can be read any number of times. */
export interface UploadedFile {
  name: string;
  size: number;
  bytes(start?: number, end?: number): AsyncIterable<Buffer>;
}
