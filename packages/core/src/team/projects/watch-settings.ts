import { hash } from "node:crypto";
import {
  type Caller,
  type Draft,
  giveWay,
  idsOf,
  standingIn,
  subscription,
  type Table,
  type Viewer,
  visibleProjects,
} from "../../kernel/index.ts";

/** A project's settings that are not in the directory. */
const SETTINGS: Table[] = ["View", "Grant", "CodeRepository", "SetupCommand", "MergeRules"];

export function announceSettings(draft: Draft): void {
  if (SETTINGS.some((table) => draft.effects.touches(table))) draft.signal("settings", draft.project.id);
}

/** Counts from 0, at once, and on by one whenever something has changed in the caller's own projects or standing. */
export function watchSettings(caller: Caller): AsyncIterableIterator<{ count: number }> {
  return subscription(
    caller,
    () => {},
    async function* (watch) {
      watch.listenToDirectory();
      watch.listen("settings", (ids) => ids.some((id) => standingIn(caller.viewer, id)));
      let [told, count] = ["", 0];
      for (let ids: string[] | null = []; ids; ids = await watch.next()) {
        // A new directory can come before the caller has been checked against it.
        const { viewer, core } = caller;
        const newest = await core.directories.current();
        const checked = viewer.directory === newest ? viewer : await viewer.recheck(newest);
        // Every open tab of a project's people comes here at once.
        const pause = giveWay();
        if (pause) await pause;
        const seen = digestOf(checked);
        if (seen !== told || ids.length > 0) yield { count: count++ };
        told = seen;
      }
    },
  );
}

/** Equal for as long as the part of the directory that concerns the viewer is. */
function digestOf(viewer: Viewer): string {
  const { directory, actor } = viewer;
  const { rows } = directory;
  if (actor.globalAdmin) return Object.values(rows).map(digestOfList).join();
  const projects = visibleProjects(viewer);
  const visible = new Set<string | null>(idsOf(projects));
  const memberships = rows.memberships.filter(({ projectId }) => visible.has(projectId));
  const members = new Set(memberships.map(({ personId }) => personId));
  const actors = rows.actors.filter(
    (each) => each.globalAdmin || members.has(each.id) || visible.has(each.projectId),
  );
  const own = [
    ...[actor, projects, memberships, actors],
    actors.map((each) => each.runtime && directory.disconnection(each)),
    rows.labels.filter(({ projectId }) => visible.has(projectId)),
    rows.runners.filter(({ ownerId }) => ownerId === actor.id || members.has(ownerId)),
    rows.tokens.filter(({ actorId }) => actorId === actor.id),
  ];
  return hash("sha1", JSON.stringify(own));
}

const listNumbers = new WeakMap<object, number>();
let lists = 0;

/** A list of the directory stays the same object for as long as none of its rows changes. */
function digestOfList(list: object): number {
  if (!listNumbers.has(list)) listNumbers.set(list, ++lists);
  return listNumbers.get(list) as number;
}
