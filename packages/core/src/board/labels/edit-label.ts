import { z } from "zod";
import { LabelColour } from "../../generated/prisma/enums.ts";
import {
  type Caller,
  identifier,
  type Label,
  notFound,
  type Project,
  projectOperation,
  quoted,
  refuse,
  standingIn,
} from "../../kernel/index.ts";
import { renameLabelInViews } from "../views/rename-in-views.ts";
import { labelName } from "./label.ts";
import { labelNamed } from "./set-labels.ts";
import { takeLabelOff } from "./sql.ts";

export const updateLabel = projectOperation({
  input: z.object({
    label: identifier,
    name: labelName.optional(),
    colour: z.enum(LabelColour).meta({ apiType: "LabelColour" }).optional(),
  }),
  project: projectOfLabel,
  permit: "steer",
  async handle(draft, { label: id, ...changes }): Promise<Label> {
    const label = draft.directory.labels.get(id) ?? notFound("label", id);
    const namesake = changes.name && labelNamed(draft, changes.name);
    if (namesake && namesake !== label)
      refuse("CONFLICT", `There is a label ${quoted(namesake.name)} already. Choose another name.`, {
        field: "name",
      });
    if (changes.name) await renameLabelInViews(draft, label, changes.name);
    return draft.update("Label", label, changes);
  },
});

/** No thread records it: the label ceases to exist, and no task is edited. */
export const deleteLabel = projectOperation({
  input: z.object({ label: identifier }),
  project: projectOfLabel,
  permit: "administer",
  handle(draft, { label: id }): Project {
    draft.delete("Label", { id });
    draft.execute(takeLabelOff({ id }));
    return draft.project;
  },
});

function projectOfLabel({ viewer }: Caller, input: { label: string }): Project {
  const label = viewer.directory.labels.get(input.label);
  if (!label || !standingIn(viewer, label.projectId)) notFound("label", input.label);
  return viewer.directory.project(label.projectId);
}
