import { LabelColour } from "../../generated/prisma/enums.ts";
import { type Draft, idsOf, type Label, newId, refuse, type Task } from "../../kernel/index.ts";
import { changeField } from "../tasks/change-field.ts";
import { byName, labelKey, labelsIn, MAX_LABELS, MAX_LABELS_ON_TASK } from "./label.ts";

/** New labels take these in turn. Grey is left for people to choose. */
const COLOURS = Object.values(LabelColour).filter((colour) => colour !== "GREY");

/** The labels with these names, made where they are new. */
export function labelsNamed(draft: Draft, names: string[]): Label[] {
  return [...new Set(names.map((name) => labelNamed(draft, name) ?? addLabel(draft, name)))];
}

export function labelNamed(draft: Draft, name: string): Label | undefined {
  return knownLabels(draft).find((label) => labelKey(label.name) === labelKey(name));
}

export function changeLabels(draft: Draft, task: Task, add: string[], remove: string[]): void {
  if (add.length === 0 && remove.length === 0) return;
  const removed = remove.map(labelKey);
  if (add.some((name) => removed.includes(labelKey(name))))
    refuse("BAD_INPUT", "One of the labels is both added and removed. Choose one.");
  const before = knownLabels(draft).filter(({ id }) => task.labelIds.includes(id));
  const after = [...new Set([...before, ...labelsNamed(draft, add)])].filter(
    ({ name }) => !removed.includes(labelKey(name)),
  );
  if (after.length > MAX_LABELS_ON_TASK) {
    refuse("TOO_LARGE", `A task has at most ${MAX_LABELS_ON_TASK} labels. Remove one first.`, {
      limit: MAX_LABELS_ON_TASK,
    });
  }
  const shown = { before: listed(before), after: listed(after) };
  if (shown.before !== shown.after) changeField(draft, task, "LABELS", { labelIds: idsOf(after) }, shown);
}

function listed(labels: Label[]): string | null {
  return (
    byName(labels)
      .map(({ name }) => name)
      .join(", ") || null
  );
}

function knownLabels(draft: Draft): Label[] {
  return [...labelsIn(draft.directory, draft.project.id), ...draft.findAdded("Label", {})];
}

function addLabel(draft: Draft, name: string): Label {
  const count = knownLabels(draft).length;
  if (count >= MAX_LABELS) {
    refuse("TOO_LARGE", `A project has at most ${MAX_LABELS} labels. Use one that it has, or delete one.`, {
      limit: MAX_LABELS,
    });
  }
  const colour = COLOURS[count % COLOURS.length] as LabelColour;
  return draft.insert("Label", { id: newId(), projectId: draft.project.id, name, colour });
}
