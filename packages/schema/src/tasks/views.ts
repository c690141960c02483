import {
  createView,
  deleteView,
  filterOf,
  findView,
  listTasks,
  listViews,
  mayEditView,
  type TaskOrder,
  taskFilter,
  updateView,
} from "@dugout/core/board";
import type { View } from "@dugout/core/kernel";
import { builder } from "../builder.ts";
import { forwardArgs } from "../connections.ts";
import { inputFrom, outputFrom } from "../derived-inputs.ts";
import { loadActor } from "../loaders.ts";
import { PersonType } from "../people/actor.ts";
import { ProjectType } from "../projects/project.ts";
import { selection } from "../selection.ts";
import { TaskConnection, TaskOrderType } from "./task-lists.ts";

const ViewLayoutType = builder.enumType("ViewLayout", {
  values: {
    BOARD: { description: "A column for each status." },
    LIST: { description: "One row for each task." },
  } as const,
});

inputFrom("ViewFilterInput", taskFilter);
const ViewFilterType = outputFrom("ViewFilter", taskFilter);

const ViewType = builder.objectRef<View>("View").implement({
  description: "A filter and an order, saved under a name.",
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name"),
    shared: t.exposeBoolean("shared", { description: "Whether everybody in the project sees it." }),
    owner: t.field({ type: PersonType, resolve: (view, _, context) => loadActor(context, view.ownerId) }),
    layout: t.expose("layout", { type: ViewLayoutType }),
    orderBy: t.field({ type: TaskOrderType, resolve: (view) => view.orderBy as TaskOrder }),
    filter: t.field({ type: ViewFilterType, resolve: filterOf }),
    viewerCanEdit: t.boolean({ resolve: (view, _, { viewer }) => mayEditView(viewer, view) }),
    tasks: t.field({
      type: TaskConnection,
      args: forwardArgs,
      resolve(view, paging, caller, info) {
        const request = { ...filterOf(view), orderBy: view.orderBy as TaskOrder, ...paging };
        const project = caller.viewer.directory.project(view.projectId);
        return listTasks(caller, project, request, selection(caller, info, "nodes"));
      },
    }),
  }),
});

builder.queryField("view", (t) =>
  t.field({
    type: ViewType,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, caller) => findView(caller, id),
  }),
);

const CreateViewInput = inputFrom("CreateViewInput", createView.input);
const UpdateViewInput = inputFrom("UpdateViewInput", updateView.input);

builder.prismaObjectField("Project", "views", (t) =>
  t.field({
    type: [ViewType],
    description: "Your own and the shared ones, by name.",
    resolve: (project, _, caller) => listViews(caller, project),
  }),
);

builder.mutationFields((t) => ({
  createView: t.field({
    type: ViewType,
    description: "Saves a filter and an order for you, or with `shared` for the whole project.",
    args: { input: t.arg({ type: CreateViewInput, required: true }) },
    resolve: (_, { input }, caller) => createView(caller, input),
  }),
  updateView: t.field({
    type: ViewType,
    description:
      "Changes a view of your own, or a shared one. A `filter` replaces the whole of the earlier one.",
    args: { input: t.arg({ type: UpdateViewInput, required: true }) },
    resolve: (_, { input }, caller) => updateView(caller, input),
  }),
  deleteView: t.field({
    type: ProjectType,
    description: "Deletes a view of your own, or a shared one. Its tasks stay.",
    args: { view: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => deleteView(caller, args),
  }),
}));
