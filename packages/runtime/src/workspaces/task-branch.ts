import { isOpen } from "@dugout/core/board";
import { type Branch, Refusal } from "@dugout/core/kernel";
import {
  type BranchWork,
  beginBranch,
  branchOf,
  changeBranch,
  fetchAndFollow,
  followBranch,
  recordView,
  requireTip,
  saveCommits,
  storedTask,
  tellThread,
} from "@dugout/core/workspaces";
import type { Checkout } from "./checkout.ts";

/** Where commits come from: a checkout on this server, or one on a runner. */
export type CommitSource = Pick<Checkout, "capture" | "seen" | "markSeen">;

/** Keeps a task's branch on the remote and Dugout's record of it in step with a checkout. Call its steps within `inTurn`. */
export class TaskBranch {
  /** Null on a closed task whose branch is gone: its checkout shows the default branch, and nothing is pushed. */
  branch: Branch | null = null;
  /** What went wrong on the way, for the agent to know. */
  readonly faults: string[] = [];

  constructor(
    protected readonly work: BranchWork,
    protected readonly name: string,
  ) {}

  /** Looks at the remote, and returns the commit that a checkout should be at. */
  async aim(): Promise<string> {
    const { core, remote, task } = this.work;
    const stored = await branchOf(core, task.id);
    this.branch = stored && !stored.deleted ? stored : null;
    try {
      await this.catchUp();
    } catch (error) {
      await this.tolerate(error, this.branch !== null && (await remote.has(this.branch.head)));
    }
    return this.target();
  }

  /** Takes a checkout's new head, and pushes it. Returns the fault, which is on the thread by then. */
  async receive(head: string, checkout: CommitSource): Promise<string | null> {
    const branch = await this.receivingBranch(head);
    if (!branch) return null;
    await this.noteView(head);
    try {
      const captured = await checkout.capture(this.name);
      this.branch = await saveCommits(this.work, branch, captured, await checkout.seen());
      if (captured === (await this.work.remote.tip(this.name))) await checkout.markSeen(captured);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== "UNAVAILABLE") throw error;
      this.branch = await changeBranch(this.work, {
        problem: error.message,
        unpushed: true,
        ahead: branch.ahead || 1,
      });
    }
    return this.branch.problem;
  }

  /** Goes on after a refusal, where that is `possible`. */
  protected async tolerate(error: unknown, possible: boolean): Promise<void> {
    if (!(error instanceof Refusal) || !possible) throw error;
    this.faults.push(error.message);
    const { core, task } = this.work;
    await tellThread(core, task, `${error.message} The run goes on with the code that the server has.`);
  }

  /** An agent has looked at what its checkout has. */
  async noteView(head: string): Promise<void> {
    const { core, task, run } = this.work;
    if (run) await recordView(core, task.id, run.agentId, head);
  }

  private async catchUp(): Promise<void> {
    const { work, branch } = this;
    if (branch) this.branch = await fetchAndFollow(work, branch);
    else await work.remote.fetch();
    if (!isOpen(work.task)) return;
    this.branch = await beginBranch(work);
    if (!branch && (await work.remote.tip(this.name))) this.branch = await followBranch(work, this.branch);
  }

  /** The branch's own head while it has work, and otherwise the newest code of its base. */
  private async target(): Promise<string> {
    const { branch } = this;
    const { remote } = this.work;
    const own =
      branch?.ahead && ((await remote.has(branch.head)) ? branch.head : await remote.tip(this.name));
    return (
      own ||
      (branch && (await remote.tip(branch.base))) ||
      requireTip(remote, remote.repository.defaultBranch)
    );
  }

  /** A branch that was given up comes back only for new commits on a task that is open. */
  private async receivingBranch(head: string): Promise<Branch | null> {
    const { core, task } = this.work;
    const stored = await branchOf(core, task.id);
    if (!stored || !(stored.deleted || stored.woundDown)) return stored ?? null;
    return isOpen(await storedTask(core, task.id)) && head !== stored.head ? beginBranch(this.work) : null;
  }
}
