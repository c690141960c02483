import type { Viewer } from "../access/viewer.ts";
import type { Core } from "../core.ts";
import type { Directory } from "../directory/directory.ts";
import { notFound } from "../errors.ts";
import type { TaskEvent } from "../live/event-feeds.ts";
import type { Topic } from "../live/signals.ts";
import type { FollowUps, Happenings, ReactionsTo } from "../reaction-types.ts";
import {
  type Actor,
  type Entry,
  newId,
  type Project,
  type Run,
  type Sequence,
  type Task,
  type TaskEventType,
} from "../store/rows.ts";
import { DraftRows } from "./draft-rows.ts";
import type { Snapshot } from "./snapshot.ts";
import { Steps } from "./steps.ts";
import type { Transaction } from "./transaction.ts";

/**
 * One attempt at a write to a project. A handler reads, decides and records its effects here, and `write` applies
 * them whole. The handler may run again, so it must change nothing by itself.
 *
 * What it reads through the draft shows its own changes; `core.db` shows the state before.
 */
export class Draft extends DraftRows {
  readonly now: Date;
  readonly sequence: Sequence;
  readonly outbox = new Outbox();
  readonly steps = new Steps();

  constructor(
    readonly core: Core,
    readonly directory: Directory,
    readonly project: Project,
    /** Null where the server itself acts. */
    readonly viewer: Viewer | null,
    private readonly before: Snapshot,
    /** The same for drafts of several projects that are applied together. */
    readonly transaction: Transaction,
  ) {
    super(core.db, before, transaction.foresight);
    this.now = core.clock.now();
    this.sequence = { ...before.sequence };
  }

  get actor(): Actor | null {
    return this.viewer?.actor ?? null;
  }

  /** It may have been deleted since its id was read. */
  async task(id: string): Promise<Task> {
    return (await this.row("Task", id)) ?? notFound("task", id);
  }

  async run(id: string): Promise<Run> {
    return (await this.row("Run", id)) ?? notFound("run", id);
  }

  emit(type: TaskEventType, task: Task, about: { entry?: Entry; run?: Run } = {}): void {
    const { entry = null, run = null } = about;
    const seq = ++this.sequence.events;
    const ids = {
      projectId: this.project.id,
      taskId: task.id,
      entryId: entry?.id ?? null,
      runId: run?.id ?? null,
    };
    this.insert("Event", { seq, type, ...ids, taskNumber: type === "DELETED" ? task.number : null });
    this.outbox.events.push({ seq, type, task, entry, run });
  }

  /** Published once the write is committed. */
  signal(topic: Topic, ...ids: string[]): void {
    this.outbox.signal(topic, ids);
  }

  /** Lets the higher features react, in the order of `reactions.ts`. */
  async react<Name extends keyof Happenings>(name: Name, ...about: Happenings[Name]): Promise<void> {
    const reactions: ReactionsTo<Happenings>[Name] = this.core.reactions.inWrite[name];
    for (const reaction of reactions) await reaction(this, ...about);
  }

  /**
   * Stores, with its cause, a write that must follow this one. It is tried before the caller is answered, and
   * otherwise by the sweep, and applies exactly once.
   */
  followUp<Kind extends keyof FollowUps>(projectId: string, kind: Kind, data: FollowUps[Kind]): void {
    this.insert("FollowUp", { id: newId(), projectId, kind, data, createdAt: this.now });
  }

  /** Moves what this node knows on to the state that this draft leaves. */
  keep(): void {
    this.before.sequence = this.sequence;
    this.keepRows();
    this.transaction.keepStates();
  }
}

/** The draft of a write that somebody asked for. */
export type CallerDraft = Draft & { viewer: Viewer };

/** What subscribers and workers are told once the write is committed. */
class Outbox {
  readonly events: TaskEvent[] = [];
  readonly signals = new Map<Topic, Set<string>>();

  signal(topic: Topic, ids: string[]): void {
    const known = this.signals.get(topic) ?? new Set();
    for (const id of ids) known.add(id);
    this.signals.set(topic, known);
  }
}
