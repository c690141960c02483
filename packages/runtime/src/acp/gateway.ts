import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import {
  fetchProvider,
  type ProviderAnswer,
  type ProviderFault,
  providerFault,
  recordRateLimit,
} from "@dugout/core/credentials";
import { bearerToken, limitsOf, tokenHash } from "@dugout/core/kernel";
import { networkCause } from "../forges/forge-fault.ts";
import { serveMcp } from "../mcp/serve-mcp.ts";
import type { Turn } from "../runtime.ts";
import { ToolCalls } from "../tools/tool-calls.ts";
import { errorWithin } from "./error-within.ts";
import { type ProviderRequest, providerRequest } from "./provider-request.ts";
import { UsageMeter } from "./usage-meter.ts";

const MAX_BODY_BYTES = 40_000_000;
const MAX_CONNECTIONS = 32;
/** The patience for one request. Some agents have next to none of their own, and a run that ends loses its context. */
const RETRIES = 8;
const PATIENCE_SECONDS = 300;
const LONGEST_WAIT_SECONDS = 60;
const DRAIN_MILLISECONDS = 1000;

/** A coding agent's door to its model and its tools. The provider's key and the run's token stay on this side. */
export class Gateway {
  /** Stands in for both inside the sandbox, and is good for nothing anywhere else. */
  readonly key = `dugout-${randomBytes(24).toString("hex")}`;
  readonly server: Server;
  /** The provider's last answer in the agent's conversation, if that was an error. */
  fault: ProviderFault | undefined;
  /** Settles when the run cannot go on: at a fault that waiting will not mend, or at the step limit. */
  readonly halted: Promise<ProviderFault | "steps">;
  private halt!: (why: ProviderFault | "steps") => void;
  private readonly underWay = new Set<Promise<void>>();
  private readonly closing = new AbortController();
  private toolCalls: ToolCalls | undefined;
  private steps = 0;
  private faults = 0;
  private toolsOffered = false;

  constructor(private readonly turn: Turn) {
    this.halted = new Promise((resolve) => {
      this.halt = resolve;
    });
    this.server = createServer({ requestTimeout: 0 }, (request, response) => {
      this.serve(request, response).catch(() => response.destroy());
    });
    this.server.maxConnections = MAX_CONNECTIONS;
  }

  /** Made at first use: the gateway is older than the run's equipment, which adds tools and puts guards around others. */
  private get calls(): ToolCalls {
    this.toolCalls ??= new ToolCalls(this.turn.core, this.turn.tools);
    return this.toolCalls;
  }

  /** Waits until every request has been booked. An agent may act on an answer before its counts have come. */
  async close(): Promise<void> {
    await Promise.race([Promise.allSettled(this.underWay), pause(DRAIN_MILLISECONDS)]);
    this.closing.abort();
    await Promise.allSettled(this.underWay);
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { turn } = this;
    const { headers } = request;
    const keys = [bearerToken(headers.authorization), headers["x-api-key"], headers["x-goog-api-key"]];
    if (!keys.some((key) => tokenHash(String(key)) === tokenHash(this.key)))
      return sendError(response, 401, "Send the run's key.");
    const url = new URL(request.url ?? "/", "http://gateway");
    if (url.pathname === "/mcp")
      return serveMcp(turn.tools, (name, input) => this.calls.call(name, input), request, response);

    const outgoing =
      request.method === "POST" && providerRequest(turn.access, url, headers, await readJson(request));
    if (!outgoing) return sendError(response, 404, "Dugout passes on only requests to the run's model.");
    if (turn.signal.aborted || this.closing.signal.aborted)
      return sendError(response, 400, "The run has ended.");
    if (outgoing.metered && ++this.steps > limitsOf(turn.project).runSteps) return this.halt("steps");
    this.toolsOffered ||= outgoing.metered && outgoing.offersTools;
    if (!this.isAside(outgoing)) this.calls.shown();
    const relaying = this.relay(outgoing, response);
    this.underWay.add(relaying);
    await relaying.finally(() => this.underWay.delete(relaying));
  }

  /** Titles, summaries and counts are asked for beside the conversation, without tools. Their errors are the agent's to handle. */
  private isAside({ metered, offersTools }: ProviderRequest): boolean {
    return !metered || (this.toolsOffered && !offersTools);
  }

  /** Waits out overload and rate limits, for as long as nothing of an answer has reached the agent. */
  private async relay(request: ProviderRequest, response: ServerResponse): Promise<void> {
    const gone = new AbortController();
    response.once("close", () => gone.abort());
    const signal = AbortSignal.any([gone.signal, this.closing.signal]);
    // After an error inside a stream it is the agent that repeats the request, perhaps at once.
    if (this.fault && passes(this.fault) && !this.isAside(request))
      await pause(delay(this.fault, this.faults - 1) * 1000, null, { signal });
    let left = PATIENCE_SECONDS;
    for (let retry = 0; ; retry++) {
      const refusal = await this.forward(request, response, signal);
      if (!refusal) return;
      const fault = providerFault(refusal, this.turn.access.apiKey);
      const seconds = delay(fault, retry);
      left -= seconds;
      if (
        !passes(fault) ||
        !request.metered ||
        retry === RETRIES ||
        left < 0 ||
        seconds > LONGEST_WAIT_SECONDS
      ) {
        this.note(request, fault, passes(fault));
        return this.refuse(response, refusal, fault);
      }
      this.turn.reporter.log(`${fault.message} Trying again in ${seconds.toFixed(1)} s.`);
      if (fault.kind === "rateLimit" && seconds >= 1)
        await recordRateLimit(this.turn.core, this.turn.credential, seconds);
      await pause(seconds * 1000, null, { signal });
    }
  }

