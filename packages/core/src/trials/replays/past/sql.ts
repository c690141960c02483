import { plainFields } from "../../../board/index.ts";
import { Prisma } from "../../../generated/prisma/client.ts";
import type { TaskField } from "../../../kernel/index.ts";
import { columnsOf, joined, type Sql, sql, statement, verbatim } from "../../../kernel/store/sql.ts";

// The views of a replay's fork. Each decides when it is read, so what is written during a replay stays out too.

export interface Cut {
  /** As JSON, by project: the newest event and the newest task of the moment. Other projects are left out. */
  events: string;
  tasks: string;
  time: Date;
}

type Given = Record<keyof Cut, unknown>;

const newest = (numbers: unknown, alias: string): Sql =>
  sql`(${numbers}::jsonb ->> ${verbatim(alias)}."projectId")::int`;

const existed = ({ tasks }: Given): Sql => sql`task.number <= ${newest(tasks, "task")}`;

const laterEntries = ({ events }: Given): Sql =>
  sql`FROM "Entry" later WHERE later."taskId" = task.id AND later.seq > ${newest(events, "task")}`;

const hasChanged = (cut: Given): Sql =>
  sql`(task."updatedAt" > ${cut.time} OR EXISTS (SELECT ${laterEntries(cut)}))`;

const wasWritten = ({ events }: Given): Sql => sql`entry.seq <= ${newest(events, "entry")}`;

const FIXED = [
  "id",
  "projectId",
  "number",
  "kind",
  "creatorId",
  "requesterId",
  "lineage",
  "createdAt",
  "oldKey",
  "imported",
];

const byKeys = sql`
  FROM "Task" other WHERE other."projectId" = task."projectId" AND other.number = ANY(ARRAY(
    SELECT split_part(key, '-', 2)::int FROM unnest(string_to_array(later.before, ', ')) key))`;

const byHandle = sql`(
  SELECT id FROM "Actor" WHERE handle = later.before
  ORDER BY "projectId" IS NOT DISTINCT FROM task."projectId" DESC, "retiredAt" DESC, id LIMIT 1)`;

/** For each column whose changes are on the thread, its value before the change `later`. */
const REWOUND: Record<string, [field: TaskField, earlier: Sql]> = {
  ...Object.fromEntries(
    plainFields.map(({ name, field }) => [
      name,
      [
        field,
        verbatim(
          `(json_populate_record(NULL::"Task", json_build_object('${name}', later.before)))."${name}"`,
        ),
      ],
    ]),
  ),
  title: ["TITLE", sql`later.before`],
  description: ["DESCRIPTION", sql`later.body`],
  rules: ["RULES", sql`later.body`],
  summary: ["SUMMARY", sql`later.body`],
  status: ["STATUS", sql`later.before::"TaskStatus"`],
  cadence: ["CADENCE", sql`later.before`],
  assigneeId: ["ASSIGNEE", sql`coalesce(${byHandle}, task."assigneeId")`],
  dueOn: ["DUE_DATE", sql`later.before`],
  takenById: ["TAKER", byHandle],
  labelIds: [
    "LABELS",
    sql`ARRAY(SELECT id FROM "Label" WHERE "projectId" = task."projectId" AND name = ANY(string_to_array(later.before, ', ')))`,
  ],
  repositoryId: [
    "REPOSITORY",
    sql`(SELECT nullif(id, "projectId") FROM "CodeRepository" WHERE "projectId" = task."projectId" AND name = later.before)`,
  ],
  reviewerId: ["REVIEWER", byHandle],
  parentId: ["PARENT", sql`(SELECT other.id ${byKeys})`],
  blockerIds: ["BLOCKERS", sql`ARRAY(SELECT other.id ${byKeys})`],
  // Ids sort by age, and a file that was uploaded later may have taken an earlier one's name.
  attachments: [
    "ATTACHMENTS",
    sql`(
      SELECT jsonb_agg(file) FROM jsonb_array_elements(CASE jsonb_typeof(task.attachments) WHEN 'array' THEN task.attachments END) file
      WHERE position(', ' || (file ->> 'name') || ', ' IN ', ' || later.before || ', ') > 0
        AND (file ->> 'id') < (SELECT max(id) FROM "Entry" WHERE "taskId" = task.id AND seq < later.seq))`,
  ],
};

/**
 * On a task that has changed since, a column that cannot be wound back has the value of a new task, given as JSON.
 * Planning is most of what this view costs, and OFFSET keeps the planner from copying `since` into every column.
 */
export const tasksThen = statement<Cut & { blank: string }>((cut) => {
  const columns = Object.keys(Prisma.TaskScalarFieldEnum).map((name) => {
    const [column, stored] = [verbatim(`"${name}"`), verbatim(`task."${name}"`)];
    if (FIXED.includes(name)) return stored;
    if (name === "updatedAt") return sql`least(${stored}, ${cut.time}) AS ${column}`;
    // It changes without a word on the thread, and names files of later work.
    if (name === "strayWork") return sql`NULL::text AS ${column}`;
    const [field, earlier] = REWOUND[name] ?? [];
    if (!field)
      return sql`CASE WHEN since.edited OR since.fields <> '{}' THEN blank.${column} ELSE ${stored} END AS ${column}`;
    const named = verbatim(`'${field}'`);
    const first = sql`SELECT ${earlier} ${laterEntries(cut)} AND later.field = ${named} ORDER BY later.seq LIMIT 1`;
    return sql`CASE WHEN ${named} = ANY(since.fields) THEN (${first}) ELSE ${stored} END AS ${column}`;
  });
  return sql`
    SELECT ${joined(columns, ", ")} FROM "Task" task, json_populate_record(NULL::"Task", ${cut.blank}) blank,
      LATERAL (
        SELECT task."updatedAt" > ${cut.time} AS edited, ARRAY(SELECT DISTINCT later.field ${laterEntries(cut)}) AS fields
        OFFSET 0) since
    WHERE ${existed(cut)}`;
});

