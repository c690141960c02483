import type { FileChange } from "@dugout/memory";
import type { Caller, Core } from "../../kernel/index.ts";
import { all, sql } from "../../kernel/store/sql.ts";
import { visibleTo } from "../commits/commits.ts";
import { readChanges } from "../files/blobs.ts";
import { pointOf, resolveOid } from "../files/snapshots.ts";
import { pathFilter } from "./history.ts";
import { netRevisions, type Span, under } from "./revisions.ts";

/** What each of these commits changed, in the order of `numbers`. */
export async function changesOf(core: Core, numbers: readonly number[]): Promise<FileChange[][]> {
  const revisions = await core.db.query<Span & { number: number }>(sql`
    SELECT number, path, before, after, "wasExecutable", executable FROM "Revision"
    WHERE number = ANY(${numbers}) ORDER BY number, path`);
  const changes = await readChanges(core, revisions);
  const byNumber = new Map(numbers.map((number): [number, FileChange[]] => [number, []]));
  for (const [index, { number }] of revisions.entries())
    byNumber.get(number)?.push(changes[index] as FileChange);
  return numbers.map((number) => byNumber.get(number) ?? []);
}

/** The paths alone, which needs no file to be read. */
export async function pathsOf(core: Core, numbers: readonly number[]): Promise<string[][]> {
  const rows = await core.db.query<{ number: number; paths: string[] }>(
    sql`SELECT number, array_agg(path ORDER BY path) AS paths FROM "Revision" WHERE number = ANY(${numbers}) GROUP BY number`,
  );
  const byNumber = new Map(rows.map(({ number, paths }) => [number, paths]));
  return numbers.map((number) => byNumber.get(number) ?? []);
}

/** Between any two commits, in either order, of what the caller can see. */
export async function diffMemory(
  caller: Caller,
  input: { from: string; to: string; path?: string | null | undefined },
): Promise<FileChange[]> {
  const { core, viewer } = caller;
  const path = await pathFilter(caller, input.path);
  const numberOf = async (reference: string): Promise<number> =>
    (await pointOf(core, await resolveOid(caller, reference))).number;
  const [from, to] = await Promise.all([numberOf(input.from), numberOf(input.to)]);
  const where = all(visibleTo(viewer), path !== null && sql`(path = ${path} OR ${under(path)})`);
  const spans = await netRevisions(core, { after: Math.min(from, to), upTo: Math.max(from, to) }, where);
  const changes = await readChanges(core, spans);
  return from < to
    ? changes
    : changes.map(({ path, before, after }) => ({ path, before: after, after: before }));
}
