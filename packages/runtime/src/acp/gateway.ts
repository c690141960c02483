import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import {
  fetchProvider,
  type ProviderAnswer,
  type ProviderFault,
  providerFault,
} from "@dugout/core/credentials";
import { bearerToken, limitsOf, tokenHash } from "@dugout/core/kernel";
import { networkCause } from "../forges/forge-fault.ts";
import { serveMcp } from "../mcp/serve-mcp.ts";
import type { Turn } from "../runtime.ts";
import { ToolCalls } from "../tools/tool-calls.ts";
import { type ProviderRequest, providerRequest } from "./provider-request.ts";
import { UsageMeter } from "./usage-meter.ts";

const MAX_BODY_BYTES = 40_000_000;
const MAX_CONNECTIONS = 32;
const FAULTS_IN_A_ROW = 4;
const LONGEST_WAIT_SECONDS = 60;
const DRAIN_MILLISECONDS = 1000;

/** A coding agent's door to its model and its tools. The provider's key and the run's token stay on this side. */
export class Gateway {
  /** Stands in for both inside the sandbox, and is good for nothing anywhere else. */
  readonly key = `dugout-${randomBytes(24).toString("hex")}`;
  readonly server: Server;
  /** The provider's last answer, if that was an error. */
  fault: ProviderFault | undefined;
  /** Settles when the run cannot go on: at a fault that waiting will not mend, or at the step limit. */
  readonly halted: Promise<ProviderFault | "steps">;
  private halt!: (why: ProviderFault | "steps") => void;
  private readonly underWay = new Set<Promise<void>>();
  private readonly closing = new AbortController();
  private readonly calls: ToolCalls;
  private steps = 0;
  private faults = 0;

  constructor(private readonly turn: Turn) {
    this.calls = new ToolCalls(turn.core, turn.tools);
    this.halted = new Promise((resolve) => {
      this.halt = resolve;
    });
    this.server = createServer({ requestTimeout: 0 }, (request, response) => {
      this.serve(request, response).catch(() => response.destroy());
    });
    this.server.maxConnections = MAX_CONNECTIONS;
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
    if (outgoing.metered) this.calls.shown();
    const relaying = this.relay(outgoing, response);
    this.underWay.add(relaying);
    await relaying.finally(() => this.underWay.delete(relaying));
  }

  private async relay(
    { url, headers, body, metered }: ProviderRequest,
    response: ServerResponse,
  ): Promise<void> {
    const gone = new AbortController();
    response.once("close", () => gone.abort());
    const signal = AbortSignal.any([gone.signal, this.closing.signal]);
    let answer: Response;
    try {
      answer = await fetchProvider(url, { method: "POST", headers, body, signal });
    } catch (error) {
      return signal.aborted ? undefined : this.fail(response, { body: networkCause(error) }, metered);
    }
    if (!answer.ok)
      return this.fail(
        response,
        { status: answer.status, headers: Object.fromEntries(answer.headers), body: await answer.text() },
        metered,
      );

    const type = answer.headers.get("content-type") ?? "application/json";
    const meter = new UsageMeter(Buffer.byteLength(body), type.includes("event-stream"));
    response.writeHead(answer.status, { "content-type": type });
    if (metered) [this.fault, this.faults] = [undefined, 0];
    try {
      for await (const chunk of answer.body ?? []) {
        meter.feed(chunk);
        if (!response.write(chunk)) await once(response, "drain", { signal });
      }
    } finally {
      // Before the answer ends, so that a limit which this passes stops the agent's next request.
      if (metered) await this.turn.reporter.usage(meter.tokens());
    }
    response.end();
  }

  /** The agent may retry or compact by itself, for a while. A provider's words may quote the key, and are masked. */
  private fail(response: ServerResponse, answer: ProviderAnswer, metered: boolean): void {
    const fault = providerFault(answer, this.turn.access.apiKey);
    const hopeless = ["key", "quota", "model"].includes(fault.kind);
    if (metered) {
      this.fault = fault;
      this.turn.reporter.log(fault.message);
      if (
        hopeless ||
        ++this.faults >= FAULTS_IN_A_ROW ||
        (fault.retryAfterSeconds ?? 0) > LONGEST_WAIT_SECONDS
      )
        this.halt(fault);
    }
    if (fault.retryAfterSeconds) response.setHeader("retry-after", Math.ceil(fault.retryAfterSeconds));
    if (hopeless || !answer.status) sendError(response, answer.status ?? 502, fault.message);
    else
      response
        .writeHead(answer.status, { "content-type": "application/json" })
        .end(this.turn.reporter.masked(answer.body));
  }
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