export const changedTasks = statement<Cut, { id: string }>(
  (cut) => sql`SELECT id FROM "Task" task WHERE ${existed(cut)} AND ${hasChanged(cut)}`,
);

const wasEdited = ({ events }: Given): Sql =>
  sql`coalesce(entry."editedSeq" > ${newest(events, "entry")}, false)`;

/** A comment that has been edited since has its earlier text. One that has been deleted stays so. */
export const entriesThen = statement<Cut>((cut) => {
  const unedited: Record<string, Sql> = {
    body: sql`coalesce((
      SELECT body FROM "CommentVersion" WHERE "entryId" = entry.id AND "replacedAt" >= ${cut.time} ORDER BY id LIMIT 1), CASE kind WHEN 'COMMENT' THEN '' ELSE entry.body END)`,
    mentions: sql`'{}'`,
    editedAt: sql`NULL`,
    editedSeq: sql`NULL`,
  };
  const columns = Object.keys(Prisma.EntryScalarFieldEnum).map((name) => {
    const [column, earlier] = [verbatim(`"${name}"`), unedited[name]];
    return earlier
      ? sql`CASE WHEN ${wasEdited(cut)} THEN ${earlier} ELSE ${column} END AS ${column}`
      : column;
  });
  return sql`SELECT ${joined(columns, ", ")} FROM "Entry" entry WHERE ${wasWritten(cut)}`;
});

export const editedComments = statement<Cut, { id: string }>(
  (cut) => sql`
    SELECT id FROM "Entry" entry
    WHERE "editedSeq" IS NOT NULL AND kind = 'COMMENT' AND ${wasWritten(cut)} AND ${wasEdited(cut)}`,
);

/** `held` are the ids of the files that the tasks and comments of the moment hold. */
export const attachmentsThen = statement<{ held: string[] }>(
  ({ held }) => sql`SELECT ${columnsOf("Attachment")} FROM "Attachment" WHERE id = ANY(${held})`,
);

export const chunksThen = statement<{ held: string[] }>(
  ({ held }) =>
    sql`SELECT ${columnsOf("AttachmentChunk")} FROM "AttachmentChunk" WHERE "attachmentId" = ANY(${held})`,
);

/** For the fork, in which both tables are views. */
export const heldFiles = statement<void, { id: string }>(
  () => sql`
    SELECT file ->> 'id' AS id
    FROM (SELECT attachments FROM "Task" UNION ALL SELECT attachments FROM "Entry") holder,
      jsonb_array_elements(CASE jsonb_typeof(attachments) WHEN 'array' THEN attachments END) file`,
);

export const commitsThen = statement<{ number: number }>(
  ({ number }) => sql`SELECT ${columnsOf("Commit")} FROM "Commit" WHERE number <= ${number}`,
);

export const revisionsThen = statement<{ number: number }>(
  ({ number }) => sql`
    SELECT ${columnsOf("Revision")} FROM "Revision" WHERE number <= ${number} AND split_part(path, '/', 3) <> 'cases'`,
);

/** The files that the replay's memory shares with the memory at the commit `head`. */
export interface SharedFiles {
  head: number;
  differing: string[];
}

const isShared = ({ head, differing }: Record<keyof SharedFiles, unknown>): Sql =>
  sql`file.number <= ${head} AND file.id <> ALL(${differing}) AND file.kind <> 'CASE'`;

export const filesThen = statement<SharedFiles>(
  (shared) => sql`SELECT ${columnsOf("MemoryFile")} FROM "MemoryFile" file WHERE ${isShared(shared)}`,
);

/** The part of the search index that is the same now as then. */
export const searchTextsThen = statement<Cut & SharedFiles>(
  (given) => sql`
    SELECT ${columnsOf("SearchText", "found")} FROM "SearchText" found WHERE CASE
      WHEN found."taskId" IS NULL THEN EXISTS (SELECT FROM "MemoryFile" file WHERE file.id = found.id AND ${isShared(given)})
      WHEN found."taskId" = found.id THEN EXISTS (
        SELECT FROM "Task" task WHERE task.id = found.id AND ${existed(given)} AND NOT ${hasChanged(given)})
      ELSE EXISTS (SELECT FROM "Entry" entry WHERE entry.id = found.id AND ${wasWritten(given)} AND NOT ${wasEdited(given)}) END`,
);

/** Those that Dugout's migrations have made, and not an extension. */
export const ownFunctions = statement<void, { name: string }>(
  () => sql`
    SELECT proname AS name FROM pg_proc JOIN pg_language ON pg_language.oid = prolang
    WHERE pronamespace = current_schema()::regnamespace AND lanname IN ('sql', 'plpgsql')`,
);
