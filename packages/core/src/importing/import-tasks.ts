import { Mutex } from "async-mutex";
import { type Caller, perNode, ScratchFile } from "../kernel/index.ts";
import { addLabels } from "./add-labels.ts";
import { checkRecords } from "./check-records.ts";
import { type ImportOptions, Job, projectToImportInto } from "./job.ts";
import { linkTasks } from "./link-tasks.ts";
import type { Source } from "./records.ts";
import { emptyReport, type ImportReport } from "./report.ts";
import { writeTasks } from "./write-tasks.ts";

/** Two at once would do no harm, but each would report a part of the result. */
const turnsOf = perNode(() => new Map<string, Mutex>());

/**
 * Adds what the project lacks of a source's tasks, comments and links. All is read and checked before the first write.
 * It wakes nobody, and gives no inbox item, review or webhook.
 */
export async function importTasks(
  caller: Caller,
  options: ImportOptions,
  source: Source,
): Promise<ImportReport> {
  const project = projectToImportInto(caller, options.project);
  const job = new Job(caller, project, emptyReport(source.format, options.preview === true), options);
  const turns = turnsOf(caller.core);
  const turn = turns.get(project.id) ?? new Mutex();
  turns.set(project.id, turn);
  await turn.runExclusive(() =>
    ScratchFile.use(caller.core, async (spool) => {
      const plan = await checkRecords(job, source.records, spool);
      await addLabels(job, plan.tasks);
      await source.beforeTasks?.(job);
      await writeTasks(job, plan.tasks, spool);
      await linkTasks(job, plan);
    }),
  );
  return job.report;
}
