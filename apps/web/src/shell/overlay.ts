import { createStore } from "../api/store.ts";
import type { Status } from "../tasks/status.tsx";
import type { TaskRow } from "../tasks/task-row.ts";

export interface NewTaskPlace {
  project: string;
  status?: Status;
  parent?: { id: string; key: string };
}

/** The dialogs that can be opened from any page. */
export const overlay = createStore<
  | { kind: "palette" }
  | { kind: "shortcuts" }
  | { kind: "cancel-task"; task: TaskRow }
  | ({ kind: "new-task" } & NewTaskPlace)
  | undefined
>(undefined);
