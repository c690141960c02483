import type { Core, Directory, Task } from "../../kernel/index.ts";
import { describeFiles } from "../attachments/attachment.ts";
import { labelsOf } from "../labels/label.ts";
import type { Section } from "../threads/sections.ts";
import { timeIn } from "./days.ts";
import { importedOf } from "./imported.ts";
import { reviewerOf } from "./reviewer.ts";
import { taskKey } from "./task.ts";
import { plainFields } from "./task-fields.ts";
import { waitingOn } from "./waiting-on.ts";

const SUBTASKS_SHOWN = 50;

/** A task as a model reads it, with its three texts in full. */
export async function describeTask(
  core: Core,
  directory: Directory,
  task: Task,
  section: Section,
): Promise<string> {
  const relatedIds = [task.parentId, ...task.blockerIds];
  const [related, subtasks] = await Promise.all([
    core.db.byIds("Task", relatedIds),
    core.db.prisma.task.findMany({
      where: { parentId: task.id },
      orderBy: { number: "desc" },
      take: SUBTASKS_SHOWN,
    }),
  ]);
  const handle = (id: string | null | undefined): string | undefined =>
    id ? `@${directory.actor(id).handle}` : undefined;
  const list = (tasks: (Task | undefined)[]): string =>
    tasks.map((each) => (each ? `\n- ${taskLine(directory, each)}` : "")).join("");
  const wait = waitingOn(directory, task);
  const imported = importedOf(task);
  const facts = {
    Title: task.title,
    Status: task.status,
    ...Object.fromEntries(plainFields.map(({ name, label }) => [label, task[name]])),
    Version: task.version,
    Kind: task.kind !== "WORK" && task.kind,
    Cadence: task.cadence,
    Assignee: handle(task.assigneeId),
    "Taken by": handle(task.takenById),
    Labels: labelsOf(directory, task)
      .map(({ name }) => name)
      .join(", "),
    Due: task.dueOn,
    Reviewer: handle(reviewerOf(directory, task)?.id),
    "Imported from": imported && `${imported.source} ${task.oldKey ?? ""}`.trim(),
    "Asked for by": handle(task.requesterId),
    "Waiting on": wait === "CHECKS" && task.checks === "FAILED" ? "CHECKS, which have failed" : wait,
    "Assignee is woken":
      task.wakeAt &&
      `${timeIn(directory.project(task.projectId), task.wakeAt)}, for ${JSON.stringify(task.wakeFor)}`,
    Parent: list([related.get(task.parentId)]),
    "Blocked by": list(task.blockerIds.map((id) => related.get(id))),
    "Sub-tasks": list(subtasks.reverse()),
    Attachments: describeFiles(task),
    Team: directory
      .roster(directory.project(task.projectId))
      .map(
        (agent) => `@${agent.handle}${agent.name.toLowerCase() === agent.handle ? "" : ` (${agent.name})`}`,
      )
      .join(", "),
  };
  const lines = Object.entries(facts).flatMap(([name, value]) => (value ? [`${name}: ${value}`] : []));
  return [
    section(`task ${taskKey(directory, task)}`, lines.join("\n")),
    section("description", task.description || "(none)"),
    ...(task.rules ? [section("rules", task.rules)] : []),
    ...(task.summary ? [section("summary", task.summary)] : []),
    ...(task.handBackById
      ? [
          section(
            `cancellation requested by ${handle(task.handBackById)}. Stop the work: no agent may finish or merge until ${handle(task.assigneeId)} answers`,
            task.handBackReason ?? "",
          ),
        ]
      : []),
  ].join("\n\n");
}

export function taskLine(directory: Directory, task: Task): string {
  return `${taskKey(directory, task)} [${task.status}, @${directory.actor(task.takenById ?? task.assigneeId).handle}${task.dueOn ? `, due ${task.dueOn}` : ""}] ${task.title}`;
}
