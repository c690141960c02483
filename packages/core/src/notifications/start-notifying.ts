import { Mutex } from "async-mutex";
import type { Core } from "../kernel/index.ts";
import { sendDueMail } from "./mail.ts";
import { sendDuePushes } from "./push.ts";

/**
 * After each sweep, tells people of inbox items that they have not seen. Both ways follow the inbox by a cursor, so a
 * write pays nothing for them, and a slow mail server holds up neither the sweep nor a push. Returns the function that stops it.
 */
export function startNotifying(core: Core): () => Promise<void> {
  const stopping = new AbortController();
  const stops = [sendDuePushes, sendDueMail].map((sendDue) => {
    const turn = new Mutex();
    let waiting = false;
    const stopListening = core.signals.listen("notifications", () => {
      if (waiting) return;
      waiting = true;
      turn
        .runExclusive(() => {
          waiting = false;
          return sendDue(core, stopping.signal);
        })
        .catch((err) => core.log.warn({ err }, "could not notify"));
    });
    return (): Promise<void> => {
      stopListening();
      return turn.runExclusive(() => {});
    };
  });
  return async () => {
    stopping.abort();
    await Promise.all(stops.map((stop) => stop()));
  };
}
