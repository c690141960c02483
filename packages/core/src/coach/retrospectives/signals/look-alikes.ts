import type { Core } from "../../../kernel/index.ts";
import { sql } from "../../../kernel/store/sql.ts";
import type { Compared } from "./compared-tasks.ts";
import { BATCH, numbersOf, twelveWeeksBefore } from "./look-alike-keys.ts";
import { type Counted, counting, type Week } from "./signal.ts";
import { lookAlike } from "./task-likeness.ts";

/** How many earlier tasks are taken from each key, and how many of those that share most keys are then compared. */
interface Reach {
  perKey: number;
  compared: number;
}

/** A glance compares this many more tasks than a signal needs, since some share a key by chance. */
const SPARE = 2;
const THOROUGH: Reach = { perKey: 2000, compared: 2000 };
/** Far more than are ever offered. It bounds the thorough searches. */
const MAX_GROUPS = 50;

/**
 * New tasks that nearly repeat earlier ones, one signal for each group, on its newest task. Every new task gets a
 * glance of fixed cost through the stored keys; only one that has repeats there is counted in full.
 */
export async function lookAlikes(core: Core, week: Week): Promise<Counted[]> {
  const { project, limits, from, to } = week;
  const numbers = await numbersOf(
    core,
    sql`SELECT number FROM "Task" WHERE "projectId" = ${project.id} AND "createdAt" BETWEEN ${from} AND ${to}`,
  );
  numbers.sort((a, b) => b - a);
  const compared = limits.lookAlikeTasks + SPARE;
  const glance: Reach = { perKey: 2 * compared, compared };
  const signals: Counted[] = [];
  const grouped = new Set<number>();
  let searches = 0;
  for (let start = 0; start < numbers.length && searches < MAX_GROUPS; start += BATCH) {
    const batch = numbers.slice(start, start + BATCH).filter((number) => !grouped.has(number));
    const tasks = await week.compared.read(batch);
    const glances = await earlierLike(core, week, tasks, glance);
    for (const [index, task] of tasks.entries()) {
      if (grouped.has(task.number) || (glances[index] ?? []).length < limits.lookAlikeTasks) continue;
      if (++searches > MAX_GROUPS) break;
      const [repeats = []] = await earlierLike(core, week, [task], THOROUGH);
      const sameGroup = repeats.some(({ number }) => grouped.has(number));
      for (const { number } of repeats) grouped.add(number);
      if (!sameGroup) signals.push(signalOf(task, repeats));
    }
  }
  return signals;
}

/** For each task, the earlier ones of the last twelve weeks that it looks like, newest first. */
async function earlierLike(
  core: Core,
  { to, compared }: Week,
  tasks: Compared[],
  reach: Reach,
): Promise<Compared[][]> {
  const probes = tasks.flatMap((task) => compared.keysOf(task).map((key) => [key, task.number]));
  const column = (index: number): string => `{${probes.map((probe) => probe[index])}}`;
  const pairs = await core.db.query<{ task: number; number: number }>(sql`
    SELECT task, number FROM (
      SELECT task, number, row_number() OVER (PARTITION BY task ORDER BY count(*) DESC, number DESC) AS place
      FROM unnest(${column(0)}::float[], ${column(1)}::int[]) probe(wanted, task), LATERAL (
        SELECT number, "createdAt" FROM "LookAlikeKey" WHERE key = wanted AND number < task
        ORDER BY number DESC LIMIT ${reach.perKey}) earlier
      WHERE "createdAt" >= ${twelveWeeksBefore(to)} GROUP BY task, number) candidate
    WHERE place <= ${reach.compared}`);
  const candidates = await compared.read(pairs.map(({ number }) => number));
  return tasks.map((task) => {
    const numbers = new Set(pairs.filter((pair) => pair.task === task.number).map(({ number }) => number));
    return candidates.filter(
      (other) => numbers.has(other.number) && lookAlike(task.features, other.features),
    );
  });
}

function signalOf(task: Compared, repeats: Compared[]): Counted {
  const atLeast = repeats.length >= THOROUGH.compared ? "at least " : "";
  return {
    kind: "LOOK_ALIKE",
    taskId: task.id,
    taskIds: [task.id, ...repeats.map(({ id }) => id)],
    value: repeats.length,
    figure: `nearly repeats ${atLeast}${counting(repeats.length, "task")} of the last twelve weeks`,
  };
}
