import {
  type CallerDraft,
  findProject,
  idsOf,
  projectOperation,
  scopedKey,
  type Task,
} from "../../kernel/index.ts";
import { takeUploads } from "../attachments/attach-file.ts";
import { vouchersOfRun } from "../consent/vouchers.ts";
import { labelsNamed } from "../labels/set-labels.ts";
import { findTaker } from "../taking/take-task.ts";
import { findAssignee } from "./assign-task.ts";
import { findBlockers, requireClosableBlockers, requireUnblocked } from "./blockers.ts";
import { isDuration } from "./cadence.ts";
import { fileTask } from "./file-task.ts";
import { relatedTask, rememberLocation } from "./find-task.ts";
import { requireRoomUnder } from "./move-task.ts";
import { findReviewer } from "./reviewer.ts";
import { openRound } from "./rounds.ts";
import { standingFields } from "./set-cadence.ts";
import { isOpen } from "./task.ts";
import { newTaskInput, plainFields } from "./task-fields.ts";
import { repositoryIdFor } from "./task-repository.ts";

const MAX_LINEAGE = 16;

export const createTask = projectOperation({
  input: newTaskInput,
  project: ({ viewer }, input) => findProject(viewer, input.project),
  permit: "editTasks",
  async handle(draft, input): Promise<Task> {
    const key = scopedKey(draft.viewer, input.idempotencyKey);
    const [first] = key ? await draft.find("Task", { idempotencyKey: key, projectId: draft.project.id }) : [];
    if (first) return first;

    const status = input.status ?? "TODO";
    const parent = input.parent ? await relatedTask(draft, input.parent, "parent") : null;
    if (parent) await requireRoomUnder(draft, parent, { levels: 1, open: isOpen({ status }) });
    const blockers = await findBlockers(draft, input.blockedBy ?? []);
    const placed = { kind: "WORK", status, parentId: parent?.id ?? null } as const;

    const task = await fileTask(draft, {
      ...Object.fromEntries(
        plainFields.flatMap(({ name }) => (input[name] == null ? [] : [[name, input[name]]])),
      ),
      title: input.title,
      description: input.description ?? "",
      rules: input.rules ?? "",

      assigneeId: findAssignee(draft, input.assignee).id,
      reviewerId: input.reviewer ? findReviewer(draft, input.reviewer).id : null,
      repositoryId: input.repository
        ? await repositoryIdFor(draft, input.repository)
        : (parent?.repositoryId ?? null),
      onePullRequest: input.onePullRequest ?? false,
      blockerIds: blockers.map((blocker) => blocker.id),
      openBlockers: blockers.filter(isOpen).length,
      attachments: await takeUploads(draft, input.attachments),
      labelIds: idsOf(labelsNamed(draft, input.labels ?? [])),
      dueOn: input.dueOn ?? null,
      takenById: input.takenBy ? findTaker(draft, input.takenBy).id : null,
      idempotencyKey: key,
      ...placed,
      ...(await origin(draft)),
      ...(input.cadence?.trim() && standingFields(draft, placed, input.cadence)),
    });
    if (blockers.length > 0) requireClosableBlockers(draft, task);
    if (status === "IN_PROGRESS" || status === "IN_REVIEW") await requireUnblocked(draft, task);
    if (task.cadence && isDuration(task.cadence)) {
      draft.update("Task", task, { nextRoundAt: draft.now });
      await openRound(draft, task);
    }
    draft.steps.afterCommit(() => void rememberLocation(draft, task));
    return task;
  },
});

/** Who asked for the work, from which tasks agents filed it, and who vouches for it. */
async function origin({
  core,
  viewer,
}: CallerDraft): Promise<Pick<Task, "requesterId" | "lineage" | "vouchedBy">> {
  if (!viewer.run) return { requesterId: viewer.actor.id, lineage: [], vouchedBy: [viewer.actor.id] };
  // A run in HQ may file in any project, so its task need not be this draft's.
  const { taskId } = viewer.run;
  const source = taskId && (await core.db.prisma.task.findUnique({ where: { id: taskId } }));
  if (!source) return { requesterId: null, lineage: [], vouchedBy: [] };
  // The first task's token ceiling covers all that follow from it, so a long lineage can drop its middle.
  const lineage = [...source.lineage, source.id];
  if (lineage.length > MAX_LINEAGE) lineage.splice(1, 1);
  return {
    requesterId: source.requesterId,
    lineage,
    vouchedBy: vouchersOfRun(viewer.directory, viewer.run, source.vouchedBy),
  };
}
