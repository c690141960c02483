export type { DugoutOptions } from "./connect.ts";
export type { Fetch } from "./connection.ts";
export type { Document } from "./document.ts";
export { Dugout } from "./dugout.ts";
export { DugoutError } from "./error.ts";
export type { EventOptions, TaskEvent } from "./events.ts";
export { type PairOptions, pair } from "./pair.ts";
export type { HandBack, Outcome, Run, RunnerRun, Usage } from "./run.ts";
export {
  type ConnectedRunner,
  type Machine,
  type Program,
  Runner,
  type RunnerOptions,
} from "./runner.ts";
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
