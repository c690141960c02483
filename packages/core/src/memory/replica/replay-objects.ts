import type { GitObject } from "@dugout/memory";
import { type Core, giveWay } from "../../kernel/index.ts";
import { wholeContents } from "../files/deltas.ts";
import type { MemoryState } from "../files/snapshots.ts";
import { editToAfter } from "../history/revisions.ts";
import { type CommitPoint, lastCommitWithin, revisionsOfCommits } from "../sql.ts";

const MAX_COMMITS = 500;
const MAX_BYTES = 16_000_000;

/** Hands over the Git objects of the next commits after `from`, a batch that fits in memory, and returns where it got to. */
export async function nextObjects(
  core: Core,
  from: MemoryState,
  to: CommitPoint,
  take: (object: GitObject) => void | Promise<void>,
): Promise<MemoryState> {
  const upTo = await batchEnd(core, from.number, Math.min(to.number, from.number + MAX_COMMITS));
  const where = { number: { gt: from.number, lte: upTo } };
  const commits = await core.db.prisma.commit.findMany({
    where,
    select: { number: true, oid: true, object: true },
    orderBy: { number: "asc" },
  });
  const rows = await core.db.query(revisionsOfCommits({ after: from.number, upTo }));
  const blobs = await wholeContents(core, rows);
  const revisions = new Map(commits.map(({ number }): [number, typeof rows] => [number, []]));
  for (const row of rows) revisions.get(row.number)?.push(row);

  let state = from;
  for (const { number, oid, object: stored } of commits) {
    const object = Buffer.from(stored);
    const changed = revisions.get(number) ?? [];
    const tree = state.tree.with(changed.map(editToAfter));
    if (!object.toString("latin1", 0, 45).endsWith(tree.oid))
      throw new Error(`The revisions of commit ${oid} do not make its tree`);
    for (const { after } of changed) {
      if (after) await take({ oid: after, type: "blob", bytes: blobs.get(after) as Buffer });
      await giveWay();
    }
    for (const folder of tree.objectsSince(state.tree)) await take(folder);
    await take({ oid, type: "commit", bytes: object });
    state = { number, oid, tree };
    await giveWay();
  }
  return state;
}

async function batchEnd(core: Core, after: number, most: number): Promise<number> {
  const fitting = await core.db.first(lastCommitWithin({ after, upTo: most, maxBytes: MAX_BYTES }));
  return fitting?.number ?? after + 1;
}
