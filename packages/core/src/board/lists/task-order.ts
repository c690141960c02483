import { z } from "zod";
import {
  badCursor,
  type Database,
  including,
  type Page,
  type PageRequest,
  pageSize,
  type RowSelection,
  type Task,
  type Where,
} from "../../kernel/index.ts";
import { day } from "../tasks/days.ts";
import { priorities } from "../tasks/task.ts";

export const taskOrders = ["NEWEST", "UPDATED", "PRIORITY", "DUE", "MANUAL"] as const;
export type TaskOrder = (typeof taskOrders)[number];
export const taskOrderInput = z.enum(taskOrders).meta({ apiType: "TaskOrder" });

const instant = z.iso.datetime().transform((text) => new Date(text));
const id = z.string().regex(/^[0-9a-f-]{36}$/);

/** The columns that tasks are sorted by: in which direction, and what a cursor may hold of each. */
const columns = {
  number: { direction: "desc", value: z.int32() },
  id: { direction: "desc", value: id },
  projectId: { direction: "asc", value: id },
  createdAt: { direction: "desc", value: instant },
  updatedAt: { direction: "desc", value: instant },
  priority: { direction: "asc", value: z.enum(priorities) },
  dueOn: { direction: "asc", value: day },
  rank: { direction: "desc", value: z.int() },
} as const;

type Column = keyof typeof columns;

/** A stretch of a list that one index gives in order. Its last column is unique. */
interface Stretch {
  where: Where<"Task">;
  by: Column[];
}

function stretchesOf(order: TaskOrder, inOneProject: boolean): Stretch[] {
  const last = inOneProject ? "number" : "id";
  const stretches: Record<TaskOrder, Stretch[]> = {
    NEWEST: [{ where: {}, by: ["createdAt", last] }],
    UPDATED: [{ where: {}, by: ["updatedAt", last] }],
    PRIORITY: [{ where: {}, by: ["priority", last] }],
    DUE: [
      { where: { dueOn: { not: null } }, by: ["dueOn", last] },
      { where: { dueOn: null }, by: inOneProject ? [last] : ["createdAt", last] },
    ],
    MANUAL: [{ where: {}, by: inOneProject ? ["rank", last] : ["projectId", "rank", last] }],
  };
  return stretches[order];
}

/**
 * A page by key, so that a late one costs what the first does. Prisma cannot compare rows, and PostgreSQL enters no
 * index in the middle for an OR. So the rest of the cursor's tie is read first, then what lies beyond it.
 */
export async function readOrdered(
  db: Database,
  { where, order, inOneProject }: { where: Where<"Task">; order: TaskOrder; inOneProject: boolean },
  { first, after }: Pick<PageRequest, "first" | "after">,
  selected: RowSelection<"Task">,
): Promise<Page<Task>> {
  const size = pageSize(first);
  const stretches = stretchesOf(order, inOneProject);
  const numbered = stretches.map((stretch, index) => ({ ...stretch, index }));
  const rows: { task: Task; from: Numbered }[] = [];
  for (const from of after == null ? numbered : stretchesAfter(numbered, order, after)) {
    if (rows.length > size) break;
    const tasks = await db.findMany(
      "Task",
      {
        where: { AND: [where, from.where] },
        orderBy: from.by.map((column) => ({ [column]: columns[column].direction })),
        take: size + 1 - rows.length,
      },
      including(selected, ...from.by),
    );
    for (const task of tasks) rows.push({ task, from });
  }

  const [shown, hasNextPage] = [rows.slice(0, size), rows.length > size];
  const cursorOf = (row: (typeof rows)[number] | undefined): string | null => {
    if (!row) return null;
    const parts = [order, row.from.index, ...row.from.by.map((column) => row.task[column])];
    return Buffer.from(JSON.stringify(parts)).toString("base64url");
  };
  return {
    nodes: shown.map(({ task }) => task),
    pageInfo: {
      hasNextPage,
      hasPreviousPage: after != null,
      startCursor: cursorOf(shown[0]),
      endCursor: cursorOf(shown.at(-1)),
    },
    totalCount: () => (hasNextPage || after != null ? db.count("Task", where) : shown.length),
  };
}

type Numbered = Stretch & { index: number };

function stretchesAfter(stretches: Numbered[], order: TaskOrder, cursor: string): Numbered[] {
  const [named, index, ...given] = decoded(cursor);
  const stretch = stretches.find((each) => each.index === index);
  if (named !== order || given.length !== stretch?.by.length) badCursor(cursor);
  const values = stretch.by.map(
    (column, at) => columns[column].value.safeParse(given[at]).data ?? badCursor(cursor),
  );
  const rests = stretch.by.map((column, at): Numbered => {
    const tie = Object.fromEntries(stretch.by.slice(0, at).map((each, before) => [each, values[before]]));
    return { ...stretch, where: { ...stretch.where, ...tie, [column]: beyond(column, values[at]) } };
  });
  return [...rests.reverse(), ...stretches.slice(stretch.index + 1)];
}

function beyond(column: Column, value: unknown): object {
  // Prisma compares no enum's values.
  if (column === "priority")
    return { in: priorities.slice(priorities.indexOf(value as Task["priority"]) + 1) };
  return columns[column].direction === "asc" ? { gt: value } : { lt: value };
}

function decoded(cursor: string): unknown[] {
  try {
    return z.array(z.unknown()).parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    return badCursor(cursor);
  }
}
