import { isDeepStrictEqual } from "node:util";
import type { Table } from "../store/rows.ts";
import type { RowChanges, WriteStatement } from "../store/write-statement.ts";
import type { Columns } from "./filter.ts";

interface Change {
  table: Table;
  row: Columns;
  kind: "insert" | "update" | "delete";
  /** Those that an update has changed. */
  columns: Set<string>;
}

/** The rows that a write adds, changes and removes: for each, the sum of what the handler did to it. */
export class Effects {
  readonly statements: WriteStatement[] = [];
  private readonly tables = new Map<Table, Map<unknown, Change>>();

  get isEmpty(): boolean {
    return this.statements.length === 0 && [...this.tables.values()].every((changes) => changes.size === 0);
  }

  get size(): number {
    return [...this.tables.values()].reduce((sum, changes) => sum + changes.size, 0);
  }

  insert(table: Table, row: Columns): void {
    const replacesStored = this.changeOf(table, row)?.kind === "delete";
    this.record({
      table,
      row,
      kind: replacesStored ? "update" : "insert",
      columns: new Set(replacesStored ? Object.keys(row) : []),
    });
  }

  /** Changes `row` in place. */
  update(table: Table, row: Columns, patch: Columns): void {
    const change = this.changeOf(table, row) ?? { table, row, kind: "update", columns: new Set() };
    for (const [column, value] of Object.entries(patch)) {
      if (value === undefined || isDeepStrictEqual(row[column], value)) continue;
      row[column] = value;
      change.columns.add(column);
    }
    if (change.columns.size > 0) this.record(change);
  }

  delete(table: Table, row: Columns): void {
    if (this.inserts(table, row)) this.tables.get(table)?.delete(row.id);
    else this.record({ table, row, kind: "delete", columns: new Set() });
  }

  inserts(table: Table, row: Columns): boolean {
    return this.changeOf(table, row)?.kind === "insert";
  }

  deletes(table: Table, id: unknown): boolean {
    return this.tables.get(table)?.get(id)?.kind === "delete";
  }

  touches(table: Table): boolean {
    return Boolean(this.tables.get(table)?.size);
  }

  changedIn(table: Table): Columns[] {
    return [...(this.tables.get(table)?.values() ?? [])].map(({ row }) => row);
  }

  /** A statement changes a row once. Of two changes to one row, only an update can be folded into the one before it. */
  canTake(later: Effects): boolean {
    return later.changes().every(({ table, row, kind }) => {
      const earlier = this.changeOf(table, row);
      return !earlier || (kind === "update" && earlier.kind !== "delete");
    });
  }

  /** Adds a later write's changes. It alters no row in place, since each write's events and answer show its own. */
  take(later: Effects): this {
    for (const change of later.changes()) {
      const earlier = this.changeOf(change.table, change.row);
      if (!earlier) {
        this.record(change);
        continue;
      }
      const row = { ...earlier.row };
      for (const column of change.columns) row[column] = change.row[column];
      this.record({ ...earlier, row, columns: new Set([...earlier.columns, ...change.columns]) });
    }
    return this;
  }

  /** In groups that one INSERT, UPDATE or DELETE can make. */
  grouped(): RowChanges[] {
    const groups = new Map<string, RowChanges>();
    for (const changes of this.tables.values()) {
      for (const { table, kind, row, columns: changed } of changes.values()) {
        const columns = kind === "update" ? [...changed].sort() : [];
        const shape = `${kind} ${table} ${columns}`;
        if (!groups.has(shape)) groups.set(shape, { table, kind, columns, rows: [] });
        groups.get(shape)?.rows.push(row);
      }
    }
    return [...groups.values()];
  }

  private changes(): Change[] {
    return [...this.tables.values()].flatMap((changes) => [...changes.values()]);
  }

  private changeOf(table: Table, row: Columns): Change | undefined {
    return this.tables.get(table)?.get(row.id ?? row);
  }

  private record(change: Change): void {
    const changes = this.tables.get(change.table) ?? new Map<unknown, Change>();
    this.tables.set(change.table, changes.set(change.row.id ?? change.row, change));
  }
}
