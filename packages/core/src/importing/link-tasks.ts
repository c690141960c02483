import { gainSubtask, isOpen, MAX_LEVELS } from "../board/index.ts";
import type { Draft, Task } from "../kernel/index.ts";
import type { Plan, Planned } from "./check-records.ts";
import { announceEvents, recordEvent } from "./insert-rows.ts";
import type { Job } from "./job.ts";
import { addNote } from "./report.ts";
import { type LinkOutcome, linkFault, TaskGraph, type TaskNode } from "./task-graph.ts";

const LINKS_AT_ONCE = 40;
const SLICE_MS = 10;
const PAGE = 500;

/** `task` is the sub-task, or the one that is blocked. */
interface Edge {
  kind: "parents" | "blockers";
  task: string;
  other: string;
  names: [task: string, other: string];
}

/** Adds the parents and blockers, once all the tasks are there. */
export async function linkTasks(job: Job, plan: Plan): Promise<void> {
  if (plan.links.length === 0) return;
  const { report, caller, project } = job;
  let seen = await caller.core.feeds.head(project.id);
  const { graph, stored } = await readGraph(job);
  for (const { key, taskId, open } of report.preview ? plan.tasks : []) {
    const untouched = { edited: false, stopped: false, standing: false };
    if (!taskId) graph.set({ id: key, parentId: null, blockerIds: [], open, ...untouched });
    await job.giveWay();
  }

  const edges = await edgesOf(job, plan, stored);
  for (let done = 0; done < edges.length; ) {
    await job.giveWay();
    const batch = edges.slice(done, done + LINKS_AT_ONCE);
    const result = report.preview
      ? { outcomes: tryLinks(graph, batch), seen }
      : await job.write(async (draft) => {
          await catchUp(draft, graph, batch, seen);
          const outcomes = tryLinks(graph, batch);
          await storeLinks(
            draft,
            batch.filter((_, index) => outcomes[index] === "added"),
          );
          return { outcomes, seen: draft.sequence.events };
        });
    seen = result.seen;
    for (const outcome of result.outcomes) {
      const { kind, names } = edges[done++] as Edge;
      const what = linkFault(outcome);
      const where = names.join(kind === "parents" ? ", a sub-task of " : ", blocked by ");
      if (what) addNote(report, { what, where });
      else if (outcome === "added") report.added[kind]++;
    }
    job.tell("links", done, edges.length);
  }
}

const linkColumns = {
  id: true,
  number: true,
  parentId: true,
  blockerIds: true,
  status: true,
  version: true,
  kind: true,
  hold: true,
  handBackById: true,
  idempotencyKey: true,
} as const;

function nodeOf(task: Pick<Task, keyof typeof linkColumns>): TaskNode {
  return {
    id: task.id,
    parentId: task.parentId,
    blockerIds: task.blockerIds,
    open: isOpen(task),
    edited: task.version > 1,
    stopped: task.hold !== null || task.handBackById !== null,
    standing: task.kind === "STANDING",
  };
}

/** `stored` has the ids of the project's tasks by their keys, for links to what an earlier import brought. */
async function readGraph(job: Job): Promise<{ graph: TaskGraph; stored: Map<string, string> }> {
  const [graph, stored] = [new TaskGraph(), new Map<string, string>()];
  const { prisma } = job.caller.core.db;
  const projectId = job.project.id;
  for (let after: number | undefined = 0; after !== undefined; await job.giveWay()) {
    const page: Pick<Task, keyof typeof linkColumns>[] = await prisma.task.findMany({
      where: { projectId, number: { gt: after } },
      select: linkColumns,
      orderBy: { number: "asc" },
      take: PAGE,
    });
    for (const task of page) {
      graph.set(nodeOf(task));
      if (task.idempotencyKey) stored.set(task.idempotencyKey, task.id);
    }
    after = page.at(-1)?.number;
  }
  return { graph, stored };
}

/** Each link once. Parents come first and from the top down, so that a branch that is too deep loses its end. */
async function edgesOf(job: Job, { links, named }: Plan, stored: Map<string, string>): Promise<Edge[]> {
  const idOf = ({ taskId, key }: Planned): string => taskId ?? key;
  const edges = new Map<string, Edge>();
  const parentOf = new Map<string, string>();
  for (const { kind, from, to, name: given } of links) {
    const target = named.get(to);
    const id = target ? idOf(target) : (stored.get(to) ?? to);
    const name = target?.name ?? given;
    const edge: Edge =
      kind === "blocks"
        ? { kind: "blockers", task: id, other: idOf(from), names: [name, from.name] }
        : {
            kind: kind === "parent" ? "parents" : "blockers",
            task: idOf(from),
            other: id,
            names: [from.name, name],
          };
    edges.set(`${edge.kind} ${edge.task} ${edge.other}`, edge);
    if (kind === "parent") parentOf.set(edge.task, edge.other);
    await job.giveWay();
  }
  const deepest = 4 * MAX_LEVELS;
  const byDepth: Edge[][] = Array.from({ length: deepest + 2 }, () => []);
  for (const edge of edges.values()) {
    let depth = 0;
    for (let above = parentOf.get(edge.other); above && depth < deepest; above = parentOf.get(above)) depth++;
    byDepth[edge.kind === "parents" ? depth : deepest + 1]?.push(edge);
    await job.giveWay();
  }
  return byDepth.flat();
}

/** It stops early where the search for circles takes long. */
function tryLinks(graph: TaskGraph, batch: Edge[]): LinkOutcome[] {
  const outcomes: LinkOutcome[] = [];
  const end = performance.now() + SLICE_MS;
  for (const { kind, task, other } of batch) {
    outcomes.push(kind === "parents" ? graph.addParent(task, other) : graph.addBlocker(task, other));
    if (performance.now() > end) break;
  }
  return outcomes;
}

/** Takes in what others have changed meanwhile. Reading the batch's own tasks also undoes an attempt that was overtaken. */
async function catchUp(draft: Draft, graph: TaskGraph, batch: Edge[], seen: number): Promise<void> {
  const events =
    draft.sequence.events > seen
      ? await draft.find("Event", { projectId: draft.project.id, seq: { gt: seen } })
      : [];
  const ids = [...events.map(({ taskId }) => taskId), ...batch.flatMap(({ task, other }) => [task, other])];
  const tasks = await draft.rows("Task", [...new Set(ids)]);
  for (const id of ids) graph.delete(id);
  for (const task of tasks) graph.set(nodeOf(task));
}

/** The links belong to the tasks as they arrive, so no thread records them and no version moves. */
async function storeLinks(draft: Draft, edges: Edge[]): Promise<void> {
  for (const edge of edges) {
    const [task, other] = [await draft.task(edge.task), await draft.task(edge.other)];
    if (edge.kind === "parents") {
      draft.update("Task", task, { parentId: other.id });
      gainSubtask(draft, other, task);
    } else {
      const blockers = await draft.rows("Task", [...task.blockerIds, other.id]);
      const blockerIds = blockers.map(({ id }) => id);
      draft.update("Task", task, { blockerIds, openBlockers: blockers.filter(isOpen).length });
    }
  }
  for (const id of new Set(edges.map(({ task }) => task))) recordEvent(draft, "CHANGED", id, null);
  if (edges.length > 0) announceEvents(draft);
}
