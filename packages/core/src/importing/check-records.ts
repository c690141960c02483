import { deletedImports, importKey, labelKey } from "../board/index.ts";
import { type Label, refuse, type ScratchFile } from "../kernel/index.ts";
import { Counts } from "./counts.ts";
import { fitEntry, fitTask } from "./fit-task.ts";
import type { Job } from "./job.ts";
import type { ImportedTask, Link, Note, Records } from "./records.ts";
import { addNote, nameOf } from "./report.ts";
import { tasksWithKeys } from "./sql.ts";

/** A larger one is some other kind of id. */
const MAX_NUMBER = 10_000_000;
const LOOKED_UP_AT_ONCE = 500;
const NAME_LENGTH = 200;

export interface WantedLabel {
  name: string;
  colour: Label["colour"] | undefined;
}

/** The little of a task that stays in memory. Its texts wait in the spool. */
export interface Planned {
  /** The task's `idempotencyKey`. */
  key: string;
  name: string;
  /** Where its record lies in the spool. Null where the files have only comments for it. */
  record: [start: number, length: number] | null;
  /** For each entry that came by itself: its time, and its start and length in the spool. */
  loose: number[];
  number: number | null;
  time: number;
  open: boolean;
  labels: WantedLabel[];
  /** Comments that the source has counted and the record does not hold. */
  awaited: number;
  /** The id of its task here, once there is one. */
  taskId: string | null;
}

export interface PlannedLink {
  kind: "parent" | "blockedBy" | "blocks";
  from: Planned;
  /** The `importKey` of the id that it leads to, and that task's name for a message. */
  to: string;
  name: string;
}

export interface Plan {
  /** In the order of writing. */
  tasks: Planned[];
  /** By the `importKey` of its id and of each alias, which is short however long those are. */
  named: Map<string, Planned>;
  links: PlannedLink[];
}

/** Reads all the records into the spool. Whatever is wrong with a file shows here, before anything is written. */
export async function checkRecords(job: Job, records: Records, spool: ScratchFile): Promise<Plan> {
  const planner = new Planner(job, spool);
  const sourceIds = new Set<string | number | null>();
  for await (const record of records) {
    if ("note" in record) planner.note(record.note);
    else if ("task" in record) await planner.addTask(record.task);
    else if (record.sourceId === null || !sourceIds.has(record.sourceId)) {
      sourceIds.add(record.sourceId);
      const planned = planner.planned(record.on);
      const entry = fitEntry(record.entry, planned.name, planner.note);
      planned.loose.push(timeOf(entry), ...(await planner.keep(entry, 1)));
    }
    await job.giveWay();
  }
  await spool.flush();
  const { plan } = planner;
  const deleted = await findStored(job, plan.tasks);
  for (const { name } of deleted)
    planner.note({ what: "Tasks that have been deleted here are left out.", where: name });
  return {
    named: plan.named,
    tasks: inOrder(plan.tasks.filter((task) => !deleted.has(task) && isWritable(job, task))),
    links: plan.links.filter(({ from }) => !deleted.has(from)),
  };
}

class Planner {
  readonly plan: Plan = { tasks: [], named: new Map(), links: [] };
  readonly note = (note: Note): void => addNote(this.job.report, note);
  private readonly labels = new Map<string, WantedLabel>();
  private readonly counts = new Counts();

  constructor(
    private readonly job: Job,
    private readonly spool: ScratchFile,
  ) {}

  planned(id: string): Planned {
    const { tasks, named } = this.plan;
    const key = importKey(id);
    const known = named.get(key);
    if (known) return known;
    this.counts.add("tasks", 1);
    const planned: Planned = {
      key,
      name: id.slice(id.indexOf(" ") + 1),
      record: null,
      loose: [],
      number: null,
      time: 0,
      open: true,
      labels: [],
      awaited: 0,
      taskId: null,
    };
    tasks.push(planned);
    named.set(key, planned);
    return planned;
  }

