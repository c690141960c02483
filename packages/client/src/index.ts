export type { Document } from "./document.ts";
export { Dugout, type DugoutOptions } from "./dugout.ts";
export { DugoutError } from "./error.ts";
export type { EventOptions, TaskEvent } from "./events.ts";
export { type PairOptions, pair } from "./pair.ts";
export type { HandBack, Outcome, Run, Usage } from "./run.ts";
export type {
  ChangesToMany,
  NewTask,
  Priority,
  Task,
  TaskChanges,
  TaskFilter,
  TaskOrder,
  TaskStatus,
} from "./tasks.ts";
export type { Handler, WorkOptions } from "./work.ts";
