import type { Revision } from "../kernel/index.ts";
import { type Sql, sql, statement, verbatim } from "../kernel/store/sql.ts";
import type { Commit } from "./commits/commits.ts";
import type { StoredFile } from "./files/deltas.ts";

// Most of these look up one row for each item of a list. Prisma has no LATERAL, and would read each file's whole history.

const storedFile = sql`number, path, before, after, content, "keptHead", "keptTail"`;

/** A commit's place in the history. */
export type CommitPoint = Pick<Commit, "number" | "oid">;

/** A file's two sides over one commit or several. */
export type FileSpan = Pick<Revision, "path" | "before" | "after" | "wasExecutable" | "executable">;
type FileState = Pick<Revision, "path" | "after" | "executable">;

/** Prisma could say this, but it would add its cost to every save and to every read of the memory. */
export const newestCommit = statement<void, CommitPoint>(
  () => sql`SELECT number, oid FROM "Commit" ORDER BY number DESC LIMIT 1`,
);

/** Each file that a few commits changed, oldest first. `path` is null for a commit that changed none. */
export const revisionsAfter = statement<
  CommitRange,
  CommitPoint & { projectId: string; moves: boolean } & (FileState | { path: null })
>(
  ({ after, upTo }) => sql`
    SELECT commit.number, oid, commit."projectId", path, after, executable,
      "agentId" IS NOT NULL OR "movedTo" IS NOT NULL AS moves
    FROM "Commit" commit LEFT JOIN LATERAL (
      SELECT path, after, executable, "movedTo" FROM "Revision" WHERE number = commit.number OFFSET 0) revision ON true
    WHERE commit.number > ${after} AND commit.number <= ${upTo} ORDER BY commit.number`,
);

/** The last commit that moved a file or an agent. It reads the partial indexes Revision_moves and Commit_roster. */
export const lastMove = statement<{ upTo: number }, { number: number | null }>(
  ({ upTo }) => sql`
    SELECT max(number) AS number FROM (
      SELECT number FROM "Revision" WHERE "movedTo" IS NOT NULL
      UNION ALL SELECT number FROM "Commit" WHERE "agentId" IS NOT NULL OFFSET 0) moves
    WHERE number <= ${upTo}`,
);

export const newestOfEachProject = statement<{ upTo: number }, CommitPoint & { id: string }>(
  ({ upTo }) => sql`
    SELECT project.id, newest.number, newest.oid FROM "Project" project, LATERAL (
      SELECT number, oid FROM "Commit" WHERE "projectId" = project.id AND number <= ${upTo}
      ORDER BY number DESC LIMIT 1) newest`,
);

/** The present files with the later commits undone, so history's length does not matter. One statement sees both at one moment. */
export const allFilesAt = statement<{ number: number }, FileState>(
  ({ number }) => sql`
    SELECT id AS path, blob AS after, executable FROM "MemoryFile" WHERE number <= ${number}
    UNION ALL (
      SELECT DISTINCT ON (path) path, before, "wasExecutable" FROM "Revision" WHERE number > ${number} ORDER BY path, number)`,
);

/** One row for each path, with the commit's number. No rows if there is no such commit. */
export const namedFilesAt = statement<{ oid: string; paths: string[] }, FileState & { number: number }>(
  ({ oid, paths }) => sql`
    SELECT commit.number, wanted.path, after, executable FROM "Commit" commit
    CROSS JOIN unnest(${paths}::text[]) wanted(path)
    LEFT JOIN LATERAL (
      SELECT after, executable FROM "Revision" WHERE path = wanted.path AND number <= commit.number
      ORDER BY number DESC LIMIT 1) revision ON true
    WHERE oid = ${oid}`,
);

/** For each path, in order, the last commit that changed it up to the commit that is given with it. */
export const lastChanges = statement<{ paths: string[]; upTo: number[] }, { number: number }>(
  ({ paths, upTo }) => sql`
    SELECT (SELECT max(number) FROM "Revision" WHERE path = file.path AND number <= file.at) AS number
    FROM unnest(${paths}::text[], ${upTo}::int[]) WITH ORDINALITY file(path, at, position)
    ORDER BY position`,
);

const FILE_BYTES = sql`coalesce(length(content), 0) + coalesce("keptHead" + "keptTail", 0)`;

/** Many revisions can hold the same blob, and one of them is enough. */
const storedBlobs = (oids: unknown): Sql => sql`
  unnest(${oids}::text[]) oid, LATERAL (
    SELECT ${storedFile} FROM "Revision" WHERE after = oid LIMIT 1) blob`;

