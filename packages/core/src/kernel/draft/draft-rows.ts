import { giveWay } from "@dugout/memory/give-way";
import { type Database, inLists, MAX_LIST } from "../store/database.ts";
import type { FindArguments, Row, Table, TableWithId, Task, Where } from "../store/rows.ts";
import type { WriteStatement } from "../store/write-statement.ts";
import { Effects } from "./effects.ts";
import { type Columns, type Filter, matches, whereOf } from "./filter.ts";
import type { Foresight } from "./foresight.ts";
import { HeldRows } from "./held-rows.ts";
import { type AnyLookup, filterFor, type Lookup } from "./lookup.ts";
import type { Snapshot } from "./snapshot.ts";

/** A draft changes only its own project's tasks and runs, since only their sequence guards it. */
const PROJECTS_OWN: Table[] = ["Task", "Run"];
/** A handler that reads more often is in a long loop, and lets other requests in. An ordinary write never waits for them. */
const MANY_READS = 200;
/** The snapshot has no room for more tasks. */
const MAX_REMEMBERED = 2000;

/**
 * The database as one attempt at a write sees it: the stored rows, with the attempt's own changes laid over them.
 * A row that was read here is one object from then on, and shows every later change. Lists are oldest first.
 */
export class DraftRows {
  readonly effects = new Effects();
  private readonly tables = new Map<Table, HeldRows>();
  /** The keys whose stored rows are all held. */
  private readonly loaded = new Map<AnyLookup, Set<string>>();
  private reads = 0;

  constructor(
    private readonly db: Database,
    private readonly snapshot: Snapshot,
    private readonly foresight: Foresight | undefined,
  ) {}

  async row<T extends TableWithId>(table: T, id: string): Promise<Row<T> | undefined> {
    return (await this.rows(table, [id]))[0];
  }

  /** Those of these rows that exist. */
  async rows<T extends TableWithId>(table: T, ids: readonly string[]): Promise<Row<T>[]> {
    if (++this.reads > MANY_READS) await giveWay();
    const held = this.held(table);
    const missing = ids.filter((id) => {
      const known = table === "Task" && this.snapshot.tasks.get(id);
      return known ? !held.adopt(known) : !held.get(id) && !held.isDeleted(id);
    });
    for (const list of inLists(missing)) this.adopt(table, await this.read(table, { id: { in: list } }));
    return oldestFirst([...new Set(ids)].map((id) => held.get(id)).filter((row) => row !== undefined));
  }

  /** Put the most selective condition first. */
  async find<T extends Table>(table: T, filter: Filter<T>): Promise<Row<T>[]> {
    const stored = await this.read(table, filter);
    // Rows without an id are only ever added, so the draft holds no other version of a stored one.
    const unheld = stored.filter((row) => row.id === undefined);
    if (unheld.length === 0) this.adopt(table, stored);
    return oldestFirst([...unheld, ...this.held(table).find(filter)]);
  }

  /** For what only the database can answer, such as a condition on a relation. It chooses by the state before this write. */
  async findStored<T extends TableWithId>(table: T, where: Where<T>): Promise<Row<T>[]> {
    this.foresight?.giveUp();
    return oldestFirst(this.adopt(table, await this.db.findMany(table, { where } as FindArguments<T>)));
  }

  /** Like `findStored`, where there may be thousands. Prisma builds an answer's rows at one go, so they are read in parts. */
  async findStoredInParts<T extends TableWithId>(table: T, where: Where<T>): Promise<Row<T>[]> {
    this.foresight?.giveUp();
    const select = { id: true } as const;
    const found = await this.db.findMany<TableWithId>(table, { where } as FindArguments<TableWithId>, {
      select,
    });
    return this.rows(
      table,
      found.map(({ id }) => id),
    );
  }

  /** Among the rows that this write inserts. It takes no query. */
  findAdded<T extends Table>(table: T, filter: Filter<T>): Row<T>[] {
    const found = this.held(table).find(filter);
    return oldestFirst(found.filter((row) => this.effects.inserts(table, row)));
  }

  async lookUp<T extends TableWithId>(lookup: Lookup<T>, key: string): Promise<Row<T>[]> {
    if (++this.reads > MANY_READS) await giveWay();
    await this.preload(lookup, [key]);
    return oldestFirst(this.held(lookup.table).find(filterFor(lookup, [key])));
  }

