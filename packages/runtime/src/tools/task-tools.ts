import {
  answerCancellation,
  createTask,
  describeTask,
  findTask,
  listTasks,
  requestCancellation,
  taskFilter,
  taskLine,
  taskOrderInput,
  timeIn,
  updateTask,
  wakeLater,
  withdrawCancellation,
} from "@dugout/core/board";
import { activeProjects, findProject, operation, reference, type Task } from "@dugout/core/kernel";
import { z } from "zod";
import { type BoardTool, operationTool, type Reader } from "./operation-tool.ts";

const readTask = operation(z.object({ task: reference }), (caller, { task }) => findTask(caller, task));

export const readTaskTool: BoardTool = operationTool({
  name: "read_task",
  description: "A task in full. `task` is always a key such as WEB-12, by default your run's.",
  readOnly: true,
  operation: readTask,
  present: (task, { core, viewer, section }) => describeTask(core, viewer.directory, task, section),
});

const readTasks = operation(
  z.object({
    project: reference,
    ...taskFilter.shape,
    orderBy: taskOrderInput.nullish(),
    after: reference.nullish(),
  }),
  (caller, { project, status, labels, after, ...filter }) =>
    listTasks(caller, findProject(caller.viewer, project), {
      ...filter,
      status: status?.length ? status : null,
      labels: labels?.length ? labels : null,
      after: after || null,
    }),
);

/** The others work too, but are not worth their tokens in every request. */
const OFFERED_FILTERS = ["status", "assignee", "labels"];

export const listTasksTool: BoardTool = operationTool({
  name: "list_tasks",
  description: "The project's tasks, newest first.",
  readOnly: true,
  operation: readTasks,
  fields: Object.fromEntries(
    Object.keys(taskFilter.shape)
      .filter((name) => !OFFERED_FILTERS.includes(name))
      .map((name) => [name, null]),
  ),
  present({ nodes, pageInfo }, { viewer }) {
    const more = pageInfo.hasNextPage ? [`For more, pass after: "${pageInfo.endCursor}".`] : [];
    return [...nodes.map((task) => taskLine(viewer.directory, task)), ...more].join("\n") || "No tasks.";
  },
});

const readProjects = operation(z.object({}), async ({ viewer }) => activeProjects(viewer));

export const listProjectsTool: BoardTool = operationTool({
  name: "list_projects",
  description: "The projects that you can see, with their keys and agents.",
  readOnly: true,
  operation: readProjects,
  present: (projects, { viewer }) =>
    projects
      .map((project) => {
        const agents = viewer.directory.roster(project).map((agent) => `@${agent.handle}`);
        return `${project.key}: ${project.name} (${agents.join(", ")})`;
      })
      .join("\n") || "No projects.",
});

export const createTaskTool: BoardTool = operationTool({
  name: "create_task",
  description: "Files a task and wakes its assignee, by default the Captain. With `parent` it is a sub-task.",
  operation: createTask,
  fields: { attachments: null, repository: null, onePullRequest: null, takenBy: null },
  present: standing,
});

export const updateTaskTool: BoardTool = operationTool({
  name: "update_task",
  description:
    'Changes the fields that you give, all or none; "" clears one. Reassigning your own task hands it off when your run ends.',
  operation: updateTask,
  fields: {
    version: "The one you read",
    blockedBy: null,
    repository: null,
    onePullRequest: null,
    attachments: null,
    addAttachments: null,
    removeAttachments: null,
    openSubtaskCount: null,
    leaveUnmerged: null,
    takenBy: null,
    placeAbove: null,
    placeBelow: null,
  },
  present: standing,
});

export const wakeLaterTool: BoardTool = operationTool({
  name: "wake_later",
  description:
    'Has you woken on your task `at` a time (2030-01-31T09:00) or after a duration (PT2H). "" takes that back.',
  operation: wakeLater,
  present: ({ projectId, wakeAt }, { viewer }) =>
    wakeAt ? `You will be woken at ${timeIn(viewer.directory.project(projectId), wakeAt)}.` : "Taken back.",
});

export const requestCancellationTool: BoardTool = operationTool({
  name: "request_cancellation",
  description: "Hands work under way back to its assignee to wind down, with its sub-tasks.",
  operation: requestCancellation,
  present: standing,
});

export const withdrawCancellationTool: BoardTool = operationTool({
  name: "withdraw_cancellation",
  description: "Takes back a request to wind a task down.",
  operation: withdrawCancellation,
  present: standing,
});

export const answerCancellationTool: BoardTool = operationTool({
  name: "answer_cancellation",
  description:
    "Answers a hand-back of your task. WOUND_DOWN cancels it and deletes any branch. KEEP leaves it open, and your note says why. The note is posted.",
  operation: answerCancellation,
  present: standing,
});

function standing(task: Task, { viewer: { directory } }: Reader): string {
  const next = task.nextAssigneeId
    ? `\n@${directory.actor(task.nextAssigneeId).handle} takes over when the run ends.`
    : "";
  return `${taskLine(directory, task)} (version ${task.version})${next}`;
}