export const blobContents = statement<{ oids: string[] }, StoredFile>(
  ({ oids }) => sql`SELECT ${storedFile} FROM ${storedBlobs(oids)}`,
);

export const blobMegabytes = statement<{ oids: string[] }, { megabytes: number | null }>(
  ({ oids }) => sql`SELECT sum(${FILE_BYTES}) / 2 ^ 20 AS megabytes FROM ${storedBlobs(oids)}`,
);

/** The last commit of a range up to which the files' bytes add up to no more than `maxBytes`. */
export const lastCommitWithin = statement<
  { after: number; upTo: number; maxBytes: number },
  { number: number | null }
>(
  ({ after, upTo, maxBytes }) => sql`
    SELECT max(number) AS number FROM (
      SELECT number, sum(${FILE_BYTES}) OVER (ORDER BY number) AS bytes FROM "Revision"
      WHERE number > ${after} AND number <= ${upTo}) running
    WHERE bytes <= ${maxBytes}`,
);

export interface CommitRange {
  after: number;
  upTo: number;
}

const netOf = ({ after, upTo }: Record<keyof CommitRange, unknown>, where: Sql): Sql => sql`
  SELECT touched.path, first.before, first."wasExecutable", last.after, last.executable
  FROM (
    SELECT path, min(number) AS oldest, max(number) AS newest FROM "Revision"
    WHERE number > ${after} AND number <= ${upTo} AND ${where} GROUP BY path) touched,
    LATERAL (SELECT before, "wasExecutable" FROM "Revision" WHERE number = oldest AND path = touched.path LIMIT 1) first,
    LATERAL (SELECT after, executable FROM "Revision" WHERE number = newest AND path = touched.path LIMIT 1) last
  WHERE (first.before, first."wasExecutable") IS DISTINCT FROM (last.after, last.executable)
  ORDER BY touched.path`;

/** What a range of commits did to each file, taken together. A null `projectIds` means all projects. */
export const netChanges = statement<CommitRange & { projectIds: string[] | null }, FileSpan>(
  ({ projectIds, ...range }) =>
    netOf(range, sql`(${projectIds}::text[] IS NULL OR "projectId" = ANY(${projectIds}))`),
);

/** The same for one file, or the files below one folder. Paths sort by their bytes, and "0" follows "/". */
export const netChangesAt = statement<CommitRange & { path: string }, FileSpan>(({ path, ...range }) =>
  netOf(range, sql`(path = ${path} OR (path > ${path}::text || '/' AND path < ${path}::text || '0'))`),
);

/** The commits at any of `paths`, each path from the commit in `from` up to that in `upTo`. A null filter lets all through. */
export interface PathHistory {
  paths: string[];
  from: number[];
  upTo: number[];
  authorId: string | null;
  taskId: string | null;
  earliest: Date | null;
  latest: Date | null;
}
type HistoryPage = PathHistory & { above: number; below: number; take: number };

const COMMIT_COLUMNS = verbatim(
  'oid, "projectId", kind, "authorId", "taskId", "runId", "proposalId", "revertedOid", "agentId", message, "committedAt"',
);

/** The path's own index leads, so a page costs the same however much else has happened. */
function historyOf(history: Record<keyof PathHistory, unknown>, ending: Sql): Sql {
  const { paths, from, upTo, authorId, taskId, earliest, latest } = history;
  const commitsIn = (table: Sql): Sql => sql`(
    SELECT touched.number, ${COMMIT_COLUMNS} FROM (SELECT path, number FROM ${table}) touched, LATERAL (
      SELECT ${COMMIT_COLUMNS} FROM "Commit" WHERE number = touched.number LIMIT 1) commit
    WHERE touched.path = name.path AND touched.number BETWEEN name.first AND name.last
      AND (${authorId}::text IS NULL OR "authorId" = ${authorId}) AND (${taskId}::text IS NULL OR "taskId" = ${taskId})
      AND "committedAt" BETWEEN coalesce(${earliest}::timestamptz, '-infinity') AND coalesce(${latest}::timestamptz, 'infinity')
      ${ending})`;
  return sql`unnest(${paths}::text[], ${from}::int[], ${upTo}::int[]) name(path, first, last), LATERAL (
    ${commitsIn(sql`"Revision"`)} UNION ALL ${commitsIn(sql`"FolderChange"`)}) found`;
}

