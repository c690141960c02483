import { setImmediate } from "node:timers/promises";
import type { GitObject } from "@dugout/memory";
import type { Core } from "../../kernel/index.ts";
import { sql } from "../../kernel/store/sql.ts";
import type { MemoryState, Point } from "../files/snapshots.ts";
import { type Span, treeEdit } from "../history/revisions.ts";

const MAX_COMMITS = 500;
const MAX_BYTES = 16_000_000;
const COMMITS_BETWEEN_PAUSES = 10;

/** Hands over the Git objects of the next commits after `from`, a batch that fits in memory, and returns where it got to. */
export async function nextObjects(
  core: Core,
  from: MemoryState,
  to: Point,
  take: (object: GitObject) => void | Promise<void>,
): Promise<MemoryState> {
  const upTo = await batchEnd(core, from.number, Math.min(to.number, from.number + MAX_COMMITS));
  const range = sql`number > ${from.number} AND number <= ${upTo}`;
  const commits = await core.db.query<Point & { object: Buffer }>(
    sql`SELECT number, oid, object FROM "Commit" WHERE ${range} ORDER BY number`,
  );
  const revisions = new Map(
    commits.map(({ number }): [number, (Span & { content: Buffer })[]] => [number, []]),
  );
  for (const row of await core.db.query<Span & { number: number; content: Buffer }>(
    sql`SELECT * FROM "Revision" WHERE ${range}`,
  )) {
    revisions.get(row.number)?.push(row);
  }

  let state = from;
  for (const { number, oid, object } of commits) {
    const changed = revisions.get(number) ?? [];
    const tree = state.tree.with(changed.map((revision) => treeEdit(revision, "after")));
    if (!object.toString("latin1", 0, 45).endsWith(tree.oid))
      throw new Error(`The revisions of commit ${oid} do not make its tree`);
    for (const { after, content } of changed)
      if (after) await take({ oid: after, type: "blob", bytes: content });
    for (const folder of tree.objectsSince(state.tree)) await take(folder);
    await take({ oid, type: "commit", bytes: object });
    state = { number, oid, tree };
    if (number % COMMITS_BETWEEN_PAUSES === 0) await setImmediate();
  }
  return state;
}

async function batchEnd(core: Core, after: number, most: number): Promise<number> {
  const fitting = await core.db.first<{ number: number | null }>(sql`
    SELECT max(number) AS number FROM (
      SELECT number, sum(coalesce(length(content), 0)) OVER (ORDER BY number) AS bytes FROM "Revision"
      WHERE number > ${after} AND number <= ${most}) running
    WHERE bytes <= ${MAX_BYTES}`);
  return fitting?.number ?? after + 1;
}
