import { type Columns, matches, valuesOf } from "./filter.ts";

/** The rows of one table that a draft has read or written: one object for each, as the draft has left it. */
export class HeldRows {
  /** By id, or by the row itself in a table without ids. */
  private readonly rows = new Map<unknown, Columns>();
  private readonly deleted = new Set<unknown>();
  /** By column and value, each made at first use. A row stays listed under a value that it has lost. */
  private readonly indexes = new Map<string, Map<unknown, Set<Columns>>>();

  get size(): number {
    return this.rows.size;
  }

  get(id: unknown): Columns | undefined {
    return this.rows.get(id);
  }

  isDeleted(id: unknown): boolean {
    return this.deleted.has(id);
  }

  all(): Iterable<Columns> {
    return this.rows.values();
  }

  /** Call for a new row, and again whenever it has changed. */
  put(row: Columns): Columns {
    this.rows.set(row.id ?? row, row);
    this.deleted.delete(row.id);
    for (const [column, index] of this.indexes) list(index, row[column], row);
    return row;
  }

  /** Holds a copy of a stored row, unless the draft has it already or has deleted it. */
  adopt(stored: Columns): Columns | undefined {
    return this.deleted.has(stored.id) ? undefined : (this.rows.get(stored.id) ?? this.put({ ...stored }));
  }

  delete(id: unknown): void {
    this.rows.delete(id);
    this.deleted.add(id);
  }

  /** The filter's first condition picks the index, so that a search costs what it finds. */
  find(filter: Columns): Columns[] {
    const [column = "", condition = {}] = Object.entries(filter)[0] ?? [];
    const listed = valuesOf(condition)?.flatMap((value) => [...(this.indexOn(column).get(value) ?? [])]);
    return [...new Set(listed ?? this.all())].filter(
      (row) => this.rows.get(row.id ?? row) === row && matches(row, filter),
    );
  }

  private indexOn(column: string): Map<unknown, Set<Columns>> {
    let index = this.indexes.get(column);
    if (!index) {
      index = new Map();
      for (const row of this.all()) list(index, row[column], row);
      this.indexes.set(column, index);
    }
    return index;
  }
}

function list(index: Map<unknown, Set<Columns>>, value: unknown, row: Columns): void {
  for (const key of Array.isArray(value) ? value : [value])
    index.set(key, (index.get(key) ?? new Set()).add(row));
}
