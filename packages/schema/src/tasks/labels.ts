import { byName, deleteLabel, labelsIn, labelsOf, updateLabel } from "@dugout/core/board";
import { LabelColour } from "@dugout/core/enums";
import type { Label } from "@dugout/core/kernel";
import { builder } from "../builder.ts";
import { inputFrom } from "../derived-inputs.ts";
import { ProjectType } from "../projects/project.ts";
import { TaskType } from "./task.ts";

const LabelColourType = builder.enumType(LabelColour, {
  name: "LabelColour",
  values: Object.fromEntries(
    Object.keys(LabelColour).map((colour) => [
      colour,
      { description: `Shown with a mark in ${colour.toLowerCase()}.` },
    ]),
  ),
});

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

const UpdateLabelInput = inputFrom("UpdateLabelInput", updateLabel.input);

builder.mutationFields((t) => ({
  updateLabel: t.field({
    type: LabelType,
    description: "Renames or recolours a label, on every task and in every view that has it.",
    args: { input: t.arg({ type: UpdateLabelInput, required: true }) },
    resolve: (_, { input }, caller) => updateLabel(caller, input),
  }),
  deleteLabel: t.field({
    type: ProjectType,
    description: "Deletes a label, and takes it off every task.",
    args: { label: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => deleteLabel(caller, args),
  }),
}));
