import { z } from "zod";
import {
  idempotencyKey,
  identifier,
  line,
  reference,
  type Task,
  type TaskField,
  text,
  textLimits,
} from "../../kernel/index.ts";
import { attachmentIds } from "../attachments/attachment.ts";
import { labelNames } from "../labels/label.ts";
import { day } from "./days.ts";
import { priorities, taskStatuses } from "./task.ts";

export const statusInput = z.enum(taskStatuses).meta({ apiType: "TaskStatus" });
export const priorityInput = z.enum(priorities).meta({ apiType: "Priority" });

export const leaveUnmergedInput = z.boolean().nullish().meta({
  apiDescription: "A person's confirmation that the task is DONE although some of its code is not merged.",
});

export const MAX_BLOCKERS = 200;
const blockerList = z.array(identifier).max(MAX_BLOCKERS).nullish();

export const versionInput = z.int().nullish().meta({
  apiDescription: "The version that you read. It is CONFLICT to change a field that has changed since.",
});

/** What both creating and updating take. GraphQL's inputs, the tools' and the clients' types are derived from it. */
const sharedInput = {
  title: line(textLimits.title),
  description: text(textLimits.description).nullish(),
  rules: text(textLimits.taskRules).nullish(),
  status: statusInput.nullish(),
  priority: priorityInput.nullish(),
  assignee: reference.nullish().meta({ apiDescription: "A handle. Without one, the Captain." }),
  reviewer: reference.nullish(),
  parent: identifier.nullish(),
  blockedBy: blockerList,
  onePullRequest: z.boolean().nullish().meta({
    apiDescription:
      "Sub-tasks that start from now on merge into this task's branch, so that all of it ships as one pull request.",
  }),
  repository: reference.nullish().meta({
    apiDescription:
      "The name of one of the project's repositories. A new task has its parent's, or else the main one.",
  }),
  cadence: text(200)
    .nullish()
    .meta({ apiDescription: "An ISO 8601 duration, or a cron line in the project's time zone." }),
  attachments: attachmentIds,
  dueOn: day.nullish().meta({ apiDescription: "A day in the project's time zone, as 2027-03-14." }),
  takenBy: reference.nullish().meta({
    apiDescription: "The handle of a person who does it in the assignee's place. Null hands it over again.",
  }),
};

const newLabels = labelNames.meta({
  apiDescription: "By name, in any letter case. A new name makes a label.",
});

export const newTaskInput = z.object({
  project: reference,
  ...sharedInput,
  labels: newLabels,
  idempotencyKey,
});

export const taskChangesInput = z
  .object({
    task: identifier,
    version: versionInput,
    ...sharedInput,
    title: sharedInput.title.optional(),
    summary: text(textLimits.summary).nullish(),
    status: statusInput.optional(),
    leaveUnmerged: leaveUnmergedInput,
    priority: priorityInput.optional(),
    attachments: attachmentIds.meta({
      apiDescription: "The whole list: the files that stay, and new uploads.",
    }),
    addAttachments: attachmentIds.meta({
      apiDescription: "Uploads to add. Adding and removing never conflict.",
    }),
    removeAttachments: attachmentIds,
    addBlockers: blockerList,
    removeBlockers: blockerList,
    addLabels: newLabels,
    removeLabels: labelNames,
    placeAbove: identifier
      .nullish()
      .meta({ apiDescription: "Puts it right above this task in the MANUAL order." }),
    placeBelow: identifier
      .nullish()
      .meta({ apiDescription: "Puts it right below this task in the MANUAL order." }),
    openSubtaskCount: z.int().min(0).nullish().meta({
      apiDescription:
        "With CANCELLED, how many open sub-tasks you know to go with it. If it has more, that is OPEN_SUBTASKS.",
    }),
  })
  .meta({ apiDescription: "An absent field stays, and null clears." });

/**
 * The optional inputs that are stored as given, each in the column of its name. Listing one here is enough to have it
 * set, changed, recorded on the thread under `field`, and shown to agents under `label`.
 */
export const plainFields = [{ name: "priority", field: "PRIORITY", label: "Priority" }] as const satisfies {
  name: keyof typeof sharedInput & keyof Task;
  field: TaskField;
  label: string;
}[];

type Placement =
  "id" | "projectId" | "number" | "title" | "assigneeId" | "creatorId" | "createdAt" | "updatedAt";

/** What a new task holds where nothing else is given. */
export function blankTask(): Omit<Task, Placement> {
  return {
    version: 1,
    fieldVersions: { others: 1 },
    kind: "WORK",
    description: "",
    rules: "",
    summary: "",
    status: "TODO",
    priority: "NORMAL",
    nextAssigneeId: null,
    reviewerId: null,
    requesterId: null,
    vouchedBy: [],
    parentId: null,
    lineage: [],
    blockerIds: [],
    openBlockers: 0,
    openSubtasks: 0,
    subtaskCount: 0,
    attachments: null,
    askerIds: [],
    repositoryId: null,
    onePullRequest: false,
    unmerged: false,
    awaitingMerge: false,
    checks: null,
    strayWork: null,
    reviewEscalated: false,
    completions: 0,
    labelIds: [],
    dueOn: null,
    reminders: 0,
    takenById: null,
    rank: 0,
    closedAt: null,
    cadence: null,
    cadenceSince: null,
    nextRoundAt: null,
    lastCheckedAt: null,
    handBackById: null,
    handBackReason: null,
    handBackFromId: null,
    handBackSeq: null,
    handBackUnanswered: false,
    hold: null,
    heldFromId: null,
    handOffs: 0,
    idleHeartbeats: 0,
    failedAttempts: 0,
    tokensSpent: 0,
    resting: false,
    wakeAt: null,
    wakeFor: null,
    oldKey: null,
    imported: null,
    idempotencyKey: null,
  };
}
