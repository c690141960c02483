import { NO_COMMIT, Tree } from "@dugout/memory";
import { LRUCache } from "lru-cache";
import { type Caller, type Core, notFound, perNode, standingIn, type Viewer } from "../../kernel/index.ts";
import { sql } from "../../kernel/store/sql.ts";
import { findCommit } from "../commits/commits.ts";
import { netRevisions, type Span, treeEdit } from "../history/revisions.ts";

export interface Point {
  number: number;
  oid: string;
}

/** The whole memory at one commit. It never changes. */
export interface MemoryState extends Point {
  tree: Tree;
}

export interface Head extends MemoryState {
  /** Each project's newest commit, by the project's id. */
  newest: ReadonlyMap<string, Point>;
}

const BEGINNING: Head = { number: 0, oid: NO_COMMIT, tree: Tree.empty, newest: new Map() };

const knownTo = perNode(() => ({
  head: BEGINNING,
  /** What this node last tried to commit. It is believed once the database names its id. */
  expected: BEGINNING,
  earlier: new LRUCache<string, MemoryState>({ max: 64 }),
}));

/** No older than the moment of this call. */
export async function headOf(core: Core): Promise<Head> {
  const known = knownTo(core);
  const stored = await core.db.first<Point>(
    sql`SELECT number, oid FROM "Commit" ORDER BY number DESC LIMIT 1`,
  );
  if (!stored || stored.number <= known.head.number) return known.head;
  const head = stored.oid === known.expected.oid ? known.expected : await catchUp(core, known.head, stored);
  if (head.number > known.head.number) known.head = head;
  known.earlier.set(head.oid, head);
  return head;
}

export function expectHead(core: Core, head: Head): void {
  knownTo(core).expected = head;
}

export async function pointOf(core: Core, oid: string): Promise<Point> {
  if (oid === NO_COMMIT) return BEGINNING;
  return (
    (await core.db.first<Point>(sql`SELECT number, oid FROM "Commit" WHERE oid = ${oid}`)) ??
    notFound("commit", oid)
  );
}

/** For a full id. Pass the head if it is at hand. */
export async function memoryAt(core: Core, oid: string, head?: Head): Promise<MemoryState> {
  const { earlier } = knownTo(core);
  const cached = oid === head?.oid ? head : oid === NO_COMMIT ? BEGINNING : earlier.get(oid);
  if (cached) return cached;
  const point = await pointOf(core, oid);
  const later = head && head.number >= point.number ? head : await headOf(core);
  const since = await netRevisions(core, { after: point.number, upTo: later.number });
  const state = { ...point, tree: later.tree.with(since.map((revision) => treeEdit(revision, "before"))) };
  earlier.set(oid, state);
  return state;
}

/** Only these files of the memory at a commit. Unlike the whole, that costs the same however old the commit is. */
export async function partAt(core: Core, oid: string, paths: string[], head?: Head): Promise<MemoryState> {
  if (oid === head?.oid || oid === NO_COMMIT || knownTo(core).earlier.has(oid))
    return memoryAt(core, oid, head);
  const files = await core.db.query<Span & Point>(sql`
    SELECT commit.number, wanted.path, after, executable FROM "Commit" commit
    CROSS JOIN unnest(${paths}::text[]) wanted(path)
    LEFT JOIN LATERAL (
      SELECT after, executable FROM "Revision" WHERE path = wanted.path AND number <= commit.number
      ORDER BY number DESC LIMIT 1) revision ON true
    WHERE oid = ${oid}`);
  const { number } = files[0] ?? notFound("commit", oid);
  return { number, oid, tree: Tree.empty.with(files.map((file) => treeEdit(file, "after"))) };
}

/**
 * The full id of the commit that a caller names as a moment in time. Any project's will do, since only
 * what the caller may see is read at it.
 */
export async function resolveOid(caller: Caller, reference: string): Promise<string> {
  const oid = reference.trim().toLowerCase();
  return /^[0-9a-f]{40}$/.test(oid) ? oid : (await findCommit(caller, reference)).oid;
}

/** The head where no commit is named. */
export async function findMemory(caller: Caller, at?: string | null): Promise<MemoryState> {
  return at == null ? headOf(caller.core) : memoryAt(caller.core, await resolveOid(caller, at));
}

export function newestIn(head: Head, projectId: string): string {
  return head.newest.get(projectId)?.oid ?? NO_COMMIT;
}

/** The newest commit of any project that the viewer can see. */
export function newestFor(head: Head, viewer: Viewer): string {
  let newest: Point = BEGINNING;
  for (const [projectId, point] of head.newest) {
    if (point.number > newest.number && standingIn(viewer, projectId)) newest = point;
  }
  return newest.oid;
}

async function catchUp(core: Core, from: Head, to: Point): Promise<Head> {
  const [revisions, newest] = await Promise.all([
    from.number === 0
      ? filesAt(core, to.number)
      : netRevisions(core, { after: from.number, upTo: to.number }),
    core.db.query<Point & { id: string }>(sql`
      SELECT project.id, newest.* FROM "Project" project, LATERAL (
        SELECT number, oid FROM "Commit" WHERE "projectId" = project.id AND number <= ${to.number}
        ORDER BY number DESC LIMIT 1) newest`),
  ]);
  return {
    ...to,
    tree: from.tree.with(revisions.map((revision) => treeEdit(revision, "after"))),
    newest: new Map(newest.map((point) => [point.id, point])),
  };
}

/** From the present files, with whatever came after `number` undone, so that history's length does not matter. */
function filesAt(core: Core, number: number): Promise<Span[]> {
  return core.db.query(sql`
    SELECT id AS path, blob AS after, executable FROM "MemoryFile" WHERE number <= ${number}
    UNION ALL (
      SELECT DISTINCT ON (path) path, before, "wasExecutable" FROM "Revision" WHERE number > ${number} ORDER BY path, number)`);
}
