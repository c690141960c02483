import { z } from "zod";
import { type Directory, type Label, line, type Task } from "../../kernel/index.ts";

export const MAX_LABELS = 200;
export const MAX_LABELS_ON_TASK = 20;
export const MAX_LABEL_LENGTH = 40;

/** The thread lists labels with commas between them. */
export const labelName = line(MAX_LABEL_LENGTH).regex(/^[^,]*$/, "has a comma. Give each label by itself");
export const labelNames = z.array(labelName).max(MAX_LABELS_ON_TASK).nullish();

/** Equal for two spellings of one label. */
export function labelKey(name: string): string {
  return name.trim().normalize("NFC").toLowerCase();
}

export function byName<Named extends { name: string }>(rows: Named[]): Named[] {
  return rows.toSorted((a, b) => labelKey(a.name).localeCompare(labelKey(b.name), "en"));
}

export function labelsIn(directory: Directory, projectId: string): Label[] {
  return directory.rows.labels.filter((label) => label.projectId === projectId);
}

export function labelsOf(directory: Directory, task: Pick<Task, "labelIds">): Label[] {
  return byName(task.labelIds.flatMap((id) => directory.labels.get(id) ?? []));
}
