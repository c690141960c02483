import { type Core, type Retrospective, secondsAfter, type Where } from "../../../kernel/index.ts";
import { addLookAlikeKeys, tasksReshapedSince, tasksSharingKeys } from "../sql.ts";
import type { Compared } from "./compared-tasks.ts";
import { type Counted, counting, type Week } from "./signal.ts";
import { lookAlike } from "./task-likeness.ts";

/** How many earlier tasks are taken from each key, and how many of those that share most keys are then compared. */
interface Reach {
  perKey: number;
  compared: number;
}

/** The quick search compares this many more tasks than a signal needs, since some share a key by chance. */
const SPARE = 2;
const THOROUGH: Reach = { perKey: 2000, compared: 2000 };
/** Bounds the thorough searches. The Coach is shown far fewer groups than this. */
const MAX_GROUPS = 50;
const TWELVE_WEEKS = 12 * 7 * 86_400;
/** Small enough that hashing a batch holds up no request. */
const BATCH = 100;

/**
 * New tasks that nearly repeat earlier ones, one signal for each group, on its newest task. Every new task gets a
 * quick search of fixed cost through the stored keys. Only a task that has repeats there gets a thorough one.
 */
export async function lookAlikes(core: Core, week: Week): Promise<Counted[]> {
  const { project, limits, from, to } = week;
  const numbers = await numbersOfTasks(core, { projectId: project.id, createdAt: { gte: from, lte: to } });
  numbers.sort((a, b) => b - a);
  const compared = limits.lookAlikeTasks + SPARE;
  const quick: Reach = { perKey: 2 * compared, compared };
  const signals: Counted[] = [];
  const grouped = new Set<number>();
  let searches = 0;
  for (let start = 0; start < numbers.length && searches < MAX_GROUPS; start += BATCH) {
    const batch = numbers.slice(start, start + BATCH).filter((number) => !grouped.has(number));
    const tasks = await week.compared.read(batch);
    const found = await earlierLike(core, week, tasks, quick);
    for (const [index, task] of tasks.entries()) {
      if (grouped.has(task.number) || (found[index] ?? []).length < limits.lookAlikeTasks) continue;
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
  const pairs = await core.db.query(
    tasksSharingKeys({ keys: column(0), tasks: column(1), since: twelveWeeksBefore(to), ...reach }),
  );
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

function twelveWeeksBefore(time: Date): Date {
  return secondsAfter(time, -TWELVE_WEEKS);
}

/** Gives keys to the tasks that were filed or reworded since the last retrospective, so each is hashed once. */
export async function refreshKeys(
  core: Core,
  { project, to, compared }: Week,
  last: Retrospective | null,
): Promise<void> {
  const start = twelveWeeksBefore(to);
  const filed = await numbersOfTasks(core, {
    projectId: project.id,
    ...(last && last.to > start ? { number: { gt: last.lastTask } } : { createdAt: { gte: start } }),
  });
  const reshaped = await core.db.query(tasksReshapedSince({ projectId: project.id, since: last?.to ?? to }));
  const numbers = [...new Set([...filed, ...reshaped.map(({ number }) => number)])];
  for (let from = 0; from < numbers.length; from += BATCH) {
    const tasks = await compared.read(numbers.slice(from, from + BATCH));
    const rows = tasks.flatMap((task) =>
      compared.keysOf(task).map((key) => ({ key, number: task.number, time: task.createdAt.getTime() })),
    );
    const column = (name: "key" | "number" | "time"): string => `{${rows.map((row) => row[name])}}`;
    await core.db.query(
      addLookAlikeKeys({ keys: column("key"), numbers: column("number"), times: column("time") }),
    );
  }
  await core.db.prisma.lookAlikeKey.deleteMany({ where: { createdAt: { lt: start } } });
}

async function numbersOfTasks(core: Core, where: Where<"Task">): Promise<number[]> {
  return (await core.db.prisma.task.findMany({ where, select: { number: true } })).map(
    ({ number }) => number,
  );
}
