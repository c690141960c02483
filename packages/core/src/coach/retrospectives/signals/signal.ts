import type { Limits, Project, Signal } from "../../../kernel/index.ts";
import type { ComparedTasks } from "./compared-tasks.ts";

/** What a retrospective looks at. Seven days unless the project says otherwise. Both ends are included. */
export interface Week {
  project: Project;
  limits: Limits;
  from: Date;
  to: Date;
  /** Ends a figure: "since Monday 7 January". */
  since: string;
  compared: ComparedTasks;
}

/** A signal as it was counted, before it is compared with earlier ones. */
export type Counted = Pick<Signal, "kind" | "taskId" | "taskIds" | "value" | "figure"> & { paths?: string[] };

export function counting(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
