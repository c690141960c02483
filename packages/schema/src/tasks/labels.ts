import { byName, labelsIn, labelsOf } from "@dugout/core/board";
import { LabelColour } from "@dugout/core/enums";
import type { Label } from "@dugout/core/kernel";
import { builder } from "../builder.ts";
import { TaskType } from "./task.ts";

const LabelColourType = builder.enumType(LabelColour, { name: "LabelColour" });

const LabelType = builder.objectRef<Label>("Label").implement({
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name"),
    colour: t.expose("colour", { type: LabelColourType }),
  }),
});

builder.prismaObjectField("Project", "labels", (t) =>
  t.field({
    type: [LabelType],
    description: "By name.",
    resolve: (project, _, { viewer }) => byName(labelsIn(viewer.directory, project.id)),
  }),
);

builder.prismaObjectField(TaskType, "labels", (t) =>
  t.field({
    select: { labelIds: true },
    type: [LabelType],
    description: "By name.",
    // A row may name a label that was made after this request began.
    resolve: (task, _, { core, viewer: { directory } }) =>
      task.labelIds.every((id) => directory.labels.has(id))
        ? labelsOf(directory, task)
        : core.directories.fresh().then((fresh) => labelsOf(fresh, task)),
  }),
);
