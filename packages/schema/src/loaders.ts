import type { Actor, Core, Row, RowSelection, TableWithId } from "@dugout/core/kernel";
import DataLoader from "dataloader";
import type { GraphQLResolveInfo } from "graphql";
import type { Context } from "./builder.ts";
import { selection } from "./selection.ts";

export type Loader<T> = (context: Context, id: string, info?: GraphQLResolveInfo) => T;

/** Gathers the loads of one pass over a result into one call. Nothing is remembered, so nothing goes stale. */
export function batched<Key, Value>(
  load: (context: Context, keys: readonly Key[]) => Promise<Value[]>,
): (context: Context, key: Key) => Promise<Value> {
  const loaders = new WeakMap<Context, DataLoader<Key, Value>>();
  return (context, key) => {
    let loader = loaders.get(context);
    if (!loader) {
      loader = new DataLoader((keys) => load(context, keys), { cache: false });
      loaders.set(context, loader);
    }
    return loader.load(key);
  };
}

/** Like `batched`, with one call for each different value of `shared`. */
export function batchedBy<Shared, Value>(
  load: (context: Context, ids: string[], shared: Shared) => Promise<Value[]>,
): (context: Context, id: string, shared: Shared) => Promise<Value> {
  const loaders = new WeakMap<Context, Map<string, DataLoader<string, Value>>>();
  return (context, id, shared) => {
    const own = loaders.get(context) ?? new Map<string, DataLoader<string, Value>>();
    const key = JSON.stringify(shared);
    const loader = own.get(key) ?? new DataLoader((ids) => load(context, [...ids], shared), { cache: false });
    loaders.set(context, own.set(key, loader));
    return loader.load(id);
  };
}

/** Resolves a page under each row of a result, with one call for all the rows that ask for the same. */
export function pageOfEach<Arguments, Selected, Value>(
  list: (core: Core, ids: string[], args: Arguments, selected: Selected) => Promise<Value[]>,
): (parent: { id: string }, args: Arguments, context: Context, info: GraphQLResolveInfo) => Promise<Value> {
  const load = batchedBy(({ core }, ids, asked: [Arguments, Selected]) => list(core, ids, ...asked));
  return ({ id }, args, context, info) => load(context, id, [args, selection(context, info, "nodes")]);
}

const loadRows = batchedBy(
  async ({ core }, ids, [table, selected]: [TableWithId, RowSelection<TableWithId>]) => {
    const rows = await core.db.byIds(table, ids, selected);
    return ids.map((id) => rows.get(id));
  },
);

/** For an id that a stored row holds. Whether the viewer may see the row is the caller's to know. */
export function loadRow<T extends TableWithId>(
  context: Context,
  table: T,
  id: string,
  selected: RowSelection<T> = {},
): Promise<Row<T>> {
  return loadRows(context, id, [table, selected as RowSelection<TableWithId>]) as Promise<Row<T>>;
}

/** With its field's `info`, it reads what the request selects of the row. Without, it reads every column. */
export function rowLoader<T extends TableWithId>(table: T): Loader<Promise<Row<T>>> {
  return (context, id, info) =>
    loadRow(context, table, id, info && selection<RowSelection<T>>(context, info));
}

export const loadTask = rowLoader("Task");
export const loadEntry = rowLoader("Entry");
export const loadRun = rowLoader("Run");

/** A row may name an actor who was added after this request began. */
export function loadActor({ core, viewer }: Context, id: string): Actor | Promise<Actor> {
  return viewer.directory.actors.get(id) ?? core.directories.fresh().then((directory) => directory.actor(id));
}

/** Loads what an optional column names. */
export function optional<T>(
  load: Loader<T>,
  context: Context,
  id: string | null,
  info?: GraphQLResolveInfo,
): T | null {
  return id === null ? null : load(context, id, info);
}
