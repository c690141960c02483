import { labelKey, MAX_LABEL_LENGTH, MAX_LABELS_ON_TASK } from "../board/index.ts";
import { fitsIn, quoted, refuse, storable, textLimits } from "../kernel/index.ts";
import type { ImportedEntry, ImportedTask, Note } from "./records.ts";
import { nameOf } from "./report.ts";

const KEY_LENGTH = 200;
const URL_LENGTH = 2000;
const TEXT_CUT = `Texts of more than ${textLimits.comment.toLocaleString("en")} characters are cut off there.`;

type TakeNote = (note: Note) => void;

/** The task within Dugout's limits, which importing it does not otherwise check. */
export function fitTask(task: ImportedTask, note: TakeNote): ImportedTask {
  const title = oneLine(task.title);
  if (!title) refuse("BAD_INPUT", `There is no title in ${task.place}. Give it one, or remove it.`);
  const key = shortLine(task.key, KEY_LENGTH);
  const where = nameOf({ key, title });
  let description = task.description ?? "";
  if (!fitsIn(title, textLimits.title)) {
    note({ what: "Long titles are shortened, and stand in full above the description.", where });
    description = `${title}\n\n${description}`.trimEnd();
  }
  if (!fitsIn(description, textLimits.description)) note({ what: TEXT_CUT, where });
  return {
    ...task,
    key,
    title: cut(title, textLimits.title),
    description: cut(description, textLimits.description),
    url: task.url && task.url.length <= URL_LENGTH && /^https?:\/\/\S+$/.test(task.url) ? task.url : null,
    statusName: shortLine(task.statusName, textLimits.name),
    author: shortLine(task.author, textLimits.name),
    assignee: shortLine(task.assignee, textLimits.title),
    labels: fitLabels(task.labels ?? [], where, note),
    entries: (task.entries ?? []).map((entry) => fitEntry(entry, where, note)),
  };
}

export function fitEntry(entry: ImportedEntry, task: string, note: TakeNote): ImportedEntry {
  if (!fitsIn(entry.body, textLimits.comment)) note({ what: TEXT_CUT, where: `A comment on ${task}` });
  const author = shortLine(entry.author, textLimits.name);
  return { ...entry, author, body: cut(entry.body, textLimits.comment) };
}

type Labels = NonNullable<ImportedTask["labels"]>;

function fitLabels(given: Labels, where: string, note: TakeNote): Labels {
  const labels = new Map<string, Labels[number]>();
  for (const label of given) {
    const name = shortLine(label.name.replace(/ ?, ?/g, " "), MAX_LABEL_LENGTH);
    if (!name) continue;
    if (name !== oneLine(label.name)) {
      const what = `Labels are renamed, since they have no commas and at most ${MAX_LABEL_LENGTH} characters.`;
      note({ what, where: `${where}: ${quoted(label.name)} becomes ${quoted(name)}` });
    }
    if (!labels.has(labelKey(name))) labels.set(labelKey(name), { ...label, name });
  }
  const kept = [...labels.values()];
  const over = kept.splice(MAX_LABELS_ON_TASK).map(({ name }) => name);
  if (over.length > 0) {
    const what = `Labels beyond a task's ${MAX_LABELS_ON_TASK} are left out.`;
    note({ what, where: `${where}: ${over.join(", ")}` });
  }
  return kept;
}

/** Without the controls with which a name could pass for another, or move a terminal's cursor. */
function oneLine(text: string): string {
  return storable(text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, " ")).trim();
}

function shortLine(text: string | null | undefined, limit: number): string | null {
  return cut(oneLine(text ?? ""), limit) || null;
}

function cut(text: string, limit: number): string {
  if (fitsIn(text, limit)) return text;
  return `${[...text.slice(0, 2 * limit)].slice(0, limit - 1).join("")}…`;
}
