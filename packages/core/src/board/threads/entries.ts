import { type Draft, type Entry, newId, type Task } from "../../kernel/index.ts";
import { noteEntry } from "../consent/vouchers.ts";
import { endRest } from "../tasks/resting.ts";

const eventTypes = { COMMENT: "COMMENTED", CHANGE: "CHANGED", NOTICE: "NOTICE" } as const;

/** Puts an entry on the thread, by the draft's actor unless `fields` says otherwise. It wakes nobody. */
export function addEntry(draft: Draft, task: Task, fields: Pick<Entry, "kind"> & Partial<Entry>): Entry {
  const entry = draft.insert("Entry", {
    ...blankEntry(),
    id: newId(),
    projectId: task.projectId,
    taskId: task.id,
    seq: draft.sequence.events + 1,
    authorId: draft.actor?.id ?? null,
    runId: draft.viewer?.run?.id ?? null,
    createdAt: draft.now,
    ...fields,
  });
  // Otherwise the next heartbeat would wake the assignee for a stranger's words.
  if (entry.source !== "STRANGER") endRest(draft, task);
  noteEntry(draft, task, entry);
  draft.emit(eventTypes[entry.kind], task, { entry });
  return entry;
}

/** What a new entry holds where nothing else is given. */
export function blankEntry(): Omit<Entry, "id" | "projectId" | "taskId" | "seq" | "kind" | "createdAt"> {
  return {
    authorId: null,
    runId: null,
    body: "",
    replyToId: null,
    mentions: [],
    woke: [],
    options: [],
    field: null,
    before: null,
    after: null,
    source: null,
    forge: null,
    importedAuthor: null,
    attachments: null,
    lines: null,
    idempotencyKey: null,
    editedAt: null,
    editedSeq: null,
  };
}

/** The server's own words on the thread. */
export function postNotice(draft: Draft, task: Task, text: string): Entry {
  return addEntry(draft, task, { kind: "NOTICE", body: text, authorId: null, runId: null });
}
