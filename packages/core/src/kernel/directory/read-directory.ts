import type { Effects } from "../draft/effects.ts";
import type { Database } from "../store/database.ts";
import type { FindArguments, TableWithId } from "../store/rows.ts";
import { Directory, type DirectoryRows } from "./directory.ts";
import { directoryTrail, directoryVersion } from "./sql.ts";

type List = keyof DirectoryRows;
type AnyRow = { id: string };

/** The ids of the rows that one version added, changed or removed. */
export type ChangedIds = { [Name in List]?: string[] };

/** A new kind of row needs a line here and one in `DirectoryRows`. */
const tables = {
  projects: "Project",
  actors: "Actor",
  memberships: "Membership",
  tokens: "Token",
  credentials: "Credential",
  webhooks: "Webhook",
  labels: "Label",
  runners: "Runner",
} as const satisfies Record<List, TableWithId>;

const lists = Object.keys(tables) as List[];
const NAMES_A_TABLE = new RegExp(`"(${Object.values(tables).join("|")})"`);
const MAX_CHANGED_IDS = 100;

/** Updating `Instance` moves the directory's version and nothing else. */
export function changesDirectory(effects: Effects): boolean {
  return effects.touches("Instance") || lists.some((list) => effects.touches(tables[list]));
}

/** For the trail that a write leaves on `Instance`. Null where the nodes are to read the whole directory again. */
export function changedIds(effects: Effects): ChangedIds | null {
  if (effects.statements.some((statement) => NAMES_A_TABLE.test(statement.render([])))) return null;
  const changed = lists
    .map((list) => [list, effects.changedIn(tables[list]).map(({ id }) => id)] as const)
    .filter(([, ids]) => ids.length > 0);
  return changed.flatMap(([, ids]) => ids).length > MAX_CHANGED_IDS ? null : Object.fromEntries(changed);
}

/**
 * Given an earlier one, it reads only the rows that the trail names since. Undefined where the directory changed
 * meanwhile: tables read on both sides of a write would not fit together.
 */
export async function readDirectory(db: Database, earlier?: Directory): Promise<Directory | undefined> {
  const { version, trail } = (await db.first(directoryTrail())) ?? { version: 0, trail: [] };
  const steps = trail.flatMap((mark) => (earlier && mark.version > earlier.version ? mark.changed : []));
  const directory =
    earlier && steps.length === version - earlier.version
      ? await readChanges(db, earlier, version, steps)
      : await readAll(db, version);
  return version === (await storedVersion(db)) ? directory : undefined;
}

export async function storedVersion(db: Database): Promise<number> {
  return (await db.first(directoryVersion()))?.directoryVersion ?? 0;
}

async function readAll(db: Database, version: number): Promise<Directory> {
  const rows: Partial<Record<List, AnyRow[]>> = {};
  for (const list of lists)
    rows[list] = await db.findMany<TableWithId>(tables[list], {
      orderBy: { id: "asc" },
    } as FindArguments<TableWithId>);
  return new Directory(version, rows as DirectoryRows);
}

/** A list without a change stays the same object, and so keeps its indexes. */
async function readChanges(
  db: Database,
  earlier: Directory,
  version: number,
  steps: ChangedIds[],
): Promise<Directory> {
  const rows: Record<List, AnyRow[]> = { ...earlier.rows };
  const changed: Partial<Record<List, AnyRow[]>> = {};
  for (const list of lists) {
    const ids = [...new Set(steps.flatMap((step) => step[list] ?? []))];
    if (ids.length === 0) continue;
    const found = await db.byIds<TableWithId>(tables[list], ids);
    const [next, sides] = [[...rows[list]], [...found.values()] as AnyRow[]];
    for (const id of ids) {
      const [index, row] = [position(next, id), found.get(id)];
      sides.push(...next.splice(index, next[index]?.id === id ? 1 : 0, ...(row ? [row] : [])));
    }
    [rows[list], changed[list]] = [next, sides];
  }
  return new Directory(version, rows as DirectoryRows, {
    since: earlier.version,
    rows: changed as Partial<DirectoryRows>,
  });
}

/** Where the row with this id is, or belongs. */
function position(rows: AnyRow[], id: string): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((rows[middle] as AnyRow).id < id) low = middle + 1;
    else high = middle;
  }
  return low;
}
