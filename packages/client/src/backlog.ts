import type { Client, SubscribePayload } from "graphql-ws";
import type { Answer } from "./error.ts";

const MAX_ANSWERS = 1000;
const MAX_CHARACTERS = 4_000_000;

/** One subscription's answers, from their arrival until they are read. */
export class Backlog<Result> {
  /** It left the subscription because it was full, so there is more to come than it holds. */
  overflowed = false;
  private readonly waiting: { answer: Answer<Result>; characters: number }[] = [];
  private characters = 0;
  private ended: { error?: unknown } | undefined;
  private wake = (): void => {};
  private readonly unsubscribe: () => void;

  /** Pausing the socket instead would also hold up its other subscriptions, and its answers to pings. */
  constructor(client: Client, request: SubscribePayload, bounded: boolean) {
    this.unsubscribe = client.subscribe<Result>(request, {
      next: (answer) => {
        if (this.ended) return;
        const characters = bounded && this.waiting.length > 0 ? JSON.stringify(answer).length : 0;
        this.waiting.push({ answer, characters });
        this.characters += characters;
        this.overflowed =
          bounded && (this.waiting.length >= MAX_ANSWERS || this.characters >= MAX_CHARACTERS);
        if (this.overflowed) this.close();
        this.wake();
      },
      error: (error) => this.end({ error }),
      complete: () => this.end({}),
    });
  }

  /** What has arrived can still be read. */
  close(): void {
    this.end({});
    this.unsubscribe();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Answer<Result>> {
    for (;;) {
      const next = this.waiting.shift();
      if (next) {
        this.characters -= next.characters;
        yield next.answer;
      } else if (this.ended?.error) throw this.ended.error;
      else if (this.ended) return;
      else await new Promise<void>((resolve) => (this.wake = resolve));
    }
  }

  private end(how: { error?: unknown }): void {
    this.ended ??= how;
    this.wake();
  }
}
