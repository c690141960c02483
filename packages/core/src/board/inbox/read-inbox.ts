import { isDeepStrictEqual } from "node:util";
import {
  activeProjects,
  type Caller,
  findProject,
  type InboxItem,
  type InboxKind,
  idsOf,
  notFound,
  oneOf,
  type Page,
  type PageRequest,
  padded,
  type RowSelection,
  readPage,
  subscription,
  type Viewer,
  type Where,
} from "../../kernel/index.ts";

export interface InboxUpdate {
  openCount: number;
  item: InboxItem | null;
}

/** Items of a project that the person has left, or that is archived, stay stored, and hidden. */
export function ownItems(viewer: Viewer): Where<"InboxItem"> {
  return { personId: viewer.actor.id, projectId: { in: padded(idsOf(activeProjects(viewer))) } };
}

/** Newest first. A null `open` lists both kinds. */
export function readInbox(
  { core, viewer }: Caller,
  request: PageRequest & {
    open?: boolean | null | undefined;
    kinds?: InboxKind[] | null | undefined;
    project?: string | null | undefined;
  },
  selected: RowSelection<"InboxItem">,
): Promise<Page<InboxItem>> {
  const where: Where<"InboxItem"> = {
    ...ownItems(viewer),
    open: request.open ?? undefined,
    kind: oneOf(request.kinds),
    AND: request.project == null ? [] : [{ projectId: findProject(viewer, request.project).id }],
  };
  return readPage(core.db, "InboxItem", { where, key: "id", newestFirst: true }, request, selected);
}

export async function findInboxItem({ core, viewer }: Caller, id: string): Promise<InboxItem> {
  const item = await core.db.prisma.inboxItem.findFirst({ where: { ...ownItems(viewer), id: id.trim() } });
  return item ?? notFound("inbox item", id.trim());
}

export function watchInbox(caller: Caller): AsyncIterableIterator<InboxUpdate> {
  const { db, directories } = caller.core;
  return subscription(
    caller,
    () => {},
    async function* (watch) {
      let signalled = true;
      watch.listen(`inbox:${caller.viewer.actor.id}`, () => (signalled = true));
      watch.listenToDirectory();
      let told: number | undefined;
      let counted: unknown;
      for (let ids: string[] | null = []; ids; ids = await watch.next()) {
        // A new directory can come before the caller has been checked against it.
        const { viewer } = caller;
        const newest = await directories.known();
        const own = ownItems(viewer.directory === newest ? viewer : await viewer.recheck(newest));
        // The directory matters here only for which projects count.
        if (!signalled && ids.length === 0 && isDeepStrictEqual(own, counted)) continue;
        [signalled, counted] = [false, own];
        const [items, openCount] = await Promise.all([
          db.prisma.inboxItem.findMany({
            where: { ...own, id: { in: padded(ids) } },
            orderBy: { id: "asc" },
          }),
          db.prisma.inboxItem.count({ where: { ...own, open: true } }),
        ]);
        if (items.length === 0 && openCount !== told) yield { openCount, item: null };
        for (const item of items) yield { openCount, item };
        told = openCount;
      }
    },
  );
}
