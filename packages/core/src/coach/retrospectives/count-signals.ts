import {
  type Core,
  type Directory,
  limitsOf,
  type Project,
  type Retrospective,
  type Signal,
  secondsAfter,
} from "../../kernel/index.ts";
import { sql } from "../../kernel/store/sql.ts";
import { ComparedTasks } from "./signals/compared-tasks.ts";
import { effort } from "./signals/effort.ts";
import { fanOut } from "./signals/fan-out.ts";
import { refreshKeys } from "./signals/look-alike-keys.ts";
import { lookAlikes } from "./signals/look-alikes.ts";
import { rework } from "./signals/rework.ts";
import type { Counted, Week } from "./signals/signal.ts";
import { unreadOutput } from "./signals/unread-output.ts";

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
  const sequence = await core.db.first<{ tasks: number }>(
    sql`SELECT tasks FROM "Sequence" WHERE id = ${project.id}`,
  );
  const last = await core.db.first<Retrospective>(
    sql`SELECT * FROM "Retrospective" WHERE "projectId" = ${project.id} ORDER BY id DESC LIMIT 1`,
  );
  await refreshKeys(core, week, last);

  const signals: Counted[] = [];
  for (const count of [effort, fanOut, lookAlikes, unreadOutput, rework]) {
    const fresh = await withoutRepeats(core, week, await count(core, week, directory));
    signals.push(...fresh.sort((a, b) => b.value - a.value).slice(0, OFFERED_OF_A_KIND));
  }
  return { week, lastTask: sequence?.tasks ?? 0, signals };
}

export async function withoutRepeats(core: Core, { limits }: Week, signals: Counted[]): Promise<Counted[]> {
  if (signals.length === 0) return [];
  const settled = await core.db.query<Pick<Signal, "kind" | "taskIds" | "value">>(
    sql`SELECT kind, "taskIds", value FROM "Signal" WHERE settled AND "taskIds" && ${signals.flatMap(({ taskIds }) => taskIds)}`,
  );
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

/** What the Coach and the server do is no work, or retrospectives would keep one another going. */
async function wasWorkedIn(core: Core, { coach }: Directory, { project, from }: Week): Promise<boolean> {
  const here = sql`"projectId" = ${project.id}`;
  const worked = await core.db.first(sql`
    SELECT 1 WHERE (SELECT max("createdAt") FROM "Task" WHERE ${here}) >= ${from}
      OR EXISTS (SELECT FROM "Run" WHERE ${here} AND kind = 'WORK' AND "startedAt" >= ${from} AND "agentId" <> ${coach.id})
      OR EXISTS (
        SELECT FROM "Commit" WHERE ${here} AND "committedAt" >= ${from} AND kind <> 'SEED' AND "authorId" <> ${coach.id})
      OR EXISTS (
        SELECT FROM (SELECT "entryId" FROM "Event" WHERE ${here} ORDER BY seq DESC LIMIT ${EVENTS_LOOKED_AT}) latest
        WHERE (SELECT "createdAt" >= ${from} AND "authorId" <> ${coach.id} FROM "Entry" WHERE id = "entryId"))`);
  return worked !== undefined;
}
