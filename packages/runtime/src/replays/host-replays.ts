import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Core, Replay } from "@dugout/core/kernel";
import { renewReplay, startReplays } from "@dugout/core/trials";
import { removeTree } from "../workspaces/task-folder.ts";
import type { Stages } from "./stages.ts";

/** On each node. Real runs are not counted, and never wait for a replay. */
const AT_ONCE = 4;

/** The replays that this node executes. Their code is loaded at first use. */
export class ReplayHost {
  readonly running = new Map<Replay, Promise<void>>();
  private readonly folder: string;
  private stages: Stages | undefined;

  constructor(
    private readonly core: Core,
    private readonly shutdown: AbortSignal,
    /** Has this node look for work again, since only it can use or clear what the last replay left on its disk. */
    private readonly lookAgain: () => void,
  ) {
    this.folder = join(core.settings.dataDir, "replays");
  }

  /** Starts those for which there is room. Calls must not overlap. */
  async drain(): Promise<void> {
    for (const replay of await startReplays(this.core, AT_ONCE - this.running.size))
      this.running.set(replay, this.execute(replay));
    if (this.running.size === 0) await this.clear();
  }

  async renew(): Promise<void> {
    for (const replay of [...this.running.keys()])
      if (!(await renewReplay(this.core, replay))) this.core.signals.receive(`ended:${replay.id}`, []);
  }

  /** Removes the checkouts that were kept for the next replay, and any that a crash has left. */
  async clear(): Promise<void> {
    const { stages } = this;
    this.stages = undefined;
    await stages?.settled();
    if (existsSync(this.folder)) await removeTree(this.folder);
  }

  private async execute(replay: Replay): Promise<void> {
    try {
      const [{ executeReplay }, { Stages }] = await Promise.all([
        import("./execute-replay.ts"),
        import("./stages.ts"),
      ]);
      this.stages ??= new Stages(this.core, this.folder);
      await executeReplay(this.core, replay, this.stages, this.shutdown);
    } catch (err) {
      this.core.log.warn({ err, replay: replay.id }, "could not end a replay; the sweep will queue it again");
    } finally {
      this.running.delete(replay);
      this.lookAgain();
    }
  }
}
