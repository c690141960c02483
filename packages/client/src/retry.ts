import { setTimeout } from "node:timers/promises";
import { type DugoutError, hasCode } from "./error.ts";

export interface Patience {
  /** Ends the waiting, never a request that is under way. */
  signal?: AbortSignal | undefined;
  onOutage?: (error: DugoutError) => void;
}

/** Up to 5 seconds, and uneven, so that a restarted server is not met by all its agents at once. */
export async function backOff(failures: number, signal?: AbortSignal): Promise<void> {
  const milliseconds = Math.min(100 * 2 ** failures, 5000) * (0.5 + Math.random() / 2);
  await setTimeout(milliseconds, undefined, { signal }).catch(() => {});
}

/** For a call that is safe to repeat: tries until the server gives an answer. */
export async function untilAnswered<T>(call: () => Promise<T>, { signal, onOutage }: Patience): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await call();
    } catch (error) {
      if (!hasCode(error, "UNAVAILABLE")) throw error;
      if (failures === 0) onOutage?.(error);
      await backOff(failures, signal);
      if (signal?.aborted) throw error;
    }
  }
}
