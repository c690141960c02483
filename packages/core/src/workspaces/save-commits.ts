import { type Branch, Refusal, write } from "../kernel/index.ts";
import { type BranchWork, changeBranch, measure } from "./branch.ts";

/**
 * Records the head of a checkout, which is in the mirror by now, and pushes it. `seen` is the remote commit that
 * the checkout last agreed with: only that may be rewritten, so nobody else's commits are ever overwritten.
 */
export async function saveCommits(
  work: BranchWork,
  branch: Branch,
  head: string,
  seen: string | null,
): Promise<Branch> {
  const { remote } = work;
  let outcome: Pick<Branch, "head" | "problem">;
  try {
    let pushed = await tryPush(work, branch, head, seen);
    if (!pushed) {
      await remote.fetch();
      pushed = await tryPush(work, branch, head, seen);
    }
    const fix = `Run \`git merge origin/${branch.name}\` in the checkout.`;
    const rejected = `The push of ${branch.name} was rejected: the remote has commits that the checkout lacks. ${fix}`;
    outcome = { head: pushed ?? head, problem: pushed ? null : rejected };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    outcome = {
      head,
      problem: `${error.message} The commits are kept, and are pushed in the task's next run.`,
    };
  }
  const state = await measure(remote, branch, outcome.head);
  // With nothing new since a merge, the record goes on showing what was merged.
  const shown = state.ahead === 0 && branch.mergedHead ? { ...state, head: branch.mergedHead } : state;
  const patch = { ...shown, unpushed: outcome.problem !== null, problem: outcome.problem };
  const author = state.ahead > 0 && state.head === head && head !== branch.head && work.run?.agentId;
  const authored = author && { authorIds: [...new Set([...branch.authorIds, author])] };
  return changeBranch(
    work,
    { ...patch, ...authored, ...(state.ahead > 0 && { settled: false }) },
    async (draft, _, before) => {
      if (work.run && state.ahead > 0 && state.head !== before.head)
        draft.update("Run", await draft.run(work.run.id), { progressed: true });
    },
  );
}

/** Stores, in words, the work in a task's checkout that is not on its branch. It keeps the task from Done. */
export async function recordStrayWork(
  { core, task: { id, projectId } }: BranchWork,
  strayWork: string | null,
): Promise<void> {
  await write(core, projectId, async (draft) => {
    const task = await draft.task(id);
    if (task.strayWork === strayWork || !(await draft.row("Branch", id))) return;
    draft.emit("CHANGED", draft.update("Task", task, { strayWork }));
  });
}

/** Returns the branch's head, which may be a newer one from the remote, or null where the two have parted. */
async function tryPush(
  { remote }: BranchWork,
  branch: Branch,
  head: string,
  seen: string | null,
): Promise<string | null> {
  const tip = await remote.tip(branch.name);
  if (tip === head) return head;
  const landed = [await remote.tip(branch.base), branch.mergedHead];
  const tipHasWork = tip !== null && (await remote.count(tip, landed)) > 0;
  if (!tipHasWork && (await remote.count(head, landed)) === 0) return head;
  if (tipHasWork && tip !== seen && (await remote.count(tip, [head])) > 0)
    return (await remote.count(head, [tip, ...landed])) === 0 ? tip : null;
  return (await remote.push(branch.name, tip, head)) ? head : null;
}
