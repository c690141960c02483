import {
  mayCancel,
  mayReleaseHold,
  mayReopen,
  mayRequestCancellation,
  mayWithdrawCancellation,
} from "@dugout/core/board";
import { type Action, may, roleIn } from "@dugout/core/kernel";
import { builder } from "../builder.ts";
import { TaskType } from "../tasks/task.ts";
import { loadLiveRuns } from "../tasks/with-waits.ts";
import { RoleType } from "./people.ts";

const projectRights: Record<string, [Action, string]> = {
  viewerCanComment: ["comment", "Comment, and upload files."],
  viewerCanEditTasks: ["editTasks", "Create, edit, move and assign tasks."],
  viewerCanSteer: ["steer", "Reopen a task, Run now, and stop a run."],
  viewerCanCancelOutright: ["cancelOutright", "Cancel any task without a hand-back."],
  viewerCanWriteDocuments: ["writeDocuments", "Write documents and skills."],
  viewerCanChangeRules: ["changeRules", "Change learned rules."],
  viewerCanChangeInstructions: ["changeInstructions", "Change instructions and the Custom Prompt."],
  viewerCanAdminister: ["administer", "Change the roster, roles and budgets, approve and revert."],
};

for (const [name, [action, description]] of Object.entries(projectRights)) {
  builder.prismaObjectField("Project", name, (t) =>
    t.boolean({ description, resolve: (project, _, { viewer }) => may(viewer, action, project.id) }),
  );
}

builder.prismaObjectField("Project", "viewerRole", (t) =>
  t.field({
    type: RoleType,
    nullable: true,
    description: "Null for an agent.",
    resolve: (project, _, { viewer }) => roleIn(viewer, project.id),
  }),
);

const cancelColumns = {
  kind: true,
  status: true,
  assigneeId: true,
  creatorId: true,
  handBackUnanswered: true,
  takenById: true,
} as const;

builder.prismaObjectFields(TaskType, (t) => ({
  viewerCanComment: t.boolean({ resolve: (task, _, { viewer }) => may(viewer, "comment", task.projectId) }),
  viewerCanEdit: t.boolean({ resolve: (task, _, { viewer }) => may(viewer, "editTasks", task.projectId) }),
  viewerCanSteer: t.boolean({
    description: "Run now, and stop its runs.",
    resolve: (task, _, { viewer }) => may(viewer, "steer", task.projectId),
  }),
  viewerCanReopen: t.boolean({
    select: { status: true },
    resolve: (task, _, { viewer }) => mayReopen(viewer, task),
  }),
  viewerCanCancel: t.boolean({
    select: cancelColumns,
    description: "Without a hand-back. Open sub-tasks may still stand in the way.",
    resolve: (task, _, context) => mayCancel(context.viewer, task, () => loadLiveRuns(context, task.id)),
  }),
  viewerCanRequestCancellation: t.boolean({
    select: cancelColumns,
    resolve: (task, _, { viewer }) => mayRequestCancellation(viewer, task),
  }),
  viewerCanWithdrawCancellation: t.boolean({
    select: { handBackById: true },
    resolve: (task, _, { viewer }) => mayWithdrawCancellation(viewer, task),
  }),
  viewerCanReleaseHold: t.boolean({
    select: { hold: true },
    resolve: (task, _, { viewer }) => mayReleaseHold(viewer, task),
  }),
}));
