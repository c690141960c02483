import { type Answer, DugoutError, dataOf, outOfReach } from "./error.ts";
import { untilAnswered } from "./retry.ts";
import type { Machine } from "./runner.ts";

export interface PairOptions {
  url: string;
  /** What the person is told is asking. It becomes the token's name. */
  name: string;
  /** Suggests a token for this project alone. The person decides. */
  project?: string;
  readOnly?: boolean;
  /** Asks for a runner's token instead, which only takes the runs of the agents given to it. */
  runner?: Machine;
  /** Show the person the code, and have them open the address. */
  onCode(pairing: { code: string; url: string }): unknown;
  signal?: AbortSignal;
}

const POLL_MS = 1000;

/** A token that acts as whoever confirms the pairing in their browser within ten minutes. */
export async function pair({ url, onCode, signal, ...request }: PairOptions): Promise<string> {
  const begun = await post<{ code: string; url: string; secret: string }>(
    new URL("/auth/pair", url),
    request,
    signal,
  );
  await onCode({ code: begun.code, url: new URL(begun.url, url).href });
  for (;;) {
    // A pairing outlives a restart of the server.
    const { token } = await untilAnswered(
      () =>
        post<{ token: string | null }>(new URL("/auth/pair/token", url), { secret: begun.secret }, signal),
      { signal },
    );
    if (token) return token;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

async function post<Result>(address: URL, body: object, signal: AbortSignal | undefined): Promise<Result> {
  const headers = { "content-type": "application/json" };
  const response = await fetch(address, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
    signal,
  }).catch((error: Error) => {
    signal?.throwIfAborted();
    throw outOfReach(address.origin, error);
  });
  const data = (await response.json().catch(() => null)) as (Result & Answer<never>) | null;
  if (data && (response.ok || Array.isArray(data.errors))) return dataOf({ data, errors: data.errors });
  if (response.status >= 500) throw outOfReach(address.origin, new Error(`HTTP ${response.status}`));
  throw new DugoutError(
    "BAD_INPUT",
    `${address.origin} answered HTTP ${response.status}, and not as Dugout does. Check the address.`,
  );
}
