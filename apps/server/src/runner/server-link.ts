import { openAsBlob } from "node:fs";
import { Readable } from "node:stream";
import { DugoutError } from "@dugout/client";
import { outOfReach } from "@dugout/client/error";
import { untilAnswered } from "@dugout/client/retry";

/** The runner's calls besides the SDK's. A server that is out of reach is an `UNAVAILABLE` error. */
export class ServerLink {
  readonly url: string;

  constructor(
    url: string,
    private readonly token: string,
  ) {
    this.url = url.replace(/\/+$/, "");
  }

  async ask<Answer>(name: string, input: object, signal: AbortSignal): Promise<Answer> {
    return this.answerOf(await this.post(name, JSON.stringify(input), signal));
  }

  async download(name: string, input: object, signal: AbortSignal): Promise<Readable> {
    const response = await this.post(name, JSON.stringify(input), signal);
    return Readable.fromWeb(response.body as Parameters<typeof Readable.fromWeb>[0]);
  }

  async upload<Answer>(
    name: string,
    input: object,
    file: string | null,
    signal: AbortSignal,
  ): Promise<Answer> {
    const query = new URLSearchParams({ input: JSON.stringify(input) });
    return this.answerOf(await this.post(`${name}?${query}`, file ? await openAsBlob(file) : "", signal));
  }

  private async post(path: string, body: string | Blob, signal: AbortSignal): Promise<Response> {
    const headers = { authorization: `Bearer ${this.token}` };
    const request = { method: "POST", headers, body, redirect: "error", signal } as const;
    const response = await fetch(`${this.url}/runner-calls/${path}`, request).catch((error) =>
      this.outOfReach(error),
    );
    if (response.ok) return response;
    const said = (await response.json().catch(() => null)) as {
      errors?: { message: string; extensions: { code: string } }[];
    } | null;
    const [error] = said?.errors ?? [];
    if (error) throw new DugoutError(error.extensions.code, error.message);
    if (response.status >= 500 || response.status === 429)
      this.outOfReach(new Error(`HTTP ${response.status}`));
    throw new DugoutError(
      "BAD_INPUT",
      `${this.url} answered HTTP ${response.status}. Check any proxy in front of it, and its limit on a request's size.`,
    );
  }

  private answerOf<Answer>(response: Response): Promise<Answer> {
    return response.json().catch((error) => this.outOfReach(error)) as Promise<Answer>;
  }

  outOfReach(error: Error): never {
    throw outOfReach(this.url, error);
  }
}

export function isOutage(error: unknown): boolean {
  return error instanceof DugoutError && error.code === "UNAVAILABLE";
}

/** Repeats a step that is safe to repeat, for as long as the server is out of reach and `signal` has not aborted. */
export function patiently<T>(signal: AbortSignal, step: () => Promise<T>): Promise<T> {
  return untilAnswered(step, { signal });
}

/** For what comes from the server and becomes a file's name, which must lead nowhere else. */
export function plainName(name: string): string {
  if (/^\.{0,2}$|[/\0]/.test(name))
    throw new Error(`The server sent ${JSON.stringify(name)} as a file's name.`);
  return name;
}
