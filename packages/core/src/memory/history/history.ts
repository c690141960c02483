import { spelledAsIn } from "@dugout/memory";
import { findTask } from "../../board/index.ts";
import {
  type Caller,
  type Core,
  findActor,
  type Page,
  type PageRequest,
  readSqlPage,
  storable,
} from "../../kernel/index.ts";
import { all, joined, type Sql, sql } from "../../kernel/store/sql.ts";
import { COMMIT_FIELDS, COMMITS, type Commit, commitsByNumber, visibleTo } from "../commits/commits.ts";
import {
  agentFolderOf,
  projectFolder,
  requireSoundPath,
  tidyPath,
  visibleProjectAt,
} from "../files/layout.ts";
import type { MemoryFile } from "../files/read-files.ts";
import { headOf } from "../files/snapshots.ts";

export interface HistoryFilter {
  /** A file or a folder. */
  path?: string | null | undefined;
  author?: string | null | undefined;
  task?: string | null | undefined;
  since?: Date | null | undefined;
  until?: Date | null | undefined;
}

/** Newest first. The history of a file or an agent goes on past a move or a rename. */
export async function listCommits(
  caller: Caller,
  filter: HistoryFilter & PageRequest,
): Promise<Page<Commit>> {
  const { core, viewer } = caller;
  const { author, task, since, until } = filter;
  const path = await pathFilter(caller, filter.path);
  const project = path && visibleProjectAt(viewer, path);
  const from = project && path !== projectFolder(project) ? await commitsTouching(core, path) : COMMITS;
  const where = all(
    project ? sql`"projectId" = ${project.id}` : visibleTo(viewer),
    author != null && sql`"authorId" = ${authorId(caller, author.trim())}`,
    task != null && sql`"taskId" = ${(await findTask(caller, task)).id}`,
    since && sql`"committedAt" >= ${since}`,
    until && sql`"committedAt" <= ${until}`,
  );
  return readSqlPage<Commit>(core.db, { from, where, key: "number", newestFirst: true }, filter);
}

/** A path within a project that the caller can see, or null for the whole memory. */
export async function pathFilter(
  { core, viewer }: Caller,
  typed: string | null | undefined,
): Promise<string | null> {
  const path = tidyPath(storable(typed ?? ""));
  if (path === "" || path === "projects") return null;
  requireSoundPath(path);
  visibleProjectAt(viewer, path);
  return /^[ -~]*$/.test(path) ? path : spelledAsIn((await headOf(core)).tree, path);
}

/** The commit that last changed each of these files. */
export async function lastCommits(core: Core, files: readonly MemoryFile[]): Promise<Commit[]> {
  const rows = await core.db.query<{ number: number }>(sql`
    SELECT (SELECT max(number) FROM "Revision" WHERE path = file.path AND number <= file.at) AS number
    FROM unnest(${files.map(({ path }) => path)}::text[], ${files.map(({ at }) => at.number)}::int[])
      WITH ORDINALITY file(path, at, position)
    ORDER BY position`);
  const commits = await commitsByNumber(
    core,
    rows.map(({ number }) => number),
  );
  return rows.map(({ number }) => commits.get(number) as Commit);
}

/** The paths that `path` had before, newest first, each until a commit. `tracer` is a file that moved along with it. */
export async function earlierPaths(
  core: Core,
  path: string,
  tracer: string,
  until = 2 ** 31 - 1,
): Promise<{ path: string; until: number }[]> {
  const move = await core.db.first<{ number: number; movedFrom: string }>(sql`
    SELECT number, "movedFrom" FROM "Revision" WHERE path = ${tracer} AND number < ${until} AND "movedFrom" IS NOT NULL
    ORDER BY number DESC LIMIT 1`);
  if (!move) return [];
  const earlier =
    path === tracer
      ? move.movedFrom
      : agentFolderOf(move.movedFrom) + path.slice(agentFolderOf(path)?.length);
  return [
    { path: earlier, until: move.number },
    ...(await earlierPaths(core, earlier, move.movedFrom, move.number)),
  ];
}

/** To select from. The path's own index leads, so a page costs the same however much else has happened. */
async function commitsTouching(core: Core, path: string): Promise<Sql> {
  const agent = agentFolderOf(path);
  const earlier = await earlierPaths(core, path, agent && !/\.md$/i.test(path) ? `${agent}/prompt.md` : path);
  const numbers = (name: string): Sql => sql`(
    (SELECT number FROM "Revision" WHERE path = ${name} ORDER BY number DESC) UNION ALL
    (SELECT number FROM "FolderChange" WHERE path = ${name} ORDER BY number DESC))`;
  const before = earlier.map(
    (name) => sql`SELECT * FROM ${numbers(name.path)} earlier WHERE number < ${name.until}`,
  );
  return sql`(${joined([numbers(path), ...before], " UNION ")}) touched,
    LATERAL (SELECT ${COMMIT_FIELDS} FROM "Commit" WHERE number = touched.number LIMIT 1) commit`;
}

/** The Coach and the CEO write in projects whose people cannot see HQ, so those two are always found. */
function authorId({ viewer }: Caller, reference: string): string {
  const { directory } = viewer;
  const author = directory.actors.get(reference) ?? directory.rosterAgent(directory.hq, reference);
  return author?.projectId === directory.hq.id ? author.id : findActor(viewer, reference).id;
}
