import {
  type Caller,
  type Core,
  notFound,
  quoted,
  type Row,
  refuse,
  type Viewer,
  visibleProjects,
} from "../../kernel/index.ts";
import { type Sql, sql } from "../../kernel/store/sql.ts";

export type Commit = Omit<Row<"Commit">, "object" | "agentId">;

/** The columns of a `Commit` besides its number. */
export const COMMIT_FIELDS: Sql = sql`
  oid, "projectId", kind, "authorId", "taskId", "runId", "proposalId", "revertedOid", message, "committedAt"`;

/** To select from. */
export const COMMITS: Sql = sql`(SELECT number, ${COMMIT_FIELDS} FROM "Commit") commit`;

/** A condition on `projectId`. */
export function visibleTo(viewer: Viewer): Sql {
  return viewer.actor.globalAdmin
    ? sql`true`
    : sql`"projectId" = ANY(${visibleProjects(viewer).map(({ id }) => id)})`;
}

/** By its id or the first seven or more characters of it, if the caller can see its project. */
export async function findCommit({ core, viewer }: Caller, reference: string): Promise<Commit> {
  const start = reference.trim().toLowerCase();
  if (!/^[0-9a-f]{7,40}$/.test(start)) notFound("commit", reference.trim());
  const [commit, other] = await core.db.query<Commit>(
    sql`SELECT * FROM ${COMMITS} WHERE oid >= ${start} AND oid < ${`${start}g`} AND ${visibleTo(viewer)} ORDER BY oid LIMIT 2`,
  );
  if (other) refuse("BAD_INPUT", `Several commits begin with ${quoted(start)}. Give more of the id.`);
  return commit ?? notFound("commit", start);
}

/** Whoever may see them: the caller checks. */
export async function commitsByOid(core: Core, oids: readonly string[]): Promise<Map<string, Commit>> {
  const commits = await core.db.query<Commit>(sql`SELECT * FROM ${COMMITS} WHERE oid = ANY(${oids})`);
  return new Map(commits.map((commit) => [commit.oid, commit]));
}

export async function commitsByNumber(core: Core, numbers: readonly number[]): Promise<Map<number, Commit>> {
  const commits = await core.db.query<Commit>(sql`SELECT * FROM ${COMMITS} WHERE number = ANY(${numbers})`);
  return new Map(commits.map((commit) => [commit.number, commit]));
}

export function subjectOf({ message }: { message: string }): string {
  return message.split("\n", 1)[0] ?? "";
}
