import { type Answer, dataOf } from "./error.ts";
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
  const post = async <Result>(path: string, body: object): Promise<Result> => {
    const headers = { "content-type": "application/json" };
    const response = await fetch(new URL(path, url), {
      method: "POST",
      headers,
      body: JSON.stringify(body),
      signal,
    });
    const data = (await response.json()) as Result & Answer<never>;
    return dataOf({ data, errors: data.errors });
  };
  const begun = await post<{ code: string; url: string; secret: string }>("/auth/pair", request);
  await onCode({ code: begun.code, url: new URL(begun.url, url).href });
  for (;;) {
    const { token } = await post<{ token: string | null }>("/auth/pair/token", { secret: begun.secret });
    if (token) return token;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
