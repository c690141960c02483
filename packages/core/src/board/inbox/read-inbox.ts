import {
  type Caller,
  type InboxItem,
  type Page,
  type PageRequest,
  readSqlPage,
  subscription,
  type Viewer,
  visibleProjects,
} from "../../kernel/index.ts";
import { all, type Sql, sql } from "../../kernel/store/sql.ts";

export interface InboxUpdate {
  openCount: number;
  item: InboxItem | null;
}

/** Items of a project that the person has left stay stored, and hidden. */
export function ownItems(viewer: Viewer): Sql {
  const projectIds = visibleProjects(viewer).map((project) => project.id);
  return sql`"personId" = ${viewer.actor.id} AND "projectId" = ANY(${projectIds})`;
}

/** Newest first. A null `open` lists both kinds. */
export function readInbox(
  { core, viewer }: Caller,
  request: PageRequest & { open?: boolean | null | undefined },
): Promise<Page<InboxItem>> {
  const where = all(ownItems(viewer), request.open != null && sql`open = ${request.open}`);
  return readSqlPage<InboxItem>(
    core.db,
    { from: sql`"InboxItem"`, where, key: "id", newestFirst: true },
    request,
  );
}

export function watchInbox(caller: Caller): AsyncIterableIterator<InboxUpdate> {
  const { db, directories } = caller.core;
  return subscription(
    caller,
    () => {},
    async function* (watch) {
      watch.listen(`inbox:${caller.viewer.actor.id}`);
      watch.listen("directory");
      let told: number | undefined;
      for (let ids: string[] | null = []; ids; ids = await watch.next()) {
        // The signal of a new directory can come before the caller has been checked against it.
        const { viewer } = caller;
        const newest = await directories.known();
        const own = ownItems(viewer.directory === newest ? viewer : await viewer.recheck(newest));
        const [items, open] = await Promise.all([
          db.query<InboxItem>(sql`SELECT * FROM "InboxItem" WHERE id = ANY(${ids}) AND ${own} ORDER BY id`),
          db.first<{ count: number }>(
            sql`SELECT count(*)::int AS count FROM "InboxItem" WHERE ${own} AND open`,
          ),
        ]);
        const openCount = open?.count ?? 0;
        if (items.length === 0 && openCount !== told) yield { openCount, item: null };
        for (const item of items) yield { openCount, item };
        told = openCount;
      }
    },
  );
}
