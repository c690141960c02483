import { existsSync } from "node:fs";
import { join } from "node:path";
import { isOpen } from "@dugout/core/board";
import { type Branch, Refusal } from "@dugout/core/kernel";
import {
  type BranchWork,
  beginBranch,
  branchOf,
  changeBranch,
  fetchAndFollow,
  followBranch,
  inTurn,
  recordStrayWork,
  recordView,
  requireTip,
  saveCommits,
  storedTask,
  tellThread,
} from "@dugout/core/workspaces";
import type { Carrier } from "./carrier.ts";
import type { Checkout } from "./checkout.ts";
import { fillIn } from "./fill-in.ts";
import type { TaskFolder } from "./task-folder.ts";

/** Keeps a task's checkout, its branch on the remote and Dugout's record of both in step. */
export class TaskCode {
  /** Null on a closed task whose branch is gone: its checkout shows the default branch, and nothing is pushed. */
  branch: Branch | null = null;
  /** In words, the work in the checkout that is not on the branch. Undefined until it has been looked for. */
  strayWork: string | null | undefined;
  /** What the agent should know of the checkout's submodules and LFS files. */
  notes: string[] = [];
  /** The checkout's head when it was last looked at. */
  private last: string | null = null;

  constructor(
    private readonly work: BranchWork,
    private readonly checkout: Checkout,
    private readonly folder: TaskFolder,
    private readonly name: string,
  ) {}

  /** Returns what the agent should know of faults. Only one that leaves it without any checkout is thrown. */
  async prepare(carrier: Carrier | null, signal: AbortSignal): Promise<string[]> {
    const { core, remote, task } = this.work;
    const faults: string[] = [];
    const tolerate = async (error: unknown, possible: boolean): Promise<void> => {
      if (!(error instanceof Refusal) || !possible) throw error;
      faults.push(error.message);
      await tellThread(core, task, `${error.message} The run goes on with the code that the server has.`);
    };
    const target = await inTurn(this.work, async () => {
      const stored = await branchOf(core, task.id);
      this.branch = stored && !stored.deleted ? stored : null;
      try {
        await this.catchUp();
      } catch (error) {
        await tolerate(error, this.branch !== null && (await remote.has(this.branch.head)));
      }
      const target = await this.target();
      try {
        this.last = await this.checkout.update(this.name, target, [this.branch?.mergedHead ?? null]);
        if (carrier) {
          faults.push(...(await carrier.arrive(target, signal)));
          this.last = (await this.checkout.head(this.name)) ?? this.last;
        }
        if (this.last === (await remote.tip(this.name))) await this.checkout.markSeen(this.last);
      } catch (error) {
        await tolerate(error, existsSync(join(this.folder.work, ".git")));
      }
      return target;
    });
    const filling = await fillIn(core, remote, this.checkout, target);
    this.notes = filling.notes;
    faults.push(...filling.faults);
    if (filling.faults.length > 0) await tellThread(core, task, filling.faults.join(" "));
    if (this.last === target && !this.branch?.unpushed) await this.noteView(target);
    else {
      this.last = null;
      faults.push((await this.save()) ?? "");
    }
    // A replay's checkout is new.
    if (!core.fork) await this.findStrayWork();
    return faults.filter(Boolean);
  }

  /** Pushes new commits, and records what else the checkout holds. */
  async takeStock(): Promise<void> {
    await this.save();
    await this.findStrayWork();
  }

  /** Pushes whatever was committed since the last call. Returns the fault, which is on the thread by then. */
  save(): Promise<string | null> {
    return inTurn(this.work, async () => {
      const head = await this.checkout.head(this.name);
      if (!head || head === this.last) return null;
      this.last = head;
      const branch = await this.receivingBranch(head);
      if (!branch) return null;
      await this.noteView(head);
      try {
        const captured = await this.checkout.capture(this.name);
        this.branch = await saveCommits(this.work, branch, captured, await this.checkout.seen());
        if (captured === (await this.work.remote.tip(this.name))) await this.checkout.markSeen(captured);
      } catch (error) {
        if (!(error instanceof Refusal) || error.code !== "UNAVAILABLE") throw error;
        this.branch = await changeBranch(this.work, {
          problem: error.message,
          unpushed: true,
          ahead: branch.ahead || 1,
        });
      }
      return this.branch.problem;
    });
  }

  /** A push that failed is otherwise tried again only with the next commit. */
  retryPush(): void {
    if (this.branch?.unpushed) this.last = null;
  }

  private async findStrayWork(): Promise<void> {
    const { branch } = this;
    if (!branch) return;
    const found = await this.checkout
      .strayWork(this.name, [branch.head, branch.mergedHead])
      .catch((error) => {
        if (error instanceof Refusal) return "files that Git cannot read";
        throw error;
      });
    if (found !== this.strayWork) await recordStrayWork(this.work, found);
    this.strayWork = found;
  }

  /** An agent has looked at what its checkout has. */
  private async noteView(head: string): Promise<void> {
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
