import {
  type Database,
  including,
  type Listing,
  type Page,
  type PageRequest,
  type Prisma,
  pageArguments,
  planPage,
  type Row,
  type RowSelection,
  readPage,
  type Table,
} from "../../kernel/index.ts";

/** For each table with rows under a task: the task's relation to them, and their column that names it. */
const underTask = {
  Task: { relation: "subtasks", column: "parentId" },
  Entry: { relation: "entries", column: "taskId" },
  Run: { relation: "runs", column: "taskId" },
} as const satisfies {
  [T in Table]?: { relation: keyof Prisma.TaskCountOutputTypeSelect; column: keyof Row<T> };
};

/** Nothing else is served while Prisma builds the rows of one answer. */
const ROWS_AT_ONCE = 4000;

/** The same page of the rows under each task, in one query for each few thousand rows. */
export async function readTaskPages<T extends keyof typeof underTask>(
  db: Database,
  table: T,
  taskIds: string[],
  listing: Listing<T>,
  request: PageRequest,
  selected: RowSelection<T>,
): Promise<Page<Row<T>>[]> {
  const { relation, column } = underTask[table];
  // Nested rows travel as JSON, which costs PostgreSQL more than plain ones.
  if (taskIds.length === 1) {
    const where = { ...listing.where, [column]: taskIds[0] };
    return [await readPage(db, table, { ...listing, where }, request, selected)];
  }

  const ofEach = async <Nested>(
    select: object,
    atOnce = taskIds.length,
  ): Promise<Map<string | null, Nested>> => {
    const found = new Map<string | null, Nested>();
    for (let from = 0; from < taskIds.length; from += atOnce) {
      for (const [id, row] of await db.byIds("Task", taskIds.slice(from, from + atOnce), { select }))
        found.set(id, row as Nested);
    }
    return found;
  };
  const plan = planPage(listing, request);
  const pages = await ofEach<Record<string, Row<T>[]>>(
    {
      [relation]: { ...pageArguments(listing, plan), ...including(selected, listing.key) },
    },
    Math.ceil(ROWS_AT_ONCE / plan.take),
  );
  let counts: Promise<Map<string | null, { _count: Record<string, number> }>> | undefined;
  return taskIds.map((id) =>
    plan.pageOf(pages.get(id)?.[relation] ?? [], async () => {
      counts ??= ofEach({ _count: { select: { [relation]: { where: listing.where } } } });
      return (await counts).get(id)?._count[relation] ?? 0;
    }),
  );
}
