import { z } from "zod";
import {
  addComment,
  addToInboxes,
  dropWakes,
  editUnlessOvertaken,
  findTask,
  isOpen,
  postNotice,
  requestStatus,
  requireUnblocked,
  taskKey,
  wake,
} from "../board/index.ts";
import {
  type Actor,
  type Branch,
  type CallerDraft,
  type Draft,
  type MergeMethod,
  operation,
  permit,
  Refusal,
  reference,
  refuse,
  rehearse,
  type Task,
  write,
  writeAs,
} from "../kernel/index.ts";
import { checkAgentsMerge, recordApproval } from "./approval.ts";
import { type BranchWork, changeBranch, requireTip } from "./branch.ts";
import { commitInput, requireHeadSeen } from "./branch-views.ts";
import { lookBeforeMerge, requireChecksPassed } from "./checks/merge-gate.ts";
import { recordQueued } from "./checks/merge-queue.ts";
import { recordMerge } from "./follow-branch.ts";
import { approverOf, requestMerge } from "./merge-request.ts";
import { mergeRulesOf } from "./merge-rules.ts";
import { type CallerWork, onBranch, openPull, requirePushedCommits } from "./pull-requests.ts";

/** `outcome` is what an agent must know besides the branch's state, such as that nothing has been merged yet. */
export type MergedTask = Task & { outcome: string | null };

/** Opens the pull request first where none is open. `head` is the commit that the caller has looked at. */
export const mergePullRequest = operation(
  z.object({ task: reference, head: commitInput.nullish() }),
  async (caller, input): Promise<MergedTask> => {
    let outcome: string | null = null;
    const task = await onBranch(caller, input.task, async (work, branch) => {
      if (branch.ahead > 0 || !branch.mergedHead) outcome = await mergeBranch(work, branch, input.head);
    });
    return { ...task, outcome };
  },
);

/** A person's approval: merges what is unmerged, posts the comment if there is one, and finishes the task. */
export const approveTask = operation(
  addComment.input.omit({ status: true }).extend({
    body: addComment.input.shape.body.nullish(),
    head: commitInput.nullish().meta({ apiDescription: "As for `mergePullRequest`." }),
  }),
  async (caller, { head, ...input }): Promise<Task> => {
    const { actor, directory } = caller.viewer;
    const { id, projectId, unmerged } = await findTask(caller, input.task);
    permit(caller.viewer, "editTasks", directory.project(projectId));
    if (actor.kind !== "PERSON") refuse("FORBIDDEN", "An agent approves by merging the pull request.");
    const comments = Boolean(input.body?.trim() || input.attachments?.length || input.lines?.length);
    const finish = async (draft: Draft): Promise<unknown> => {
      const [own, task] = [draft as CallerDraft, await draft.task(id)];
      return comments
        ? addComment.handle(own, task, {
            ...input,
            body: input.body ?? "",
            status: "DONE",
          })
        : editUnlessOvertaken(own, task, { version: input.version, fields: ["STATUS"] }, () =>
            requestStatus(own, task, "DONE", input),
          );
    };
    if (!unmerged) return write(caller, projectId, finish).then(() => findTask(caller, id));

    await rehearse(caller, projectId, async (draft) => {
      draft.update("Task", await draft.task(id), { unmerged: false });
      await finish(draft);
    });
    // The task is not finished yet, and words of approval must not wake its assignee meanwhile.
    const whenQueued = async (draft: Draft): Promise<void> => {
      if (!comments) return;
      await addComment.handle(draft as CallerDraft, await draft.task(id), {
        ...input,
        body: input.body ?? "",
      });
      await dropWakes(draft, await draft.task(id), "COMMENT", "The work is approved.");
    };
    return onBranch(caller, id, (work, branch) =>
      branch.ahead > 0
        ? mergeBranch(work, branch, head, { finish, whenQueued })
        : write(caller, projectId, finish),
    );
  },
);

/** What a person's approval adds to the write that records the merge, or else its place in a merge queue. */
type Approval = Record<"finish" | "whenQueued", (draft: Draft) => unknown>;

