import type { ServerResponse } from "node:http";

/**
 * Aborts if the client goes before it has the whole answer. The response's own event is not enough: it may be over
 * already, and one that waits behind another on its connection never gets it.
 */
export function hangUpOf(response: ServerResponse): AbortSignal {
  const { socket } = response.req;
  const hangUp = new AbortController();
  const end = (): void => {
    socket.off("close", end);
    if (!response.writableFinished) hangUp.abort();
  };
  if (socket.destroyed) end();
  else for (const each of [socket.setMaxListeners(0), response]) each.once("close", end);
  return hangUp.signal;
}
