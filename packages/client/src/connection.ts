import { type Document, textOf } from "./document.ts";
import { type Answer, DugoutError, dataOf, outOfReach } from "./error.ts";
import { untilAnswered } from "./retry.ts";

const TIMEOUT_MS = 30_000;

/** As much of `fetch` as the SDK uses. */
export type Fetch = (
  url: URL,
  init: { method: string; headers: Record<string, string>; body: string; signal: AbortSignal },
) => Promise<{ status: number; text(): Promise<string> }>;

/** One token's requests to one server. */
export class Connection {
  constructor(
    readonly endpoint: URL,
    readonly token: string,
    readonly onError: (error: unknown) => void,
    private readonly send: Fetch = (url, init) => fetch(url, init),
  ) {}

  withToken(token: string): Connection {
    return new Connection(this.endpoint, token, this.onError, this.send);
  }

  async once<Result, Variables>(
    document: Document<Result, Variables>,
    variables?: Variables,
    timeoutMs: number = TIMEOUT_MS,
  ): Promise<Result> {
    const response = await this.send(this.endpoint, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: `Bearer ${this.token}` },
      body: JSON.stringify({ query: textOf(document), variables }),
      signal: AbortSignal.timeout(timeoutMs),
    }).catch((error) => this.unreachable(error));
    const body = await response.text().catch((error) => this.unreachable(error));
    const answer = parseAnswer<Result>(body);
    if (answer) return dataOf(answer);
    const { status } = response;
    if (status >= 500 || status === 429) this.unreachable(new Error(`HTTP ${status}`));
    throw new DugoutError(
      status === 413 ? "TOO_LARGE" : "BAD_INPUT",
      `${this.endpoint} answered HTTP ${status}, and not with GraphQL. Check the address and any proxy in between.`,
    );
  }

  /** For what is safe to repeat: waits out an outage, until `signal` aborts. */
  persistently<Result, Variables>(
    document: Document<Result, Variables>,
    variables: Variables,
    signal?: AbortSignal,
  ): Promise<Result> {
    return untilAnswered(() => this.once(document, variables), { signal, onOutage: this.onError });
  }

  unreachable(error: Error): never {
    throw outOfReach(this.endpoint.href, error);
  }
}

function parseAnswer<Result>(body: string): Answer<Result> | null {
  try {
    const answer: Answer<Result> = JSON.parse(body);
    return answer.data || answer.errors ? answer : null;
  } catch {
    return null;
  }
}
