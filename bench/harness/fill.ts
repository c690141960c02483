import type { Instance } from "./instance.ts";
import { Prose, SEARCH_WORD } from "./prose.ts";

/** Older than any id that the server makes, and in order. */
export const id = (kind: number, number: string): string =>
  `'00000000-0000-7000-800${kind}-' || lpad(to_hex(${number}), 12, '0')`;

/** Copies of a stored row with some columns replaced. */
export const copies = (table: string, changes: Record<string, string>, of = "model"): string =>
  `jsonb_populate_record(${of}, jsonb_build_object(${Object.entries(changes).map(([column, value]) => `'${column}', ${value}`)})) ${table}`;

/**
 * Adds tasks like `model`, with ten comments and an inbox item each, as the API would leave them and far faster.
 * The tasks are indexed for search; the comments have no events, and so are not.
 */
export async function fillProject({ sql, ask }: Instance, model: string, tasks: number): Promise<void> {
  const prose = new Prose();
  const texts = Array.from({ length: 997 }, () => prose.next(300));
  const text = (number: string): string => `($3::text[])[1 + ${number} % 997]`;
  await sql(
    `WITH sequence AS (
       UPDATE "Sequence" SET writes = writes + 1, tasks = tasks + $2, events = events + $2
       WHERE id = (SELECT "projectId" FROM "Task" WHERE id = $1) RETURNING id, tasks - $2 AS tasks, events - $2 AS events),
     tasks AS (
       INSERT INTO "Task" SELECT task.* FROM "Task" model, sequence, generate_series(1, $2) n, ${copies(
         "task",
         {
           id: id(1, "n"),
           number: "sequence.tasks + n",
           rank: "(sequence.tasks + n) * 1048576::float8",
           title: `left(${text("n")}, 32) || ' ' || n`,
           description: `${text("n")} || CASE WHEN n % 100 = 7 THEN ' ${SEARCH_WORD}' ELSE '' END`,
         },
       )} WHERE model.id = $1),
     events AS (
       INSERT INTO "Event" ("projectId", seq, type, "taskId")
       SELECT id, events + n, 'CREATED', ${id(1, "n")} FROM sequence, generate_series(1, $2) n),
     items AS (
       INSERT INTO "InboxItem" (id, "personId", "projectId", kind, "subjectId", "taskId", text, read, open, "createdAt")
       SELECT ${id(3, "n")}, owner.id, sequence.id, 'DONE', ${id(1, "n")}, ${id(1, "n")}, 'Finished.', false, n % 2 = 0, now()
       FROM sequence, "Actor" owner, generate_series(1, $2) n WHERE owner."globalAdmin")
     INSERT INTO "Entry" SELECT entry.* FROM "Entry" model, generate_series(10, $2 * 10 + 9) n, ${copies(
       "entry",
       {
         id: id(2, "n"),
         taskId: id(1, "n / 10"),
         seq: "n",
         body: `left(${text("n")}, 200)`,
       },
     )} WHERE model."taskId" = $1`,
    [model, tasks, texts],
  );
  // A search waits for the index, which takes longer here than one request may.
  const indexed = (): Promise<unknown> => ask(`{ search(text: "${SEARCH_WORD}") { excerpt } }`);
  await indexed().catch(indexed).catch(indexed);
  await sql("VACUUM ANALYZE");
  await sql("CHECKPOINT");
}

/** Adds copies of a task's first entry before it. */
export async function fillThread({ sql }: Instance, task: string, entries: number): Promise<void> {
  await sql(
    `INSERT INTO "Entry" SELECT entry.* FROM "Entry" model, generate_series(1, $2) n,
       ${copies("entry", { id: id(4, "n"), seq: "model.seq - n" })}
     WHERE model.id = (SELECT id FROM "Entry" WHERE "taskId" = $1 ORDER BY seq LIMIT 1)`,
    [task, entries],
  );
}
