import { z } from "zod";
import { ViewLayout } from "../../generated/prisma/enums.ts";
import {
  type Caller,
  type CallerDraft,
  findProject,
  identifier,
  line,
  newId,
  type Project,
  permitWriting,
  projectOperation,
  quoted,
  reference,
  refuse,
  type View,
} from "../../kernel/index.ts";
import { labelKey } from "../labels/label.ts";
import { taskFilter, tasksWhere } from "../lists/task-filter.ts";
import { taskOrderInput } from "../lists/task-order.ts";
import { filterOf, findView, mayEditView, visibleView } from "./view.ts";

/** Of a project's shared views, and of each person's own there. */
const MAX_VIEWS = 50;

const fields = {
  name: line(60),
  filter: taskFilter.meta({ apiType: "ViewFilterInput" }).optional(),
  orderBy: taskOrderInput.optional(),
  layout: z.enum(ViewLayout).meta({ apiType: "ViewLayout" }).optional(),
  shared: z.boolean().optional().meta({ apiDescription: "Whether everybody in the project sees it." }),
};

export const createView = projectOperation({
  input: z.object({ project: reference, ...fields }),
  project: ({ viewer }, input) => findProject(viewer, input.project),
  permit: "read",
  async handle(
    draft,
    { name, filter = {}, orderBy = "MANUAL", layout = "BOARD", shared = false },
  ): Promise<View> {
    const place = { id: newId(), projectId: draft.project.id, ownerId: draft.viewer.actor.id };
    return checked(draft, draft.insert("View", { ...place, name, filter, orderBy, layout, shared }));
  },
});

export const updateView = projectOperation({
  input: z.object({ view: identifier, ...fields, name: fields.name.optional() }),
  project: projectOfView,
  permit: "read",
  async handle(draft, { view: id, ...changes }): Promise<View> {
    const view = await editable(draft, id);
    if (changes.shared === false && view.ownerId !== draft.viewer.actor.id)
      refuse("FORBIDDEN", "Only the person who made a view can make it private. Save a copy instead.");
    return checked(draft, draft.update("View", view, changes));
  },
});

export const deleteView = projectOperation({
  input: z.object({ view: identifier }),
  project: projectOfView,
  permit: "read",
  async handle(draft, { view: id }): Promise<Project> {
    draft.delete("View", await editable(draft, id));
    return draft.project;
  },
});

async function projectOfView(caller: Caller, input: { view: string }): Promise<Project> {
  return caller.viewer.directory.project((await findView(caller, input.view)).projectId);
}

async function editable(draft: CallerDraft, id: string): Promise<View> {
  const view = visibleView(draft.viewer, id, await draft.row("View", id));
  requireEditable(draft, view);
  return view;
}

function requireEditable({ viewer }: CallerDraft, view: View): void {
  permitWriting(viewer);
  if (viewer.actor.kind !== "PERSON") refuse("FORBIDDEN", "Views are for people. Filter the tasks directly.");
  if (!mayEditView(viewer, view))
    refuse("FORBIDDEN", "Only members share views or change shared ones. Save one of your own.");
}

async function checked(draft: CallerDraft, view: View): Promise<View> {
  requireEditable(draft, view);
  // It refuses a handle that names nobody.
  tasksWhere(draft.directory, [draft.project], filterOf(view), draft.now);
  const { projectId, shared, ownerId } = view;
  const peers = await draft.find("View", shared ? { projectId, shared } : { projectId, shared, ownerId });
  if (peers.some((other) => other !== view && labelKey(other.name) === labelKey(view.name)))
    refuse("CONFLICT", `There is a view ${quoted(view.name)} already. Choose another name.`, {
      field: "name",
    });
  if (peers.length > MAX_VIEWS)
    refuse("TOO_LARGE", `There are ${MAX_VIEWS} such views already. Delete one first.`, { limit: MAX_VIEWS });
  return view;
}
