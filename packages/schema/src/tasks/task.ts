import {
  fieldVersion,
  findTask,
  importedOf,
  type NO_HAND_BACK,
  opensRounds,
  reviewerOf,
  taskKey,
  waitingOn,
  waitingReasons,
} from "@dugout/core/board";
import { Hold, Priority, TaskField, TaskKind, TaskStatus } from "@dugout/core/enums";
import type { Task } from "@dugout/core/kernel";
import { AgentType } from "../agents/agent.ts";
import { builder } from "../builder.ts";
import { loadActor, loadRow, loadTask, optional } from "../loaders.ts";
import { ActorType, importedUser, PersonType } from "../people/actor.ts";
import { ProjectType } from "../projects/project.ts";
import { withWaits } from "./with-waits.ts";

export const reviewerColumns = { assigneeId: true, reviewerId: true, requesterId: true } as const;
export const waitColumns = {
  kind: true,
  status: true,
  assigneeId: true,
  hold: true,
  askerIds: true,
  openBlockers: true,
  openSubtasks: true,
  awaitingMerge: true,
  checks: true,
  resting: true,
  wakeAt: true,
  takenById: true,
  handBackById: true,
  vouchedBy: true,
} as const;

export const TaskStatusType = builder.enumType(TaskStatus, { name: "TaskStatus" });
export const PriorityType = builder.enumType(Priority, { name: "Priority" });
export const TaskKindType = builder.enumType(TaskKind, { name: "TaskKind" });
export const TaskFieldType = builder.enumType(TaskField, { name: "TaskField" });
const HoldType = builder.enumType(Hold, { name: "Hold" });
const WaitingOnType = builder.enumType("WaitingOn", {
  description: "The first that applies.",
  values: waitingReasons,
});

const HandBackType = builder.objectRef<Pick<Task, keyof typeof NO_HAND_BACK>>("HandBack").implement({
  fields: (t) => ({
    requestedBy: t.field({
      type: ActorType,
      resolve: (task, _, context) => loadActor(context, task.handBackById as string),
    }),
    reason: t.string({ resolve: (task) => task.handBackReason ?? "" }),
    unanswered: t.exposeBoolean("handBackUnanswered", {
      description: "The assignee has had its chance, so a member may cancel the task.",
    }),
    inherited: t.boolean({
      description: "It was asked for on a task above this one.",
      resolve: (task) => task.handBackFromId !== null,
    }),
  }),
});

/** A query reads only the columns that its fields need, so a field names in `select` those beyond these. */
export const TaskType = builder.prismaObject("Task", {
  select: { id: true, projectId: true, number: true, parentId: true },
  fields: (t) => ({
    id: t.exposeID("id"),
    key: t.string({ resolve: (task, _, { viewer }) => taskKey(viewer.directory, task) }),
    version: t.exposeInt("version", { description: "Moves when a field changes, not with comments." }),
    versionOf: t.int({
      select: { version: true, fieldVersions: true },
      description:
        "The oldest `version` with which this field can be changed. Read it together with the field.",
      args: { field: t.arg({ type: TaskFieldType, required: true }) },
      resolve: (task, { field }) => fieldVersion(task, field),
    }),
    project: t.field({
      type: ProjectType,
      resolve: (task, _, { viewer }) => viewer.directory.project(task.projectId),
    }),
    kind: t.expose("kind", { type: TaskKindType }),
    title: t.exposeString("title"),
    description: t.exposeString("description", { description: "What the work is." }),
    rules: t.exposeString("rules", { description: "How it must be done." }),
    summary: t.exposeString("summary", { description: "Where it stands." }),
    status: t.expose("status", { type: TaskStatusType }),
    priority: t.expose("priority", { type: PriorityType }),
    assignee: t.field({
      select: { assigneeId: true },
      type: AgentType,
      resolve: (task, _, context) => loadActor(context, task.assigneeId),
    }),
    nextAssignee: t.field({
      select: { nextAssigneeId: true },
      type: AgentType,
      nullable: true,
      description: "Takes over when the running run ends.",
      resolve: (task, _, context) => optional(loadActor, context, task.nextAssigneeId),
    }),
    reviewer: t.field({
      select: reviewerColumns,
      type: ActorType,
      nullable: true,
      resolve: (task, _, { viewer }) => reviewerOf(viewer.directory, task),
    }),
    creator: t.field({
      select: { creatorId: true, imported: true },
      type: ActorType,
      nullable: true,
      resolve: (task, _, context) => {
        const author = importedOf(task)?.author;
        return author && !task.creatorId
          ? importedUser(author)
          : optional(loadActor, context, task.creatorId);
      },
    }),
    subtaskCount: t.exposeInt("subtaskCount", { description: "Open and closed." }),
    openSubtaskCount: t.exposeInt("openSubtasks"),
    cadence: t.exposeString("cadence", { nullable: true }),
    nextRoundAt: t.field({
      select: { nextRoundAt: true, status: true, hold: true, openBlockers: true, handBackById: true },
      type: "DateTime",
      nullable: true,
      description: "Null while no round can open: in the backlog, blocked, on hold or handed back.",
      resolve: (task) => (opensRounds(task) ? task.nextRoundAt : null),
    }),
    wakeAt: t.expose("wakeAt", {
      type: "DateTime",
      nullable: true,
      description: "When its assignee has asked to be woken.",
    }),
    lastCheckedAt: t.expose("lastCheckedAt", { type: "DateTime", nullable: true }),
    awaitingAdmin: t.boolean({ select: { askerIds: true }, resolve: (task) => task.askerIds.length > 0 }),
    waitingOn: t.field({
      select: waitColumns,
      type: WaitingOnType,
      nullable: true,
      resolve: (task, _, context) => withWaits(waitingOn, task, context),
    }),
    hold: t.expose("hold", { type: HoldType, nullable: true }),
    handBack: t.field({
      select: { handBackById: true, handBackReason: true, handBackFromId: true, handBackUnanswered: true },
      type: HandBackType,
      nullable: true,
      resolve: (task) => (task.handBackById ? task : null),
    }),
    dueOn: t.exposeString("dueOn", { nullable: true, description: "A day, as 2027-03-14." }),
    takenBy: t.field({
      select: { takenById: true },
      type: PersonType,
      nullable: true,
      description: "The person who does this task in the assignee's place.",
      resolve: (task, _, context) => optional(loadActor, context, task.takenById),
    }),
    rank: t.exposeFloat("rank", { description: "Its place in the project's MANUAL order, highest first." }),
    closedAt: t.expose("closedAt", {
      type: "DateTime",
      nullable: true,
      description: "Null while it is open.",
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    updatedAt: t.expose("updatedAt", { type: "DateTime" }),
  }),
});

builder.prismaObjectFields(TaskType, (t) => ({
  parent: t.relation("parent", {
    nullable: true,
    resolve: (query, { parentId }, _, context) =>
      parentId ? loadRow(context, "Task", parentId, query) : null,
  }),
  blockedBy: t.field({
    select: { blockerIds: true },
    type: [TaskType],
    resolve: (task, _, context, info) => task.blockerIds.map((id) => loadTask(context, id, info)),
  }),
}));

builder.queryField("task", (t) =>
  t.prismaField({
    type: TaskType,
    description: "By id or by key, as wherever a task is named.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _, { id }, caller) => findTask(caller, id, query),
  }),
);