  /** Passes the provider's answer on, or returns the error that came in its place. */
  private async forward(
    request: ProviderRequest,
    response: ServerResponse,
    signal: AbortSignal,
  ): Promise<ProviderAnswer | undefined> {
    const { url, headers, body } = request;
    let answer: Response;
    let whole: string | undefined;
    try {
      answer = await fetchProvider(url, { method: "POST", headers, body, signal });
      if (!answer.ok || !answer.headers.get("content-type")?.includes("event-stream"))
        whole = await answer.text();
    } catch (error) {
      signal.throwIfAborted();
      return { body: networkCause(error) };
    }
    if (!answer.ok)
      return { status: answer.status, headers: Object.fromEntries(answer.headers), body: whole ?? "" };
    const refusal = errorWithin(whole ?? "");
    if (refusal) return refusal;

    const meter = new UsageMeter(Buffer.byteLength(body), whole === undefined);
    response.writeHead(answer.status, {
      "content-type": answer.headers.get("content-type") ?? "application/json",
    });
    const earlier = this.faults;
    if (!this.isAside(request)) [this.fault, this.faults] = [undefined, 0];
    let broken = false;
    // An answer that begins well and then fails carries on the row of errors.
    const onError = (error: ProviderAnswer): void => {
      if (broken || signal.aborted) return;
      broken = true;
      if (!this.isAside(request)) this.faults = earlier;
      const fault = providerFault(error, this.turn.access.apiKey);
      this.note(request, fault, (fault.retryAfterSeconds ?? 0) > LONGEST_WAIT_SECONDS);
    };
    try {
      for await (const text of whole === undefined ? lines(answer) : [whole]) {
        const error = errorWithin(text.replace(/^data:/, ""));
        if (error) onError(error);
        meter.feed(Buffer.from(text));
        if (!response.write(error ? this.turn.reporter.masked(text) : text))
          await once(response, "drain", { signal });
      }
    } catch (error) {
      onError({ body: networkCause(error) });
      throw error;
    } finally {
      // Before the answer ends, so that a limit which this passes stops the agent's next request.
      if (request.metered) await this.turn.reporter.usage(meter.tokens());
    }
    response.end();
    return undefined;
  }

  /** Unless waiting has been tried or cannot help, the agent may retry or compact by itself, for a while. */
  private note(request: ProviderRequest, fault: ProviderFault, waitedOut: boolean): void {
    if (request.metered) this.turn.reporter.log(fault.message);
    if (this.isAside(request)) return;
    this.fault = fault;
    if (waitedOut || isHopeless(fault) || ++this.faults > RETRIES) this.halt(fault);
  }

  /** A provider's words may quote the key, and are masked. */
  private refuse(response: ServerResponse, { status, body }: ProviderAnswer, fault: ProviderFault): void {
    if (fault.retryAfterSeconds) response.setHeader("retry-after", Math.ceil(fault.retryAfterSeconds));
    if (isHopeless(fault) || !status) sendError(response, status ?? 502, fault.message);
    else
      response.writeHead(status, { "content-type": "application/json" }).end(this.turn.reporter.masked(body));
  }
}

/** With their endings, so that together they are the answer unchanged. */
async function* lines({ body }: Response): AsyncGenerator<string> {
  let rest = "";
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const parts = (rest + text).split(/(?<=\n)/);
    rest = parts.at(-1)?.endsWith("\n") ? "" : (parts.pop() ?? "");
    yield* parts;
  }
  if (rest) yield rest;
}

function passes({ kind }: ProviderFault): boolean {
  return kind === "unavailable" || kind === "rateLimit";
}

function isHopeless({ kind }: ProviderFault): boolean {
  return kind === "key" || kind === "quota" || kind === "model";
}

/** In seconds. The spread keeps runs that failed together from coming back together. */
function delay({ retryAfterSeconds }: ProviderFault, retry: number): number {
  return retryAfterSeconds ?? Math.min(2 ** retry * (0.4 + Math.random() * 0.2), LONGEST_WAIT_SECONDS);
}

async function readJson(request: IncomingMessage): Promise<Record<string, unknown>> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new Error("The request is too large");
    chunks.push(chunk);
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}

function sendError(response: ServerResponse, status: number, message: string): void {
  response
    .writeHead(status, { "content-type": "application/json" })
    .end(JSON.stringify({ error: { type: "error", message } }));
}
