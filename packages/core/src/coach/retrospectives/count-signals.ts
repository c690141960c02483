import { type Core, type Directory, limitsOf, type Project, secondsAfter } from "../../kernel/index.ts";
import { ComparedTasks } from "./signals/compared-tasks.ts";
import { lookAlikes, refreshKeys } from "./signals/look-alikes.ts";
import type { Counted, Week } from "./signals/signal.ts";
import { effort, fanOut, rework, unreadOutput } from "./signals/work-signals.ts";
import { settledSignals, workSince } from "./sql.ts";

/** The largest of each kind are offered. The rest get their turn once those are settled. */
const OFFERED_OF_A_KIND = 5;
const EVENTS_LOOKED_AT = 500;

export interface Count {
  week: Week;
  /** The number of the project's newest task when the counting began. */
  lastTask: number;
  signals: Counted[];
}

/** Counts the project's window, outside any write. Null where nobody worked in the project. */
export async function countSignals(
  core: Core,
  directory: Directory,
  project: Project,
): Promise<Count | null> {
  const week = lastWeek(core, project);
  if (!(await wasWorkedIn(core, directory, week))) return null;
  const { prisma } = core.db;
  const sequence = await prisma.sequence.findUnique({ where: { id: project.id }, select: { tasks: true } });
  const last = await prisma.retrospective.findFirst({
    where: { projectId: project.id },
    orderBy: { id: "desc" },
  });
  await refreshKeys(core, week, last);

  const signals: Counted[] = [];
  for (const count of [effort, fanOut, lookAlikes, unreadOutput, rework]) {
    const fresh = await withoutRepeats(core, week, await count(core, week, directory));
    signals.push(...fresh.sort((a, b) => b.value - a.value).slice(0, OFFERED_OF_A_KIND));
  }
  return { week, lastTask: sequence?.tasks ?? 0, signals };
}

/** Leaves out a signal that the Coach has already judged, unless its figure has grown enough since. */
export async function withoutRepeats(core: Core, { limits }: Week, signals: Counted[]): Promise<Counted[]> {
  if (signals.length === 0) return [];
  const settled = await core.db.query(settledSignals({ taskIds: signals.flatMap(({ taskIds }) => taskIds) }));
  return signals.filter((signal) => {
    const about = new Set(signal.taskIds);
    const earlier = settled.filter(
      ({ kind, taskIds }) => kind === signal.kind && taskIds.some((id) => about.has(id)),
    );
    return earlier.every(({ value }) => signal.value * 100 >= value * limits.repeatPercent);
  });
}

function lastWeek(core: Core, project: Project): Week {
  const to = core.clock.now();
  const limits = limitsOf(project);
  const from = secondsAfter(to, -limits.retrospectiveWindowDays * 86_400);
  const day = from.toLocaleDateString("en-GB", {
    timeZone: project.timeZone,
    weekday: "long",
    day: "numeric",
    month: "long",
  });
  return {
    project,
    limits,
    from,
    to,
    since: `since ${day.replace(",", "")}`,
    compared: new ComparedTasks(core, project.id),
  };
}

/** What the Coach and the server do does not count, or each retrospective would cause the next. */
async function wasWorkedIn(core: Core, { coach }: Directory, { project, from }: Week): Promise<boolean> {
  const worked = await core.db.first(
    workSince({ projectId: project.id, from, coachId: coach.id, events: EVENTS_LOOKED_AT }),
  );
  return worked !== undefined;
}
