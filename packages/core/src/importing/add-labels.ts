import { labelKey, labelsIn, labelsNamed, MAX_LABELS } from "../board/index.ts";
import type { Directory } from "../kernel/index.ts";
import type { Planned, WantedLabel } from "./check-records.ts";
import type { Job } from "./job.ts";
import { addNote } from "./report.ts";

/** Makes the new tasks' labels in one write, since each write of a label has every node read the directory again. */
export async function addLabels(job: Job, tasks: Planned[]): Promise<void> {
  const { report, project, caller } = job;
  const uses = new Map<WantedLabel, number>();
  for (const { labels, taskId } of tasks)
    if (!taskId) for (const label of labels) uses.set(label, (uses.get(label) ?? 0) + 1);
  const mostUsedFirst = [...uses].sort((a, b) => b[1] - a[1]).map(([label]) => label);

  const choose = (directory: Directory): { made: WantedLabel[]; over: WantedLabel[] } => {
    const known = new Set(labelsIn(directory, project.id).map(({ name }) => labelKey(name)));
    const made = mostUsedFirst.filter(({ name }) => !known.has(labelKey(name)));
    return { over: made.splice(Math.max(0, MAX_LABELS - known.size)), made };
  };
  const { made, over } = report.preview
    ? choose(caller.viewer.directory)
    : await job.write((draft) => {
        const chosen = choose(draft.directory);
        for (const { name, colour } of chosen.made)
          for (const label of labelsNamed(draft, [name]))
            if (colour) draft.update("Label", label, { colour });
        return chosen;
      });
  report.added.labels = made.length;
  const what = `A project has at most ${MAX_LABELS} labels, so the least used are left out.`;
  for (const { name } of over) addNote(report, { what, where: name });
}