  async addTask(given: ImportedTask): Promise<void> {
    const { parent, blockedBy = [], blocks = [], aliases = [], ...task } = fitTask(given, this.note);
    const from = this.planned(task.id);
    if (from.record) return this.repeated(from.record, task);
    const entries = task.entries?.length ?? 0;
    const status = task.columns?.status ?? task.status;
    Object.assign(from, {
      name: nameOf(task),
      record: await this.keep(task, entries),
      number: task.number && task.number > 0 && task.number <= MAX_NUMBER ? task.number : null,
      time: timeOf(task),
      open: status !== "DONE" && status !== "CANCELLED",
      labels: (task.labels ?? []).map(({ name, colour }) => this.label({ name, colour })),
      awaited: (task.commentCount ?? 0) - entries,
    } satisfies Partial<Planned>);
    if (from.time > this.job.caller.core.clock.now().getTime()) {
      const what = "Tasks that seem to have been made in the future get the time of the import.";
      this.note({ what, where: `${from.name}: ${task.createdAt}` });
    }
    const { named, links, tasks } = this.plan;
    for (const alias of aliases.map(importKey)) if (!named.has(alias)) named.set(alias, from);
    const link = (kind: PlannedLink["kind"], { id, name }: Link): void => {
      this.counts.add("links", 1);
      // A copy, since a slice would keep the whole text in memory.
      const short = name.length > NAME_LENGTH ? structuredClone(name.slice(0, NAME_LENGTH)) : name;
      links.push({ kind, from, to: importKey(id), name: short });
    };
    if (parent) link("parent", parent);
    for (const to of blockedBy) link("blockedBy", to);
    for (const to of blocks) link("blocks", to);
    this.job.tell("reading", tasks.length, null);
  }

  async keep(record: object, entries: number): Promise<[start: number, length: number]> {
    this.counts.add("comments", entries);
    const [start, bytes] = [this.spool.size, Buffer.from(JSON.stringify(record))];
    await this.spool.append(bytes);
    return [start, bytes.length];
  }

  /** Pages of an export overlap when somebody files a task meanwhile. Two tasks under one key are a mistake. */
  private async repeated(record: [number, number], task: ImportedTask): Promise<void> {
    await this.spool.flush();
    const first: ImportedTask = JSON.parse(this.spool.read(...record).toString());
    if (first.title !== task.title) {
      const places = `in ${first.place} and in ${task.place}`;
      refuse(
        "BAD_INPUT",
        `Two different tasks are called ${nameOf(task)}, ${places}. Give each its own key.`,
      );
    }
    this.note({
      what: "Tasks that the files repeat are taken once.",
      where: `${nameOf(task)}, ${task.place}`,
    });
  }

  private label(label: WantedLabel): WantedLabel {
    const key = labelKey(label.name);
    if (!this.labels.has(key)) this.labels.set(key, label);
    return this.labels.get(key) as WantedLabel;
  }
}

function timeOf({ createdAt }: { createdAt?: string | null }): number {
  return createdAt ? Date.parse(createdAt) : 0;
}

/** Gives each task that is here its id. Returns those that were here, and have been deleted. */
async function findStored(job: Job, tasks: Planned[]): Promise<Set<Planned>> {
  const deleted = new Set<Planned>();
  for (let from = 0; from < tasks.length; from += LOOKED_UP_AT_ONCE) {
    const some = tasks.slice(from, from + LOOKED_UP_AT_ONCE);
    const ids = await storedTaskIds(job, some);
    for (const task of some) task.taskId = ids.get(task.key) ?? null;
    const absent = some.filter(({ taskId }) => !taskId);
    const gone = await deletedImports(
      job.caller.core,
      job.project.id,
      absent.map(({ key }) => key),
    );
    for (const task of absent) if (gone.has(task.key)) deleted.add(task);
    await job.giveWay();
  }
  return deleted;
}

export async function storedTaskIds(
  { caller, project }: Job,
  tasks: Planned[],
): Promise<Map<string, string>> {
  const keys = tasks.map(({ key }) => key);
  const rows = await caller.core.db.query(tasksWithKeys({ projectId: project.id, keys }));
  return new Map(rows.map(({ key, id }) => [key, id]));
}

function isWritable({ report }: Job, { name, record, taskId, loose, awaited }: Planned): boolean {
  const comments = (count: number): string => `${name}: ${count} ${count === 1 ? "comment" : "comments"}`;
  const missing = awaited - loose.length / 3;
  if (missing > 0)
    addNote(report, {
      what: "Comments that the export does not hold are missing.",
      where: comments(missing),
    });
  if (record || taskId) return true;
  const what = "Comments on what is not imported, such as a pull request, are left out.";
  addNote(report, { what, where: comments(loose.length / 3) });
  return false;
}

/** By their old numbers, which they can then keep. Where two share one, as in an export of several projects, by age. */
function inOrder(tasks: Planned[]): Planned[] {
  const whole = tasks.filter(({ record }) => record);
  const numbers = new Set(whole.map(({ number }) => number));
  if (numbers.size === whole.length && !numbers.has(null))
    return tasks.sort((a, b) => (a.number ?? 0) - (b.number ?? 0));
  for (const task of tasks) task.number = null;
  return whole.every(({ time }) => time !== 0) ? tasks.sort((a, b) => a.time - b.time) : tasks;
}
