import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "@dugout/core/kernel";
import { type BranchWork, inTurn, recordStrayWork, tellThread } from "@dugout/core/workspaces";
import type { Carrier } from "./carrier.ts";
import type { Checkout } from "./checkout.ts";
import { fetchParts, fillIn } from "./fill-in.ts";
import { TaskBranch } from "./task-branch.ts";
import type { TaskFolder } from "./task-folder.ts";

/** Keeps a task's checkout on this server in step with its branch. */
export class TaskCode extends TaskBranch {
  /** In words, the work in the checkout that is not on the branch. Undefined until it has been looked for. */
  strayWork: string | null | undefined;
  /** What the agent should know of the checkout's submodules and LFS files. */
  notes: string[] = [];
  /** The checkout's head when it was last looked at. */
  private last: string | null = null;

  constructor(
    work: BranchWork,
    private readonly checkout: Checkout,
    private readonly folder: TaskFolder,
    name: string,
  ) {
    super(work, name);
  }

  /** Returns what the agent should know of faults. Only one that leaves it without any checkout is thrown. */
  async prepare(carrier: Carrier | null, signal: AbortSignal): Promise<string[]> {
    const { core, remote, task } = this.work;
    const { faults } = this;
    const target = await inTurn(this.work, async () => {
      const target = await this.aim();
      try {
        this.last = await this.checkout.update(this.name, target, [this.branch?.mergedHead ?? null]);
        if (carrier) {
          faults.push(...(await carrier.arrive(target, signal)));
          this.last = (await this.checkout.head(this.name)) ?? this.last;
        }
        if (this.last === (await remote.tip(this.name))) await this.checkout.markSeen(this.last);
      } catch (error) {
        await this.tolerate(error, existsSync(join(this.folder.work, ".git")));
      }
      return target;
    });
    const filling = await fillIn(this.checkout, await fetchParts(core, remote, target));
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
      const { checkout, name } = this;
      const head = await (this.branch ? checkout.headByCapturing(name) : checkout.head(name));
      if (!head || head === this.last) return null;
      this.last = head;
      return this.receive(head, checkout);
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
}
