import { callReviewer, closeInboxItems } from "../../board/index.ts";
import type { Draft, FollowUps } from "../../kernel/index.ts";
import { passOnMergeRequest } from "../../workspaces/index.ts";

/**
 * Follows a write by which a person may have lost the right to change tasks, so that no review goes on waiting for them.
 * Who reviews next depends on the directory as that write leaves it.
 */
export async function passOnReviews(draft: Draft, { personId }: FollowUps["passOnReviews"]): Promise<void> {
  const { directory, project } = draft;
  const role = directory.roleOf(directory.actor(personId), project.id);
  if (role === "MEMBER" || role === "ADMIN") return;
  const items = await draft.find("InboxItem", {
    personId,
    open: true,
    kind: "REVIEW",
    projectId: project.id,
  });
  for (const task of await draft.rows(
    "Task",
    items.flatMap((item) => item.taskId ?? []),
  )) {
    if (task.awaitingMerge) await passOnMergeRequest(draft, task);
    if (!items.some((item) => item.subjectId === task.id)) continue;
    await closeInboxItems(draft, task.id, ["REVIEW"]);
    await callReviewer(draft, task);
  }
}
