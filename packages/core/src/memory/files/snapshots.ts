import { NO_COMMIT, Tree } from "@dugout/memory";
import { LRUCache } from "lru-cache";
import { type Caller, type Core, notFound, perNode, standingIn, type Viewer } from "../../kernel/index.ts";
import { findCommit } from "../commits/commits.ts";
import { editToAfter, editToBefore, netRevisions } from "../history/revisions.ts";
import {
  allFilesAt,
  type CommitPoint,
  lastMove,
  namedFilesAt,
  newestCommit,
  newestOfEachProject,
  revisionsAfter,
} from "../sql.ts";

/** The whole memory at one commit. It never changes. */
export interface MemoryState extends CommitPoint {
  tree: Tree;
}

export interface Head extends MemoryState {
  /** Each project's newest commit, by the project's id. */
  newest: ReadonlyMap<string, CommitPoint>;
  /** No commit after this one has moved a file or an agent. */
  stillSince: number;
}

const BEGINNING: Head = { number: 0, oid: NO_COMMIT, tree: Tree.empty, newest: new Map(), stillSince: 0 };

/** Up to so many commits of other nodes are read one by one, and more by their net effect. */
const FEW_COMMITS = 64;

const snapshotsOf = perNode(() => ({
  head: BEGINNING,
  /** What this node has lately tried to commit, by id. If the database's newest commit is one, it becomes the head without being read back. */
  expected: new LRUCache<string, Head>({ max: 64 }),
  earlier: new LRUCache<string, MemoryState>({ max: 64 }),
}));

/** The newest commit, including any that was made before this call on another node. */
export async function headOf(core: Core): Promise<Head> {
  const known = snapshotsOf(core);
  const stored = await core.db.first(newestCommit());
  if (!stored || stored.number <= known.head.number) return known.head;
  return keepHead(core, known.expected.get(stored.oid) ?? (await catchUp(core, known.head, stored)));
}

/** For a commit that is known to be stored. */
export function keepHead(core: Core, head: Head): Head {
  const known = snapshotsOf(core);
  known.head = newestKnown(core, head);
  known.earlier.set(head.oid, head);
  return head;
}

/** This head, unless the node knows of a later one. */
export function newestKnown(core: Core, head: Head): Head {
  const known = snapshotsOf(core).head;
  return head.number > known.number ? head : known;
}

/** For a fork, whose newest commit is to have this tree in place of its own. */
export function pinHead(core: Core, head: Head): void {
  snapshotsOf(core).head = head;
  snapshotsOf(core).earlier.set(head.oid, head);
}

export function expectHead(core: Core, head: Head): void {
  snapshotsOf(core).expected.set(head.oid, head);
}

export async function pointOf(core: Core, oid: string): Promise<CommitPoint> {
  if (oid === NO_COMMIT) return BEGINNING;
  return (
    (await core.db.prisma.commit.findUnique({ where: { oid }, select: { number: true, oid: true } })) ??
    notFound("commit", oid)
  );
}

/** For a full id. Pass the head if it is at hand. */
export async function memoryAt(core: Core, oid: string, head?: Head): Promise<MemoryState> {
  const { earlier } = snapshotsOf(core);
  const cached = oid === head?.oid ? head : oid === NO_COMMIT ? BEGINNING : earlier.get(oid);
  if (cached) return cached;
  const point = await pointOf(core, oid);
  const later = head && head.number >= point.number ? head : await headOf(core);
  const since = await netRevisions(core, { after: point.number, upTo: later.number });
  const state = { ...point, tree: later.tree.with(since.map(editToBefore)) };
  earlier.set(oid, state);
  return state;
}

/**
 * Only these files of the memory at a commit. Unlike the whole, that costs the same however old the commit is.
 * A write passes its transaction's `read`.
 */
export async function partOfMemoryAt(
  core: Core,
  oid: string,
  paths: string[],
  head?: Head,
  read: <T>(question: unknown, load: () => Promise<T>) => Promise<T> = (_, load) => load(),
): Promise<MemoryState> {
  if (oid === head?.oid || oid === NO_COMMIT || snapshotsOf(core).earlier.has(oid))
    return memoryAt(core, oid, head);
  const files = await read([oid, paths], () => core.db.query(namedFilesAt({ oid, paths })));
  const { number } = files[0] ?? notFound("commit", oid);
  return { number, oid, tree: Tree.empty.with(files.map(editToAfter)) };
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
  let newest: CommitPoint = BEGINNING;
  for (const [projectId, point] of head.newest) {
    if (point.number > newest.number && standingIn(viewer, projectId)) newest = point;
  }
  return newest.oid;
}

async function catchUp(core: Core, from: Head, to: CommitPoint): Promise<Head> {
  if (from.number > 0 && to.number - from.number <= FEW_COMMITS) return followCommits(core, from, to);
  const [revisions, newest, moved] = await Promise.all([
    from.number === 0
      ? core.db.query(allFilesAt({ number: to.number }))
      : netRevisions(core, { after: from.number, upTo: to.number }),
    core.db.query(newestOfEachProject({ upTo: to.number })),
    core.db.first(lastMove({ upTo: to.number })),
  ]);
  return {
    ...to,
    tree: from.tree.with(revisions.map(editToAfter)),
    newest: new Map(newest.map((point) => [point.id, point])),
    stillSince: moved?.number ?? 0,
  };
}

async function followCommits(core: Core, from: Head, to: CommitPoint): Promise<Head> {
  const revisions = await core.db.query(revisionsAfter({ after: from.number, upTo: to.number }));
  const files = new Map(revisions.flatMap((each) => (each.path === null ? [] : [editToAfter(each)])));
  const newest = new Map(from.newest);
  for (const { projectId, number, oid } of revisions) newest.set(projectId, { number, oid });
  const stillSince = revisions.findLast(({ moves }) => moves)?.number ?? from.stillSince;
  return { ...to, tree: from.tree.with(files), newest, stillSince };
}
