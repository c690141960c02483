import {
  type Caller,
  may,
  notFound,
  type Project,
  standingIn,
  type View,
  type Viewer,
} from "../../kernel/index.ts";
import { byName } from "../labels/label.ts";
import type { TaskFilter } from "../lists/task-filter.ts";

export function filterOf(view: View): TaskFilter {
  return view.filter as TaskFilter;
}

/** The caller's own and the shared ones, by name. */
export async function listViews({ core, viewer }: Caller, project: Project): Promise<View[]> {
  const where = { projectId: project.id, OR: [{ shared: true }, { ownerId: viewer.actor.id }] };
  return byName(await core.db.prisma.view.findMany({ where }));
}

export async function findView({ core, viewer }: Caller, id: string): Promise<View> {
  return visibleView(viewer, id, await core.db.prisma.view.findUnique({ where: { id } }));
}

export function visibleView(viewer: Viewer, id: string, view: View | null | undefined): View {
  const visible =
    view && standingIn(viewer, view.projectId) && (view.shared || view.ownerId === viewer.actor.id);
  return visible ? view : notFound("view", id);
}

/** A shared view is the team's, so any member may change it. */
export function mayEditView(viewer: Viewer, view: View): boolean {
  return view.shared ? may(viewer, "steer", view.projectId) : view.ownerId === viewer.actor.id;
}
