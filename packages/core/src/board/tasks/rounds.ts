import { DateTime } from "luxon";
import { type Draft, type Task, textLimits } from "../../kernel/index.ts";
import { addToInboxes, openInboxItems } from "../inbox/inbox-items.ts";
import { nextRoundAfter } from "./cadence.ts";
import { fileTask } from "./file-task.ts";
import { openSubtasks, taskKey } from "./task.ts";

export async function openRoundOf(draft: Draft, standing: Task): Promise<Task | undefined> {
  return (await openSubtasks(draft, standing)).find((task) => task.kind === "ROUND");
}

export function opensRounds(task: Pick<Task, "status" | "hold" | "openBlockers" | "handBackById">): boolean {
  return task.status !== "BACKLOG" && !task.hold && task.openBlockers === 0 && !task.handBackById;
}

/** Opens one round however many are due, unless the last is still open. */
export async function openRound(draft: Draft, standing: Task): Promise<void> {
  if (!opensRounds(standing)) return;
  const unfinished = await openRoundOf(draft, standing);
  if (unfinished) return reportOverdue(draft, unfinished);

  const { timeZone } = draft.project;
  const day = ` (${DateTime.fromJSDate(draft.now, { zone: timeZone }).toISODate()})`;
  const { description, rules, priority, assigneeId, reviewerId, requesterId, labelIds, takenById } = standing;
  await fileTask(draft, {
    kind: "ROUND",
    title: [...standing.title].slice(0, textLimits.title - day.length).join("") + day,
    parentId: standing.id,
    creatorId: null,
    vouchedBy: standing.vouchedBy,
    repositoryId: standing.repositoryId,
    onePullRequest: standing.onePullRequest,
    attachments: standing.attachments,
    ...{ description, rules, priority, assigneeId, reviewerId, requesterId, labelIds, takenById },
  });
  draft.update("Task", standing, { nextRoundAt: nextRoundAfter(standing, timeZone, draft.now) });
}

async function reportOverdue(draft: Draft, round: Task): Promise<void> {
  if ((await openInboxItems(draft, round.id, ["OVERDUE"])).length > 0) return;
  const text = `${taskKey(draft.directory, round)} is still open, and the next round is due. It opens once this one closes.`;
  addToInboxes(draft, draft.directory.adminsOf(draft.project), { kind: "OVERDUE", task: round, text });
}
