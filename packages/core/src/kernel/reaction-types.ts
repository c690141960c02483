import type { Caller } from "./access/viewer.ts";
import type { Core } from "./core.ts";
import type { Directory } from "./directory/directory.ts";
import type { Draft } from "./draft/draft.ts";
import type { TaskEvent } from "./live/event-feeds.ts";
import type {
  Actor,
  BudgetLevel,
  Entry,
  InboxKind,
  Replay,
  Row,
  Run,
  RunKind,
  TableWithId,
  Task,
  TaskStatus,
  Where,
} from "./store/rows.ts";

/** What a lower layer announces inside a write, and what it says about each. A reaction may refuse the write. */
export interface Happenings {
  /** A caller is about to finish or cancel the task, or an agent to merge its branch. */
  taskClosing: [task: Task];
  /** The change is on the thread, and nothing else has followed from it yet. */
  statusChanged: [task: Task, before: TaskStatus];
  /** The task has become DONE, and all that follows on the board is done. */
  taskFinished: [task: Task];
  /** A task was cancelled together with its open sub-tasks. */
  tasksCancelled: [tasks: Task[]];
  /** A person has taken the task from its assignee. */
  taskTaken: [task: Task];
  /** Somebody who owns a runner no longer vouches for the task. */
  vouchLost: [task: Task];
  /** Its assignee has agreed to a hand-back. */
  taskWoundDown: [task: Task];
  /** The task is about to name another of the project's repositories. */
  repositoryChanging: [task: Task];
  /** A new comment has line comments, which do not yet know their head or their code. */
  linesCommented: [comment: Entry];
  /** What belongs to the comment goes with it. A reaction adds such words to `texts`, whose copies are then erased. */
  commentDeleting: [task: Task, comment: Entry, texts: string[]];
  /** It has its outcome. One that is stopped has none, and is not announced. */
  replayEnded: [replay: Replay];
  /** The handler and its steps are done, with these events. A reaction may still change tasks. */
  handled: [events: TaskEvent[]];
  /** Everything else is done. A reaction may still add rows, but no event. */
  drafted: [events: TaskEvent[]];
}

/** The writes that can be stored to follow another, and what each is told. Stored ones must stay readable. */
export interface FollowUps {
  matchOriginHold: { originId: string };
  chargeOrigins: { originIds: string[]; tokens: number; holdExpected: boolean };
  recordProgress: { runId: string };
  suspendRuns: Record<string, never>;
  eraseTask: { taskId: string };
  eraseProject: { projectId: string };
  movePointers: { moves: { from: string; to: string | null }[] };
  passOnItems: { personId: string };
  offerUnclaimed: { agentId: string };
  tellOfAgentsCost: { agentId: string; was: BudgetLevel };
  tellOfUnpriced: { agentId: string; model: string | null };
}

export type ReactionsTo<Names extends { [Name in keyof Names]: unknown[] }> = {
  [Name in keyof Names]: ((draft: Draft, ...about: Names[Name]) => unknown)[];
};

/** An inbox item before it is given to anybody. Its subject is its task unless another is given. */
export type NewInboxItem = {
  kind: InboxKind;
  text: string;
  entry?: Entry | undefined;
  proposalId?: string;
  /** The `lessonNumber` of the first review that a LESSON item gathers. */
  lesson?: number;
  agent?: Actor;
  run?: Run | undefined;
} & ({ task: Task; subjectId?: string } | { task?: undefined; subjectId: string });

/** How higher features attach to lower layers, which cannot import them. `reactions.ts` fills this in. */
export interface Reactions {
  inWrite: ReactionsTo<Happenings>;
  /** Inside the write too, where nothing can be awaited. */
  inboxItemAdded: ((draft: Draft, people: Actor[], item: NewInboxItem) => undefined)[];
  /** A person's comment mentions an agent. The first that answers takes the place of the ordinary wake. */
  agentMentioned: ((
    draft: Draft,
    task: Task,
    agent: Actor,
    comment: Entry,
  ) => Promise<MentionTaken | null>)[];
  /** After a comment's deletion, outside any write. Each erases its feature's copies, and may be called again. */
  commentErased: ((erasure: Erasure) => Promise<void>)[];
  followUps: { [Kind in keyof FollowUps]: (draft: Draft, data: FollowUps[Kind]) => Promise<void> };
  /** After an operation has changed the directory. The sweep must find whatever one of these misses. */
  directoryChanged: ((core: Core) => Promise<void>)[];
  /** What a DELETED event shows in its task's place. */
  deletedTask(directory: Directory, task: Pick<Task, "id" | "projectId" | "number">): Task;
  /** What a starting run is told. */
  briefings: Record<
    RunKind,
    (core: Core, directory: Directory, run: Run, task: Task | null) => Promise<string>
  >;
  /** What higher features add to the briefing of a run at work. Null is nothing. */
  briefingParts: ((core: Core, directory: Directory, run: Run, task: Task) => Promise<string | null>)[];
  /** What a run sends to an operation passes through this first. */
  runInput(caller: Caller, run: Run, input: unknown): Promise<unknown>;
  /** Each gives values that must not appear in what a run reports. */
  runSecrets: ((core: Core, directory: Directory, run: Run) => Promise<string[]>)[];
}

export interface Erasure {
  core: Core;
  task: Task;
  /** The task's. */
  key: string;
  /** It is a notice by now. */
  comment: Entry;
  /** All that it has ever said. */
  texts: string[];
  /** Takes out of a text, or of each string in a value, what it has from the comment, however that was quoted, escaped or cut. */
  erase<Value>(value: Value): Value;
  /** Erases it from every string in these columns, or stores what `change` makes of their values. */
  rewrite<T extends TableWithId>(
    table: T,
    where: Where<T>,
    columns: (keyof Row<T> & string)[],
    change?: (value: unknown) => unknown,
  ): Promise<void>;
}

export interface MentionTaken {
  /** Why the agent will not run for now, or null if it will. */
  unheard: string | null;
}