function historyPage(
  { above, below, take, ...history }: Record<keyof HistoryPage, unknown>,
  order: Sql,
): Sql {
  const first = sql`ORDER BY number ${order} LIMIT ${take}`;
  return sql`
    SELECT DISTINCT ON (number) number, ${COMMIT_COLUMNS}
    FROM ${historyOf(history, sql`AND touched.number > ${above} AND touched.number < ${below} ${first}`)} ${first}`;
}

export const newestCommitsAt = statement<HistoryPage, Commit>((page) => historyPage(page, sql`DESC`));
export const oldestCommitsAt = statement<HistoryPage, Commit>((page) => historyPage(page, sql`ASC`));
export const countCommitsAt = statement<PathHistory, { count: number }>(
  (history) => sql`SELECT count(DISTINCT number)::int AS count FROM ${historyOf(history, sql``)}`,
);

/** A commit moved a file, or with `agentId` took an agent's files from one folder or brought them to another. */
export interface StoredMove {
  number: number;
  at: Date;
  /** For an agent, any one of its files. Null on the side where it is not on the roster. */
  from: string | null;
  to: string | null;
  agentId: string | null;
  /** The next commit that put a file at `from`. */
  reusedIn: number | null;
}

/** A project's moves after a commit, oldest first. It reads the partial indexes Revision_moves and Commit_roster. */
export const movesAfter = statement<{ folder: string; key: string; after: number }, StoredMove>(
  ({ folder, key, after }) => sql`
    SELECT moved.number, "committedAt" AS at, path AS "from", "movedTo" AS "to", "agentId",
      (SELECT min(number) FROM "Revision" WHERE path = moved.path AND number > moved.number) AS "reusedIn"
    FROM "Revision" moved, LATERAL (SELECT "committedAt", "agentId" FROM "Commit" WHERE number = moved.number LIMIT 1) commit
    WHERE path > ${folder}::text || '/' AND path < ${folder}::text || '0' AND "movedTo" IS NOT NULL
      AND moved.number > ${after} AND "agentId" IS NULL
    UNION ALL
    SELECT commit.number, "committedAt", files.removed, files.added COLLATE "default", "agentId", NULL FROM "Commit" commit, LATERAL (
      SELECT min(path) FILTER (WHERE after IS NULL) AS removed, min(path) FILTER (WHERE before IS NULL) AS added
      FROM "Revision" WHERE number = commit.number) files
    WHERE "projectId" = (SELECT id FROM "Project" WHERE key = ${key}) AND "agentId" IS NOT NULL AND commit.number > ${after}
    ORDER BY number`,
);

/** Prisma's upsert takes one row at a time. */
export const recordOpenings = statement<{ paths: string[]; actorId: string; now: Date }>(
  ({ paths, actorId, now }) => sql`
    INSERT INTO "DocumentOpening" (path, "actorId", "openedAt")
    SELECT path, ${actorId}, ${now} FROM unnest(${paths}::text[]) path
    ON CONFLICT (path, "actorId") DO UPDATE SET "openedAt" = excluded."openedAt"`,
);

// Prisma turns all the bytes of an answer into base64 and back at one go, which for large files stops everything else.

export const revisionsOfCommits = statement<
  { after: number; upTo: number },
  StoredFile & { executable: boolean }
>(
  ({ after, upTo }) =>
    sql`SELECT ${storedFile}, executable FROM "Revision" WHERE number > ${after} AND number <= ${upTo}`,
);

/** A revision without its content, and how large its file is. */
export type SizedRevision = FileState & { number: number; bytes: number };

export const revisionsInFolder = statement<{ numbers: number[]; prefix: string }, SizedRevision>(
  ({ numbers, prefix }) => sql`
    SELECT number, path, after, executable,
      coalesce(octet_length(content), 0) + coalesce("keptHead" + "keptTail", 0) AS bytes
    FROM "Revision" WHERE number = ANY(${numbers}::int[]) AND starts_with(path, ${prefix}) ORDER BY number`,
);

export const storedRevisions = statement<{ numbers: number[]; paths: string[] }, StoredFile>(
  ({ numbers, paths }) => sql`
    SELECT ${storedFile} FROM unnest(${numbers}::int[], ${paths}::text[]) wanted(number, path)
    JOIN "Revision" USING (number, path)`,
);

/** Newest first, without those that delete it. */
export const revisionsOfFile = statement<
  { path: string; from: number; upTo: number; limit: number },
  StoredFile
>(
  ({ path, from, upTo, limit }) => sql`
    SELECT ${storedFile} FROM "Revision"
    WHERE path = ${path} AND number >= ${from} AND number <= ${upTo} AND after IS NOT NULL ORDER BY number DESC LIMIT ${limit}`,
);
