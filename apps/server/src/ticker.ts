import type { Core } from "@dugout/core/kernel";
import { restartWatch, tick, tickSeconds } from "@dugout/core/schedule";
import { Mutex } from "async-mutex";

export interface Ticker {
  /** One tick, after any that is under way. */
  tick(): Promise<void>;
  stop(): Promise<void>;
}

/** With `automatic` off, time passes only when `tick` is called, as it must under a clock that is set by hand. */
export function startTicker(core: Core, automatic: boolean): Ticker {
  const turn = new Mutex();
  const once = (): Promise<void> => turn.runExclusive(() => tick(core));
  let lastCalled = Date.now();
  const unattended = (): void => {
    // The machine slept or the process was suspended, and no agent could have reported meanwhile.
    if ((Date.now() - lastCalled) / 1000 > (core.settings.leaseSeconds * 2) / 3)
      restartWatch(core, { slept: true });
    lastCalled = Date.now();
    if (!turn.isLocked()) once().catch((err) => core.log.warn({ err }, "a sweep failed"));
  };
  restartWatch(core);
  const timer = automatic ? setInterval(unattended, tickSeconds(core.settings) * 1000) : undefined;
  if (automatic) unattended();
  return {
    tick: once,
    stop() {
      clearInterval(timer);
      return turn.waitForUnlock();
    },
  };
}
