import type * as Schema from "./generated/plain-types.ts";

export type { Priority, TaskFilter, TaskOrder, TaskStatus } from "./generated/plain-types.ts";

/** What the SDK reads of every task, besides its people and labels. */
export const TASK_FIELDS = "id key version title description rules summary status priority dueOn";

type Words<Text> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text;

export interface Task extends Pick<Schema.Task, Words<typeof TASK_FIELDS>> {
  assignee: { handle: string };
  /** The person who does it in the assignee's place. */
  takenBy: { handle: string } | null;
  labels: { name: string }[];
}

/** GraphQL lets every optional field be null, but these cannot be cleared. */
type WithoutNull<Input, Name extends keyof Input> = Omit<Input, Name> & {
  [N in Name]?: NonNullable<Input[N]>;
};

export interface NewTask
  extends WithoutNull<
    Omit<Schema.CreateTaskInput, "project" | "idempotencyKey">,
    "status" | "priority" | "blockedBy"
  > {
  /** The run's own project unless given. */
  project?: string;
}

/** An absent field stays, and null clears. */
export interface TaskChanges
  extends WithoutNull<
    Omit<Schema.UpdateTaskInput, "task">,
    "title" | "status" | "priority" | "blockedBy" | "version"
  > {
  /** The run's own task unless given. */
  task?: string;
}

/** The same change to up to 200 tasks of one project. */
export type ChangesToMany = WithoutNull<Schema.UpdateTasksInput, "status" | "priority">;