/** Returns the outcome for an agent. */
async function mergeBranch(
  work: CallerWork,
  found: Branch,
  head: string | null | undefined,
  approval?: Approval,
): Promise<string | null> {
  const { core, caller, task } = work;
  const { actor, directory } = caller.viewer;
  requirePushedCommits(found);
  if (actor.kind === "AGENT")
    await rehearse(caller, task.projectId, (draft) => passGates(draft, work, found));
  await requireHeadSeen(caller, found, head);
  const branch = found.pullState === "OPEN" ? found : await openPull(work, found, {});
  const { mergeMethod } = await mergeRulesOf(core, work.remote.repository);
  const commit = await mergeInMirror(work, branch, mergeMethod);
  await lookBeforeMerge(work, branch);

  // The gates are passed in a write, after all the slow steps. So what a person says is ordered either before it,
  // and stops the merge, or after it, and is answered below.
  const { personMerges, approved, seq } = await writeAs(
    caller,
    "editTasks",
    directory.project(task.projectId),
    async (draft) => {
      await requireChecksPassed(draft, branch);
      return passGates(draft, work, branch);
    },
  );
  if (personMerges)
    return `A person has been asked to merge ${branch.name}, and it is not merged yet. ${personMerges}${approved ? " Your approval is recorded." : ""} Leave the task open. Give any comment and summary that you still owe, then end your turn.`;
  if ((await publishMerge(work, branch, commit, mergeMethod)) === "QUEUED") {
    await recordQueued(work, branch, approval?.whenQueued);
    return `${branch.name} is in the forge's merge queue. Dugout finishes the task once it is merged. End your turn.`;
  }

  let outcome: string | null = null;
  const record = (by: BranchWork, also?: (draft: Draft) => unknown): Promise<Branch> =>
    recordMerge(by, branch, branch.head, `by @${actor.handle}`, async (draft, current) => {
      if (actor.kind === "AGENT") outcome = await answerLateWords(draft, current, branch, seq);
      await also?.(draft);
      return outcome !== null;
    });
  try {
    await record(work, approval?.finish);
  } catch (error) {
    // The merge stands, also where its run was stopped meanwhile or the task can no longer be finished.
    if (!(error instanceof Refusal)) throw error;
    await record({ core, task, remote: work.remote });
    refuse(error.code, `${branch.name} is merged. ${error.message}`, error.details);
  }
  return outcome;
}

/** Passes the gates and records the approval. Where a person must merge instead, it asks one and says why. */
async function passGates(
  draft: CallerDraft,
  { remote, task: { id } }: CallerWork,
  { head }: Branch,
): Promise<{ personMerges: string | null; approved: boolean; seq: number }> {
  const [task, branch] = [await draft.task(id), await draft.row("Branch", id)];
  const repository = await draft.row("CodeRepository", remote.repository.id);
  if (!repository || branch?.head !== head)
    refuse("CONFLICT", "The branch changed during the merge. Try again.");
  const byAgent = draft.viewer.actor.kind === "AGENT";
  if (byAgent) await requireUnblocked(draft, task);
  const personMerges = byAgent ? await checkAgentsMerge(draft, task, repository, branch) : null;
  recordApproval(draft, task, branch);
  if (personMerges) requestMerge(draft, task, branch);
  return { personMerges, approved: approverOf(branch) === draft.viewer.actor.id, seq: draft.sequence.events };
}

/** A push cannot be called back. Whoever spoke while it was under way is told so, and so is the agent. */
async function answerLateWords(
  draft: Draft,
  task: Task,
  branch: Branch,
  after: number,
): Promise<string | null> {
  const entries = await draft.find("Entry", { taskId: task.id, seq: { gt: after } });
  const authors = entries.flatMap(({ authorId }) => (authorId ? draft.directory.actor(authorId) : []));
  const people = [...new Set(authors)].filter((author) => author.kind === "PERSON");
  if (people.length === 0) return null;
  const names = people.map(({ handle }) => `@${handle}`).join(" and ");
  const text = `The merge of ${branch.name} was already under way when ${names} wrote, and it went through. If it is not wanted, it must be reverted on ${branch.base}.`;
  addToInboxes(draft, people, { kind: "MENTION", task, entry: postNotice(draft, task, text), text });
  return `${text} Read the thread before you go on.`;
}

export function gitIdentity(actor: Actor): { name: string; email: string } {
  const name = actor.name.replace(/[<>]/g, "");
  return {
    name: /[\p{L}\p{N}]/u.test(name) ? name : actor.handle,
    email: actor.email ?? `${actor.handle}@dugout.invalid`,
  };
}

/** A conflict goes back to the assignee, with the files and the way out. */
async function mergeInMirror(
  work: CallerWork,
  branch: Branch,
  method: MergeMethod | null,
): Promise<{ from: string; to: string }> {
  const { caller, remote, task } = work;
  const from = await requireTip(remote, branch.base);
  const squash = method === "SQUASH";
  const message = `${squash ? "" : "Merge "}${taskKey(caller.viewer.directory, task)}: ${task.title}`;
  const merged = await remote.merge(from, branch.head, {
    message,
    squash,
    author: gitIdentity(caller.viewer.actor),
  });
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
  method: MergeMethod | null,
): Promise<"MERGED" | "QUEUED"> {
  if (remote.forge && branch.pullNumber) {
    const { pullNumber: number, head, base } = branch;
    if ((await remote.forge.merge({ number, head, base, method })) === "QUEUED") return "QUEUED";
    // The merge stands, and whoever needs the merged code fetches again.
    await remote.fetch().catch(() => {});
  } else if (!(await remote.push(branch.base, commit.from, commit.to))) {
    refuse("CONFLICT", `${branch.base} moved during the merge. Try again.`);
  }
  return "MERGED";
}
