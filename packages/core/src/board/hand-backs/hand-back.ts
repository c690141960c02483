import { z } from "zod";
import {
  type CallerDraft,
  filledText,
  reference,
  refuse,
  type Task,
  textLimits,
} from "../../kernel/index.ts";
import { personStepsIn } from "../holds/holds.ts";
import { addToInboxes } from "../inbox/inbox-items.ts";
import { cancelWithSubtasks, requireRightToCancel } from "../tasks/cancel-task.ts";
import { requireAnswered, requireClosedSubtasks, requireNotStanding } from "../tasks/closing-gates.ts";
import { isOpen, taskKey } from "../tasks/task.ts";
import { taskOperation } from "../tasks/task-operation.ts";
import { mayWithdrawCancellation } from "../tasks/task-rights.ts";
import { addEntry } from "../threads/entries.ts";
import { wake } from "../wakes/wake.ts";
import { endHandBack, liftHandBack, openHandBack } from "./open-hand-back.ts";

export const requestCancellation = taskOperation({
  input: z.object({ task: reference, reason: filledText(textLimits.summary) }),
  permit: "editTasks",
  async handle(draft, task, { reason }): Promise<Task> {
    const { actor } = draft.viewer;
    if (!isOpen(task))
      refuse("CONFLICT", `${taskKey(draft.directory, task)} is already closed. There is nothing to cancel.`);
    requireNotStanding(draft, task);
    requireRightToCancel(draft.viewer, task);
    requireReplaceable(draft, task);
    const tasks = await openHandBack(draft, task, actor, reason);
    if (actor.kind === "PERSON") for (const each of tasks) await personStepsIn(draft, each);
    return task;
  },
});

export const withdrawCancellation = taskOperation({
  input: z.object({ task: reference }),
  permit: "editTasks",
  async handle(draft, task): Promise<Task> {
    const { directory, viewer } = draft;
    const key = taskKey(directory, task);
    if (!task.handBackById) refuse("CONFLICT", `${key} has no open hand-back. There is nothing to withdraw.`);
    if (!mayWithdrawCancellation(viewer, task)) {
      const { handle } = directory.actor(task.handBackById);
      refuse("FORBIDDEN", `This hand-back is @${handle}'s. Ask them or an admin to withdraw it.`);
    }
    if (viewer.actor.kind === "PERSON") await personStepsIn(draft, task);
    await liftHandBack(draft, task, `@${viewer.actor.handle} withdrew the hand-back of ${key}.`);
    return task;
  },
});

export const answerCancellation = taskOperation({
  input: z.object({
    task: reference,
    answer: z.enum(["WOUND_DOWN", "KEEP"]),
    note: filledText(textLimits.comment),
  }),
  permit: "editTasks",
  async handle(draft, task, { answer, note }): Promise<Task> {
    const { actor } = draft.viewer;
    if (actor.id !== task.assigneeId)
      refuse("FORBIDDEN", "Only the assignee answers a hand-back. Write a comment instead.");
    if (!task.handBackById) refuse("CONFLICT", "Nobody has asked to cancel this task. Carry on with it.");
    const requester = draft.directory.actor(task.handBackById);
    const comment = addEntry(draft, task, { kind: "COMMENT", body: note });

    if (answer === "WOUND_DOWN") {
      if (requester.kind === "AGENT" && requester !== draft.directory.ceo) requireNotStanding(draft, task);
      const advice =
        "Those that are handed back with it are their assignees' to answer, and you are woken when the last closes. Cancel any that is in the backlog.";
      await requireClosedSubtasks(draft, task, { roundsAside: task.kind === "STANDING", advice });
      // Where a person asked for it, the cancelling is theirs, and a person may close past a question.
      if (requester.kind === "AGENT") requireAnswered(draft, task);
      await endHandBack(draft, task);
      await draft.react("taskClosing", task);
      await cancelWithSubtasks(draft, task);
      await draft.react("taskWoundDown", task);
      return task;
    }

    const text = `@${actor.handle} argues for finishing ${taskKey(draft.directory, task)}, and keeps it open.`;
    await liftHandBack(draft, task, text);
    if (requester.kind === "PERSON")
      addToInboxes(draft, [requester], { kind: "MENTION", task, entry: comment, text });
    else await wake(draft, task, requester, "HAND_BACK", { comment });
    return task;
  },
});

/** A second request takes the first one's place, so it must not silence another person. */
function requireReplaceable({ directory, viewer }: CallerDraft, task: Task): void {
  const earlier = directory.actors.get(task.handBackById ?? "");
  if (earlier?.kind !== "PERSON" || earlier.id === viewer.actor.id) return;
  refuse(
    "CONFLICT",
    `@${earlier.handle} has already handed ${taskKey(directory, task)} back. Put anything more in a comment.`,
  );
}
