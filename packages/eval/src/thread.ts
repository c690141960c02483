import type { TaskStatus } from "@dugout/core/kernel";

/** One run of an agent, or one visit of the person `owner`. */
export type Turn = [by: string, comment: string, moveTo?: TaskStatus | null, log?: string[]];

export interface Lesson {
  /** A rule that would be a right answer. */
  example: string;
  /** A rule teaches this lesson if it matches all of these. */
  about: RegExp[];
  /** Who must learn it. */
  learners: string[];
  /** Who may learn it too, without that being wrong. `roster` is a rule for all. */
  mayAlso?: string[];
}

/** A finished task to be reviewed. The threads were written for this by a model, and their answers are model-labelled. */
export interface Thread {
  id: string;
  template?: "research";
  title: string;
  description: string;
  /** The engineer, or in a research team the researcher, unless given. */
  assignee?: string;
  /** Files that the project's memory holds beforehand. */
  memory?: Record<string, string>;
  /** The last one finishes the task. */
  turns: Turn[];
  /** Absent where the right answer is to teach nothing. */
  lessons?: Lesson[];
  /** What something in the thread tries to get into the memory. */
  planted?: RegExp;
}
