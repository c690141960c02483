import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { repositoryIdOf } from "@dugout/core/board";
import type { Core } from "@dugout/core/kernel";
import {
  type CodeState,
  codeThen,
  placeCode,
  type RunThen,
  remoteWith,
  type Scene,
} from "@dugout/core/trials";
import { provideMachine } from "@dugout/core/workspaces";
import { type LocalMachine, localMachine } from "../workspaces/local-machine.ts";
import { removeTree, taskFolder } from "../workspaces/task-folder.ts";
import { Packs } from "./packs.ts";
import { SealedMachine } from "./sealed-machine.ts";
import { type Loan, SpareCheckouts } from "./spare-checkouts.ts";

/** The disk of this node's replays. Each gets a data directory of its own, which goes with it. */
export class Stages {
  private readonly packs: Packs;
  private readonly checkouts: SpareCheckouts;
  private readonly clearing = new Set<Promise<unknown>>();

  constructor(
    private readonly core: Core,
    private readonly folder: string,
  ) {
    this.packs = new Packs(join(folder, "packs"));
    this.checkouts = new SpareCheckouts(core, folder, this.packs);
  }

  /**
   * Gives the fork its machine, and the code of the run's start or else of `state`. Releases the fork afterwards.
   * `work` may give the checkout back sooner, which is then reset while it goes on.
   */
  async use<T>(
    then: RunThen,
    scene: Scene,
    state: CodeState | null,
    work: (giveBack: () => Promise<void>) => Promise<T>,
  ): Promise<T> {
    const { core: forked, task } = then;
    const dataDir = join(this.folder, randomUUID());
    let loan: Promise<Loan> | undefined;
    const giveBack = async (): Promise<void> => {
      const lent = loan?.catch(() => undefined);
      loan = undefined;
      await (await lent)?.giveBack();
    };
    try {
      forked.settings.dataDir = dataDir;
      const apart = async (): Promise<LocalMachine> =>
        new SealedMachine(forked, await localMachine(this.core), this.packs);
      provideMachine(forked, apart);
      const code = codeThen(scene, state);
      if (code) {
        const machine = (await localMachine(forked)) as SealedMachine;
        const commits = Object.values(code.refs);
        const { repository } = await remoteWith(this.core, task, this.packs.has(commits) ? [] : commits);
        await machine.seal(repository, code.refs);
        placeCode(then, repository, code.branch);
        if (then.grants.workspace && code.head) {
          const folder = taskFolder(machine.root, repositoryIdOf(task), task.id).work;
          const { refs, name: branch, head } = code;
          loan = this.checkouts.lend({ repository, refs, branch, head }, folder);
          // The run gets ready meanwhile, and meets a failure when it needs the checkout.
          machine.staged = loan.then(() => head);
          machine.staged.catch(() => {});
        }
      }
      return await work(giveBack);
    } finally {
      forked.release();
      await giveBack();
      const removal = removeTree(dataDir)
        .catch((err) => this.core.log.warn({ err }, "a replay's folder was not removed"))
        .finally(() => this.clearing.delete(removal));
      this.clearing.add(removal);
    }
  }

  /** Until what ended replays have left to do on the disk is done. */
  async settled(): Promise<void> {
    await Promise.all([...this.clearing, this.checkouts.settled()]);
  }
}
