import { type Action, type Caller, may, type Task, visibleProjects } from "@dugout/core/kernel";
import { finishRun } from "@dugout/core/runs";
import {
  readRunLogTool,
  submitLessonsTool,
  submitRetrospectiveTool,
  submitReviewTool,
} from "./coach-tools.ts";
import { countWorkTool } from "./count-tool.ts";
import { attachFileTool, readAttachmentTool } from "./file-tools.ts";
import { type Finish, finishRunTool } from "./finish-tool.ts";
import { readMemoryTool, shareMemoryTool, writeMemoryTool } from "./memory-tools.ts";
import type { BoardTool } from "./operation-tool.ts";
import { searchTool } from "./search-tool.ts";
import { readRulesTool, submitCorrectionTool } from "./session-tools.ts";
import {
  answerCancellationTool,
  createTaskTool,
  listProjectsTool,
  listTasksTool,
  readTaskTool,
  requestCancellationTool,
  updateTaskTool,
  wakeLaterTool,
  withdrawCancellationTool,
} from "./task-tools.ts";
import { addCommentTool, deleteCommentTool, editCommentTool, readThreadTool } from "./thread-tools.ts";
import type { Tool } from "./tool.ts";

/**
 * The tools that this caller has a use for, always in one order so that providers can cache them.
 * Leaving one out only saves tokens: its operation decides what is allowed. `task` is the run's.
 */
export function boardTools(caller: Caller, task: Task | null, finish: Finish = finishRun): Tool[] {
  const { viewer } = caller;
  const { run, directory } = viewer;
  const working = !run || run.kind === "WORK";
  const can = (action: Action): boolean =>
    working && visibleProjects(viewer).some((project) => may(viewer, action, project.id));
  // A run that Dugout hosts keeps the tools that it began with, and may be handed back meanwhile.
  const hosted = finish !== finishRun;
  const answers = task?.assigneeId === viewer.actor.id && (hosted || task.handBackById !== null);
  const reviewsCode = !run || Boolean(task?.unmerged && task.assigneeId !== viewer.actor.id);
  const offers: [BoardTool, when: boolean][] = [
    [listProjectsTool, !run || run.projectId === directory.hq.id],
    [
      countWorkTool,
      !run ||
        [directory.ceo.id, directory.captain(directory.project(run.projectId)).id].includes(viewer.actor.id),
    ],
    [readTaskTool, true],
    [listTasksTool, true],
    [readThreadTool, true],
    [searchTool, true],
    [readMemoryTool, true],
    [readAttachmentTool, true],
    [readRunLogTool, !run || viewer.actor.id === directory.coach.id],
    [addCommentTool(reviewsCode), can("comment")],
    [editCommentTool, can("comment") && !run],
    [deleteCommentTool, can("comment") && !run],
    [attachFileTool, can("editTasks")],
    [createTaskTool, can("editTasks")],
    [updateTaskTool, can("editTasks")],
    [wakeLaterTool, can("editTasks") && task?.assigneeId === viewer.actor.id],
    [requestCancellationTool, can("editTasks")],
    [withdrawCancellationTool, can("editTasks") && !run],
    [answerCancellationTool, can("editTasks") && answers],
    [writeMemoryTool, can("writeDocuments")],
    [readRulesTool, viewer.actor.kind === "PERSON"],
    [submitCorrectionTool, can("editTasks") && !run],
    [shareMemoryTool, working && run?.projectId === directory.hq.id && viewer.actor.id === directory.ceo.id],
    [finishRunTool(finish, can("editTasks")), run?.kind === "WORK"],
    [submitReviewTool, run?.kind === "REVIEW"],
    [submitRetrospectiveTool, run?.kind === "RETROSPECTIVE"],
    [submitLessonsTool, run?.kind === "HISTORY"],
  ];
  return offers.filter(([, when]) => when).map(([tool]) => tool(caller));
}
