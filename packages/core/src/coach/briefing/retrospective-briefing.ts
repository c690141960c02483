import { sectionsFor, taskLine } from "../../board/index.ts";
import {
  type Core,
  type Directory,
  limitsOf,
  type Run,
  type SignalKind,
  type Task,
} from "../../kernel/index.ts";
import { retrospectiveOfRun } from "../retrospectives/read-retrospectives.ts";
import { counting } from "../retrospectives/signals/signal.ts";
import { BRIEFING_BYTES, clip, fitTogether, sizeOf } from "./briefing-budget.ts";

const TASKS_SHOWN = 10;
const TEXT_BYTES = 900;

const meanings: Record<SignalKind, string> = {
  EFFORT: "One open task, with its sub-tasks, took most of the project's runs.",
  FAN_OUT: "A task was split, and its parts were split again.",
  LOOK_ALIKE: "Much the same task keeps being filed. A standing task, or mending a cause, may be cheaper.",
  UNREAD_OUTPUT: "Documents are being written that nobody opens.",
  REWORK: "A task keeps coming back.",
};

/** The counted signals, each with the tasks behind it. */
export async function retrospectiveBriefing(core: Core, directory: Directory, run: Run): Promise<string> {
  const { section, legend } = sectionsFor(core, run);
  const { signals, from, to } = await retrospectiveOfRun(core, run);
  const tasks = await core.db.byIds(
    "Task",
    signals.flatMap(({ taskIds }) => taskIds.slice(0, TASKS_SHOWN)),
  );
  const described = signals.map(({ id, kind, figure, taskId, taskIds, paths }) => {
    const task = tasks.get(taskId) as Task;
    const others = taskIds
      .slice(1, TASKS_SHOWN)
      .map((other) => taskLine(directory, tasks.get(other) as Task));
    const text = (value: string): string => JSON.stringify(clip(value, TEXT_BYTES, "read_task"));
    const lines = [
      meanings[kind],
      `Figure: ${figure}`,
      `A finding would hold: ${taskLine(directory, task)}`,
      `Its description: ${text(task.description)}`,
      `Its summary: ${text(task.summary)}`,
      ...[...others, ...paths].map((line) => `- ${line}`),
    ];
    return section(`signal ${id}: ${kind}`, lines.join("\n"));
  });
  const project = directory.project(run.projectId);
  const start = [
    `You are @coach, and this run is a retrospective of ${project.key}, from ${from.toISOString()} to ${to.toISOString()}. End with submit_retrospective, and at most ${counting(limitsOf(project).findings, "finding")}.`,
    legend,
  ].join("\n\n");
  return [
    start,
    ...fitTogether(described, BRIEFING_BYTES - sizeOf(start) - 2 * signals.length, "read_task"),
  ].join("\n\n");
}
