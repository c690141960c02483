import { blankTask } from "../../../board/index.ts";
import {
  type Core,
  type Directory,
  type ForkedCore,
  forkCore,
  idsOf,
  perNode,
  type Run,
  refuse,
  type Views,
  wholeTable,
} from "../../../kernel/index.ts";
import {
  attachmentsThen,
  type Cut,
  chunksThen,
  entriesThen,
  heldFiles,
  ownFunctions,
  tasksThen,
} from "./sql.ts";

/** A point in a project's history: just after the event `seq`. */
export interface Moment {
  projectId: string;
  seq: number;
  time: Date;
}

type Counts = { id: string; events: number; tasks: number };

const functionsOf = perNode((): { names?: string[] } => ({}));

/** The projects that a run can see. */
export function reachOf(directory: Directory, { projectId }: Pick<Run, "projectId">): string[] {
  return projectId === directory.hq.id ? idsOf(directory.rows.projects) : [projectId];
}

/** A fork that has the tasks, threads and attachments of a moment, and whatever views `more` adds. */
export async function boardThen(
  core: Core,
  directory: Directory,
  moment: Moment,
  more: (cut: Cut, forked: () => ForkedCore) => Partial<Views> = () => ({}),
): Promise<ForkedCore> {
  const counts = await Promise.all(reachOf(directory, moment).map((id) => countsAt(core, id, moment)));
  const byProject = (name: "events" | "tasks"): string =>
    JSON.stringify(Object.fromEntries(counts.map((each) => [each.id, each[name]])));
  const cut = { events: byProject("events"), tasks: byProject("tasks"), time: moment.time };
  const held = async (): Promise<{ held: string[] }> => ({ held: idsOf(await forked.db.query(heldFiles())) });
  const added = more(cut, () => forked);
  const views: Views = {
    tables: {
      Project: () => wholeTable("Project"),
      Actor: () => wholeTable("Actor"),
      Task: () => tasksThen({ ...cut, blank: JSON.stringify(blankTask()) }),
      Entry: () => entriesThen(cut),
      Attachment: async () => attachmentsThen(await held()),
      AttachmentChunk: async () => chunksThen(await held()),
      ...added.tables,
    },
    functions: { ...(await refusedFunctions(core)), ...added.functions },
  };
  const forked = forkCore(core, views, directory);
  forked.fork.put("Sequence", ...counts.map((each) => ({ ...each, writes: 0, trail: null })));
  return forked;
}

async function countsAt({ db: { prisma } }: Core, id: string, moment: Moment): Promise<Counts> {
  const lastBefore = async (): Promise<number> => {
    const where = { projectId: id, createdAt: { lt: moment.time } };
    return (await prisma.task.aggregate({ where, _max: { number: true } }))._max.number ?? 0;
  };
  // Projects share no numbers, so the others are cut by the clock.
  if (id !== moment.projectId) {
    const where = { projectId: id, createdAt: { lt: moment.time } };
    const { _max } = await prisma.entry.aggregate({ where, _max: { seq: true } });
    return { id, events: _max.seq ?? 0, tasks: await lastBefore() };
  }
  const last = await prisma.event.findFirst({
    where: { projectId: id, seq: { lte: moment.seq }, type: "CREATED" },
    orderBy: { seq: "desc" },
  });
  const task =
    last && (await prisma.task.findUnique({ where: { id: last.taskId }, select: { number: true } }));
  return { id, events: moment.seq, tasks: task?.number ?? (await lastBefore()) };
}

/** Any of them may read a stored table, but for the one that checks a write. */
async function refusedFunctions(core: Core): Promise<Views["functions"]> {
  const known = functionsOf(core);
  known.names ??= (await core.db.query(ownFunctions())).map(({ name }) => name);
  const refusal = (): never => refuse("UNAVAILABLE", "This cannot be looked up now. Go on without it.");
  return Object.fromEntries(
    known.names.filter((name) => name !== "require_current").map((name) => [name, refusal]),
  );
}
