import { type Core, type Retrospective, secondsAfter } from "../../../kernel/index.ts";
import { type Sql, sql } from "../../../kernel/store/sql.ts";
import type { Week } from "./signal.ts";

const TWELVE_WEEKS = 12 * 7 * 86_400;
/** Small enough that hashing a batch holds up no request. */
export const BATCH = 100;

export function twelveWeeksBefore(time: Date): Date {
  return secondsAfter(time, -TWELVE_WEEKS);
}

/** Gives keys to the tasks that were filed or reworded since the last retrospective, so each is hashed once. */
export async function refreshKeys(
  core: Core,
  { project, to, compared }: Week,
  last: Retrospective | undefined,
): Promise<void> {
  const start = twelveWeeksBefore(to);
  const here = sql`"projectId" = ${project.id}`;
  const filed = last && last.to > start ? sql`number > ${last.lastTask}` : sql`"createdAt" >= ${start}`;
  const numbers = await numbersOf(
    core,
    sql`
    SELECT number FROM "Task" WHERE ${here} AND ${filed}
    UNION SELECT (SELECT number FROM "Task" WHERE id = "taskId") FROM "Entry"
      WHERE ${here} AND field IN ('TITLE', 'DESCRIPTION', 'PARENT') AND "createdAt" >= ${last?.to ?? to}`,
  );
  for (let from = 0; from < numbers.length; from += BATCH) {
    const tasks = await compared.read(numbers.slice(from, from + BATCH));
    const rows = tasks.flatMap((task) =>
      compared.keysOf(task).map((key) => ({ key, number: task.number, time: task.createdAt.getTime() })),
    );
    const column = (name: "key" | "number" | "time"): string => `{${rows.map((row) => row[name])}}`;
    await core.db.query(sql`
      INSERT INTO "LookAlikeKey" SELECT key, number, to_timestamp(time / 1000)
      FROM unnest(${column("key")}::float[], ${column("number")}::int[], ${column("time")}::float[]) row(key, number, time)
      ORDER BY key, number ON CONFLICT DO NOTHING`);
  }
  await core.db.query(sql`DELETE FROM "LookAlikeKey" WHERE "createdAt" < ${start}`);
}

export async function numbersOf(core: Core, statement: Sql): Promise<number[]> {
  return (await core.db.query<{ number: number }>(statement)).map(({ number }) => number);
}
