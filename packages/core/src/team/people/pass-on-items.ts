import { callReviewer, canAct, closeInboxItems, passOnTaken, watchHandBack } from "../../board/index.ts";
import type { Draft, FollowUps, InboxKind } from "../../kernel/index.ts";
import { passOnMergeRequest } from "../../workspaces/index.ts";

/**
 * Follows a write by which a person may have lost the right to change tasks, so that no task, review, merge or
 * hand-back goes on waiting for them. Who is next depends on the directory as that write leaves it.
 */
export async function passOnItems(draft: Draft, { personId }: FollowUps["passOnItems"]): Promise<void> {
  const { directory, project } = draft;
  if (canAct(directory, project.id, personId)) return;
  withdrawOffers(draft, personId);
  await passOnTaken(draft, personId);
  const items = await draft.find("InboxItem", {
    personId,
    open: true,
    kind: { in: ["REVIEW", "HAND_BACK"] },
    projectId: project.id,
  });
  for (const task of await draft.rows(
    "Task",
    items.flatMap((item) => item.taskId ?? []),
  )) {
    const has = (kind: InboxKind): boolean =>
      items.some((item) => item.subjectId === task.id && item.kind === kind);
    if (task.awaitingMerge && !task.checks) await passOnMergeRequest(draft, task);
    if (has("HAND_BACK")) {
      await closeInboxItems(draft, task.id, ["HAND_BACK"]);
      watchHandBack(draft, task);
    }
    if (!has("REVIEW")) continue;
    await closeInboxItems(draft, task.id, ["REVIEW"]);
    await callReviewer(draft, task);
  }
}

/** Only a member offers a runner, and one who has left could not even see the project to take the offer back. */
function withdrawOffers(draft: Draft, ownerId: string): void {
  const { id } = draft.project;
  for (const runner of draft.directory.rows.runners) {
    if (runner.ownerId === ownerId && !runner.revokedAt && runner.projectIds.includes(id))
      draft.update("Runner", runner, { projectIds: runner.projectIds.filter((each) => each !== id) });
  }
}
