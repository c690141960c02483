import { z } from "zod";
import { filledText, reference, refuse, type Task, textLimits } from "../../kernel/index.ts";
import { personStepsIn } from "../holds/holds.ts";
import { addToInboxes } from "../inbox/inbox-items.ts";
import { addEntry, postNotice } from "../threads/entries.ts";
import { wake } from "../wakes/wake.ts";
import { cancelWithSubtasks, requireRightToCancel } from "./cancel-task.ts";
import { requireAnswered, requireClosedSubtasks, requireNotStanding } from "./closing-gates.ts";
import { isOpen, taskKey } from "./task.ts";
import { taskOperation } from "./task-operation.ts";

export const requestCancellation = taskOperation({
  input: z.object({ task: reference, reason: filledText(textLimits.summary) }),
  permit: "editTasks",
  async handle(draft, task, { reason }): Promise<Task> {
    const { actor } = draft.viewer;
    if (!isOpen(task))
      refuse("CONFLICT", `${taskKey(draft.directory, task)} is already closed. There is nothing to cancel.`);
    requireNotStanding(draft, task);
    requireRightToCancel(draft.viewer, task);
    draft.update("Task", task, { handBackById: actor.id, handBackReason: reason });
    addEntry(draft, task, {
      kind: "NOTICE",
      body: `@${actor.handle} asks for this task to be wound down: ${reason}`,
    });
    if (actor.kind === "PERSON") await personStepsIn(draft, task);
    await wake(draft, task, draft.directory.actor(task.assigneeId), "HAND_BACK");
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
      await requireClosedSubtasks(draft, task, { roundsAside: task.kind === "STANDING" });
      // Where a person asked for it, the cancelling is theirs, and a person may close past a question.
      if (requester.kind === "AGENT") requireAnswered(draft, task);
      await draft.react("taskClosing", task);
      await cancelWithSubtasks(draft, task);
      await draft.react("taskWoundDown", task);
      return task;
    }

    draft.update("Task", task, { handBackById: null, handBackReason: null });
    const text = `@${actor.handle} argues for finishing ${taskKey(draft.directory, task)}, and keeps it open.`;
    postNotice(draft, task, text);
    if (requester.kind === "PERSON")
      addToInboxes(draft, [requester], { kind: "MENTION", task, entry: comment, text });
    else await wake(draft, task, requester, "HAND_BACK", { comment });
    return task;
  },
});