  /** Spares a loop over many keys its query for each. Give the rows `expected` where a key may have thousands. */
  async preload<T extends TableWithId>(
    lookup: Lookup<T>,
    keys: readonly string[],
    expected = 0,
  ): Promise<void> {
    const { table } = lookup;
    const loaded = this.loaded.get(lookup) ?? new Set();
    this.loaded.set(lookup, loaded);
    const missing: string[] = [];
    for (const key of keys) {
      if (loaded.has(key) || this.effects.inserts(lookup.keys, { id: key })) continue;
      const remembered = this.snapshot.lookups.get(lookup)?.get(key);
      if (remembered) this.adopt(table, remembered);
      else missing.push(key);
    }
    for (const list of inLists(missing)) {
      const filter = filterFor(lookup, list);
      if (expected > MAX_LIST) await this.findStoredInParts(table, whereOf(filter as Filter<T>));
      else this.adopt(table, await this.read(table, filter));
    }
    for (const key of keys) loaded.add(key);
  }

  insert<T extends Table>(table: T, row: Row<T>): Row<T> {
    this.effects.insert(table, this.held(table).put(row));
    return row;
  }

  /** Writes only the columns that differ, and returns the row as changed. A row that the directory shares is copied first. */
  update<T extends TableWithId>(table: T, row: Row<T>, patch: Partial<Row<T>>): Row<T> {
    const held = this.held(table);
    if (held.isDeleted(row.id)) return row;
    if (PROJECTS_OWN.includes(table) && held.get(row.id) !== row)
      throw new Error(`Read this ${table} through the draft`);
    const own = held.get(row.id) ?? (Object.isFrozen(row) ? { ...row } : row);
    this.effects.update(table, own, patch);
    return held.put(own) as Row<T>;
  }

  /** Overwrites every column of a row that is known to exist, without reading it. */
  replace<T extends TableWithId>(table: T, row: Row<T>): Row<T> {
    const held = this.held(table);
    const own = held.get(row.id) ?? { id: row.id };
    this.effects.update(table, own, row);
    return held.put(own) as Row<T>;
  }

  delete<T extends Exclude<TableWithId, "Task">>(table: T, { id }: Pick<Row<T>, "id">): void {
    this.effects.delete(table, this.held(table).get(id) ?? { id });
    this.held(table).delete(id);
  }

  /** A change of many rows, as part of the write's statement. Nothing else in the write may read or touch them. */
  execute(statement: WriteStatement): void {
    this.effects.statements.push(statement);
  }

  /** Moves the snapshot on to the state that this draft leaves. */
  protected keepRows(): void {
    const { snapshot, effects } = this;
    if (this.held("Task").size > MAX_REMEMBERED) {
      snapshot.forget();
      return;
    }
    for (const task of this.held("Task").all()) snapshot.tasks.set(task.id as string, task as Task);
    for (const [lookup, answers] of snapshot.lookups) {
      for (const row of effects.changedIn(lookup.table)) answers.delete(row[lookup.column] as string);
    }
    for (const [lookup, keys] of this.loaded) {
      if (!lookup.remembered) continue;
      for (const key of keys)
        snapshot.remember(lookup, key, this.held(lookup.table).find(filterFor(lookup, [key])));
    }
    if (effects.statements.length > 0) snapshot.forget();
  }

  /** The rows as the writes before this one leave them, whether or not those are stored yet. */
  private async read<T extends Table>(table: T, filter: Columns): Promise<Columns[]> {
    const { db, foresight } = this;
    const load = (): Promise<Columns[]> =>
      db.findMany(table, { where: whereOf(filter as Filter<T>) } as FindArguments<T>);
    if (!foresight) return load();
    return foresight.overlay(table, foresight.read([table, filter], load), (row) => matches(row, filter));
  }

  private adopt(table: Table, stored: Columns[]): Columns[] {
    const foreign = (row: Columns): boolean =>
      PROJECTS_OWN.includes(table) && row.projectId !== this.snapshot.sequence.id;
    return stored
      .map((row) => (foreign(row) ? undefined : this.held(table).adopt(row)))
      .filter((row) => row !== undefined);
  }

  private held(table: Table): HeldRows {
    this.foresight?.requireHope();
    if (!this.tables.has(table)) this.tables.set(table, new HeldRows());
    return this.tables.get(table) as HeldRows;
  }
}

/** Numbers come before ids, which two nodes' clocks can put out of order. */
function oldestFirst<Result>(rows: Columns[]): Result[] {
  const age = (row: Columns): string | number => (row.number ?? row.seq ?? row.id) as string | number;
  return rows.sort((a, b) => (age(a) < age(b) ? -1 : age(a) > age(b) ? 1 : 0)) as Result[];
}
