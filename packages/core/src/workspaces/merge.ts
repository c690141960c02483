import { z } from "zod";
import { addToInboxes, isOpen, postNotice, taskKey, wake } from "../board/index.ts";
import {
  type Actor,
  type Branch,
  type CodeRepository,
  type Draft,
  may,
  operation,
  reference,
  refuse,
  type Task,
  type Viewer,
} from "../kernel/index.ts";
import { BRANCH_PREFIX, changeBranch, mergeSubject, requireTip } from "./branch.ts";
import { recordMerge } from "./follow-branch.ts";
import { type CallerWork, onBranch, openPull, requirePushedCommits } from "./pull-requests.ts";

/** Opens the pull request first where none is open. `head` is the commit that the caller has looked at. */
export const mergePullRequest = operation(
  z.object({ task: reference, head: reference.toLowerCase().nullish() }),
  (caller, input) =>
    onBranch(caller, input.task, async (work, found) => {
      if (found.ahead === 0 && found.mergedHead) return;
      requirePushedCommits(found);
      if (input.head && input.head !== found.head)
        refuse("CONFLICT", "The branch has new commits since you looked. Read its diff again, then merge.");
      const branch = found.pullState === "OPEN" ? found : await openPull(work, found, {});
      const commit = await mergeInMirror(work, branch);
      if (!mayMerge(caller.viewer, work.remote.repository, branch)) {
        await changeBranch(work, {}, askForMerge);
        const next =
          "They have been asked, and their merge wakes the assignee. Leave the task open and end your turn.";
        refuse("FORBIDDEN", `Only a person merges into ${branch.base}. ${next}`);
      }
      await publishMerge(work, branch, commit);
      await recordMerge(work, branch, branch.head, `by @${caller.viewer.actor.handle}`);
    }),
);

/** An agent merges freely into another task's branch. Any other needs a person, unless an admin allows agents. */
export function mayMerge(viewer: Viewer, repository: CodeRepository, branch: Branch): boolean {
  const intoTask = branch.base.startsWith(BRANCH_PREFIX) && branch.base !== repository.defaultBranch;
  const allowed = viewer.actor.kind === "PERSON" || repository.agentsMayMerge || intoTask;
  return allowed && may(viewer, "editTasks", repository.id);
}

function askForMerge(draft: Draft, task: Task, branch: Branch): void {
  if (task.awaitingMerge || !isOpen(task)) return;
  const { directory, project } = draft;
  draft.update("Task", task, { awaitingMerge: true });
  const entry = postNotice(draft, task, `${branch.name} waits for a person to merge it into ${branch.base}.`);
  const requester = directory.actors.get(task.requesterId ?? "");
  const able = requester && ["MEMBER", "ADMIN"].includes(directory.roleOf(requester, project.id) ?? "");
  const text = `${taskKey(directory, task)} is ready to merge.`;
  const item = { kind: "REVIEW", task, entry, text, subjectId: mergeSubject(task) } as const;
  addToInboxes(draft, able ? [requester] : directory.adminsOf(project), item);
}

export function gitIdentity(actor: Actor): { name: string; email: string } {
  const name = actor.name.replace(/[<>]/g, "");
  return {
    name: /[\p{L}\p{N}]/u.test(name) ? name : actor.handle,
    email: actor.email ?? `${actor.handle}@dugout.invalid`,
  };
}

/** A conflict goes back to the assignee, with the files and the way out. */
async function mergeInMirror(work: CallerWork, branch: Branch): Promise<{ from: string; to: string }> {
  const { caller, remote, task } = work;
  const from = await requireTip(remote, branch.base);
  const message = `Merge ${taskKey(caller.viewer.directory, task)}: ${task.title}`;
  const merged = await remote.merge(from, branch.head, { message, author: gitIdentity(caller.viewer.actor) });
  if ("commit" in merged) return { from, to: merged.commit };

  const { conflicts } = merged;
  const files = conflicts.slice(0, 20).join(", ") + (conflicts.length > 20 ? " and more" : "");
  const fix = `In the task's checkout, run \`git merge origin/${branch.base}\`, resolve the conflicts and commit.`;
  const problem = `${branch.name} conflicts with ${branch.base} in ${files}. ${fix}`;
  await changeBranch(work, { problem }, async (draft, current) => {
    if (isOpen(current)) await wake(draft, current, draft.directory.actor(current.assigneeId), "SENT_BACK");
  });
  refuse("CONFLICT", problem, { conflicts });
}

async function publishMerge(
  { remote }: CallerWork,
  branch: Branch,
  commit: { from: string; to: string },
): Promise<void> {
  if (remote.forge && branch.pullNumber) {
    await remote.forge.merge(branch.pullNumber, branch.head);
    // The merge stands, and whoever needs the merged code fetches again.
    await remote.fetch().catch(() => {});
  } else if (!(await remote.push(branch.base, commit.from, commit.to))) {
    refuse("CONFLICT", `${branch.base} moved during the merge. Try again.`);
  }
}
