import type pg from "pg";
import type { Database } from "./database.ts";
import type { Table } from "./rows.ts";
import {
  type Conditions,
  changeRows,
  inTransaction,
  type RowChanges,
  type WriteStatement,
  writeStatement,
} from "./write-statement.ts";

/** Nothing else is served while a statement is encoded and sent, which for this much takes about 10 ms. */
const PART_BYTES = 500_000;
/** About what a column's name and a short value take in JSON. */
const COLUMN_BYTES = 30;

/** The tables of which one write can change thousands of rows, or megabytes. */
const BULKY: Table[] = ["Task", "Entry", "Event", "Run", "InboxItem", "Delivery", "Revision", "MemoryFile"];

export function isLarge(changes: RowChanges[]): boolean {
  return changes.some(isBulk);
}

/**
 * Applies a write as one transaction of several statements. The first checks the conditions and takes the locks, as the
 * whole write would, and the bulk of the rows follows it.
 */
export async function writeInParts(
  db: Database,
  conditions: Conditions,
  changes: RowChanges[],
  others: WriteStatement[],
  connection: pg.PoolClient | undefined,
): Promise<void> {
  if (!connection) return inTransaction(db, (own) => writeInParts(db, conditions, changes, others, own));
  const later = changes.filter((group) => isBulk(group) && mayFollow(group, changes));
  const first = changes.filter((group) => !later.includes(group));
  await db.query(writeStatement(conditions, first, others), connection, { prepared: false });
  for (const group of later) {
    for (const rows of partsOf(group))
      await db.query(changeRows({ ...group, rows }), connection, { prepared: false });
  }
}

function isBulk(group: RowChanges): boolean {
  if (group.kind === "delete" || !BULKY.includes(group.table)) return false;
  const [first = []] = partsOf(group);
  return first.length < group.rows.length;
}

/** A foreign key is checked at the end of each statement, so a new row must not come after one that refers to it. */
function mayFollow({ table, kind }: RowChanges, changes: RowChanges[]): boolean {
  if (kind !== "insert") return true;
  return table === "Entry" ? !changes.some((other) => other.table === "CommentVersion") : table !== "Task";
}

function* partsOf({ kind, rows, columns }: RowChanges): Generator<RowChanges["rows"]> {
  let [from, bytes] = [0, 0];
  for (const [index, row] of rows.entries()) {
    if (bytes > PART_BYTES) {
      yield rows.slice(from, index);
      [from, bytes] = [index, 0];
    }
    // One row is never cut, so it need not be measured.
    if (rows.length === 1) break;
    for (const column of kind === "insert" ? Object.keys(row) : columns)
      bytes += COLUMN_BYTES + ((row[column] as { length?: number } | null)?.length ?? 0);
  }
  yield rows.slice(from);
}
