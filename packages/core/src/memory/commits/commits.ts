import {
  type Caller,
  type Core,
  idsOf,
  inLists,
  notFound,
  padded,
  quoted,
  type Row,
  refuse,
  type Viewer,
  visibleProjects,
  type Where,
} from "../../kernel/index.ts";

export type Commit = Omit<Row<"Commit">, "object">;

/** Null for a global admin, who sees them all. */
export function visibleProjectIds(viewer: Viewer): string[] | null {
  return viewer.actor.globalAdmin ? null : idsOf(visibleProjects(viewer));
}

export function inVisibleProjects(viewer: Viewer): Where<"Commit"> {
  const ids = visibleProjectIds(viewer);
  return ids ? { projectId: { in: padded(ids) } } : {};
}

/** By its id or the first seven or more characters of it, if the caller can see its project. */
export async function findCommit({ core, viewer }: Caller, reference: string): Promise<Commit> {
  const start = reference.trim().toLowerCase();
  if (!/^[0-9a-f]{7,40}$/.test(start)) notFound("commit", reference.trim());
  // Ids sort by their bytes, and "g" follows the last hexadecimal digit.
  const [commit, other] = await core.db.prisma.commit.findMany({
    where: { oid: { gte: start, lt: `${start}g` }, ...inVisibleProjects(viewer) },
    omit: { object: true },
    orderBy: { oid: "asc" },
    take: 2,
  });
  if (other) refuse("BAD_INPUT", `Several commits begin with ${quoted(start)}. Give more of the id.`);
  return commit ?? notFound("commit", start);
}

/** Of any project. The caller checks who may see them. */
export async function commitsByOid(core: Core, oids: readonly string[]): Promise<Map<string, Commit>> {
  const commits = await readCommits(
    core,
    [...inLists(oids)].map((list) => ({ oid: { in: list } })),
  );
  return new Map(commits.map((commit) => [commit.oid, commit]));
}

export async function commitsByNumber(core: Core, numbers: readonly number[]): Promise<Map<number, Commit>> {
  const commits = await readCommits(
    core,
    [...inLists(numbers)].map((list) => ({ number: { in: list } })),
  );
  return new Map(commits.map((commit) => [commit.number, commit]));
}

export function subjectOf({ message }: { message: string }): string {
  return message.split("\n", 1)[0] ?? "";
}

async function readCommits(core: Core, batches: Where<"Commit">[]): Promise<Commit[]> {
  const read = batches.map((where) => core.db.prisma.commit.findMany({ where, omit: { object: true } }));
  return (await Promise.all(read)).flat();
}
