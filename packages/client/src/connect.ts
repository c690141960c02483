import { Connection, type Fetch } from "./connection.ts";
import { DugoutError } from "./error.ts";

export interface DugoutOptions {
  /** The server's address. `DUGOUT_URL` unless given. */
  url?: string | undefined;
  /** An agent's or a person's token. `DUGOUT_TOKEN` unless given. */
  token?: string | undefined;
  /** Hears of what the client gets over by itself: outages, and handlers that threw. Prints them unless given. */
  onError?: ((error: unknown) => void) | undefined;
  /** Sends its queries and mutations. The global `fetch` unless given. */
  fetch?: Fetch | undefined;
}

export function connect({
  url = process.env.DUGOUT_URL,
  token = process.env.DUGOUT_TOKEN,
  fetch,
  onError = (error) => console.error(error instanceof DugoutError ? error.message : error),
}: DugoutOptions = {}): Connection {
  const address = url?.trim().replace(/(\/graphql)?\/*$/, "/graphql") ?? "";
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
    throw new DugoutError(
      "BAD_INPUT",
      "Give `url`, or set DUGOUT_URL, to the server's http or https address.",
    );
  if (!token || !/^[!-~]+$/.test(token.trim()))
    throw new DugoutError("BAD_INPUT", "Give `token`, or set DUGOUT_TOKEN, to a token that an admin made.");
  return new Connection(new URL(address), token.trim(), onError, fetch);
}
