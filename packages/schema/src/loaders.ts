import type { Actor, Core, Row, TableWithId } from "@dugout/core/kernel";
import DataLoader from "dataloader";
import type { Context } from "./builder.ts";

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

/** For a list under each row of a result: one call for all the rows that ask with the same arguments. */
export function batchedByArguments<Arguments, Value>(
  load: (core: Core, ids: string[], args: Arguments) => Promise<Value[]>,
): (parent: { id: string }, args: Arguments, context: Context) => Promise<Value> {
  const loaders = new WeakMap<Context, Map<string, DataLoader<string, Value>>>();
  return ({ id }, args, context) => {
    const own = loaders.get(context) ?? new Map<string, DataLoader<string, Value>>();
    const key = JSON.stringify(args);
    const loader =
      own.get(key) ?? new DataLoader((ids) => load(context.core, [...ids], args), { cache: false });
    loaders.set(context, own.set(key, loader));
    return loader.load(id);
  };
}

/** For ids that stored rows hold. Whether the viewer may see the row is the caller's to know. */
export function rowLoader<T extends TableWithId>(
  table: T,
): (context: Context, id: string) => Promise<Row<T>> {
  return batched(async ({ core }, ids: readonly string[]) => {
    const rows = await core.db.byIds(table, ids);
    return ids.map((id) => rows.get(id) as Row<T>);
  });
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
  load: (context: Context, id: string) => T,
  context: Context,
  id: string | null,
): T | null {
  return id === null ? null : load(context, id);
}
