import { createParser } from "eventsource-parser";
import { BYTES_PER_TOKEN, type Tokens } from "../runtime.ts";

const MAX_UNPARSED = 20_000_000;

type Counts = Record<string, unknown>;

/** Reads what a provider says that it has counted, from an answer in any of the four wire formats, streamed or whole. */
export class UsageMeter {
  private counts: Counts | undefined;
  private complete = false;
  private whole = "";
  private written = 0;
  private readonly decoder = new TextDecoder();
  private readonly events = createParser({ onEvent: ({ data }) => this.note(data) });

  constructor(
    private readonly requestBytes: number,
    private readonly streamed: boolean,
  ) {}

  feed(chunk: Uint8Array): void {
    const text = this.decoder.decode(chunk, { stream: true });
    if (this.streamed) this.events.feed(text);
    else if (this.whole.length < MAX_UNPARSED) this.whole += text;
  }

  /** An answer that broke off before its counts is estimated, so that hanging up is no way round a budget. */
  tokens(): Tokens {
    if (!this.streamed) this.note(this.whole);
    const guessed = Math.ceil(this.written / BYTES_PER_TOKEN);
    if (!this.counts)
      return {
        input: Math.ceil(this.requestBytes / BYTES_PER_TOKEN),
        cacheRead: 0,
        cacheWrite: 0,
        output: guessed,
        estimated: true,
      };
    const tokens = tokensOf(this.counts);
    return this.complete ? tokens : { ...tokens, output: Math.max(tokens.output, guessed), estimated: true };
  }

  private note(data: string): void {
    if (data.includes("usage")) {
      try {
        const event = JSON.parse(data);
        const found: Counts | null =
          event.usage ?? event.message?.usage ?? event.response?.usage ?? event.usageMetadata;
        // Anthropic's come in two parts, and the second leaves out or nulls what has not changed.
        if (found)
          this.counts = {
            ...this.counts,
            ...Object.fromEntries(Object.entries(found).filter(([, value]) => value)),
          };
        if (found) this.complete = !event.message;
      } catch {
        // Not every event is JSON.
      }
    }
    for (const [, text = ""] of data.matchAll(
      /"(?:text|content|delta|arguments|partial_json|thinking)":"([^"]*)/g,
    ))
      this.written += text.length;
  }
}

/** Anthropic counts cached tokens beside the input; OpenAI and Google count them within it. */
function tokensOf(counts: Counts): Tokens {
  const count = (value: unknown): number => (typeof value === "number" && value > 0 ? Math.round(value) : 0);
  const details = (counts.prompt_tokens_details ?? counts.input_tokens_details) as Counts | undefined;
  const within = count(details?.cached_tokens ?? counts.cachedContentTokenCount);
  return {
    input: Math.max(
      0,
      count(counts.prompt_tokens ?? counts.input_tokens ?? counts.promptTokenCount) - within,
    ),
    cacheRead: within || count(counts.cache_read_input_tokens),
    cacheWrite: count(counts.cache_creation_input_tokens),
    output:
      count(counts.completion_tokens ?? counts.output_tokens ?? counts.candidatesTokenCount) +
      count(counts.thoughtsTokenCount),
  };
}
