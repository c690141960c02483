import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type ChatCompletionRequest, LLMock } from "@copilotkit/aimock";

const MESSAGES = /\/messages(\?|$)/;
const BOARD = "mcp__dugout";

export const providers = ["ANTHROPIC", "OPENAI", "OPENAI_COMPATIBLE"] as const;

/** A request to the provider, read the same way whatever its wire format. */
export interface ModelRequest {
  /** The agent's handle. Undefined for a credential's check and for compacting. */
  agent: string | undefined;
  task: string | undefined;
  system: string;
  briefing: string;
  /** What it can call, with those that `use_tool` lists in its place. */
  tools: string[];
  /** How many replies the conversation holds already. */
  step: number;
  /** What the tools have answered so far. */
  results: string[];
  path: string;
  body: any;
  /** Dugout hung up before it was answered. */
  aborted: boolean;
}

export interface Reply {
  content?: string;
  toolCalls?: { name: string; arguments: string }[];
  finishReason?: string;
  usage?: { input: number; output: number; cached?: number };
  /** Sent in place of an answer. */
  error?: { status: number; body: unknown; headers?: Record<string, string> };
  /** Changes the events of the stream before they are sent. */
  edit?(events: string[]): string[];
  /** Drops the connection after the events. */
  drop?: boolean;
  /** Keeps the connection open after the events. */
  stall?: boolean;
}

export type Step = string | Reply | ((request: ModelRequest) => string | Reply | Promise<string | Reply>);

/** A reply that calls a tool. A string is sent as it is, so it can be malformed. */
export function call(name: string, input: object | string = {}): Reply {
  return { toolCalls: [{ name, arguments: typeof input === "string" ? input : JSON.stringify(input) }] };
}

export function isSecondReading({ system }: ModelRequest): boolean {
  return system.startsWith("You are the second reader");
}

/** The second reader's answer, with a concern for each change. */
export function verdicts(concernOf: (change: any) => string | undefined = () => undefined): Step {
  return ({ briefing }) =>
    JSON.stringify({
      verdicts: JSON.parse(briefing).changes.map((change: any) => {
        const concern = concernOf(change);
        return { change: change.change, concern: concern ?? "NONE", why: concern ? "Scripted." : "" };
      }),
    });
}

/** A step that never answers. */
export const hang: Step = () => new Promise(() => {});

/**
 * A model provider on the three wire formats. aimock reads the requests and writes the streams;
 * the server in front of it checks the key, and produces the errors and breaks that aimock cannot.
 */
export class ScriptedProvider {
  readonly requests: ModelRequest[] = [];
  /** Any other key is rejected. */
  apiKey = "sk-scripted-0123456789";
  url = "";
  /** Answers the requests that belong to no agent. */
  otherwise: Step = "OK";
  /** Answers the Coach's second reader. */
  secondReader: Step = verdicts();
  /** Answers the judge of cases. */
  judge: Step = '{"reason": "Scripted.", "verdict": "FAIL"}';
  private readonly scripts: { match: Partial<ModelRequest>; steps: Step[] }[] = [];
  private readonly exchanges = new Map<string, { request: ModelRequest; reply?: Reply }>();
  private readonly mock = new LLMock({ port: 0, chunkSize: 200, journalMaxEntries: 1 });
  private readonly front = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });
  private count = 0;

  async start(): Promise<this> {
    this.mock.on({ predicate: () => true }, (request) => this.answer(request));
    await this.mock.start();
    await once(this.front.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.front.address() as AddressInfo).port}/v1`;
    return this;
  }

  async stop(): Promise<void> {
    this.front.close();
    this.front.closeAllConnections();
    await this.mock.stop();
  }

  /** The input of `createCredential`. */
  credential(fields: object = {}) {
    return {
      name: "Scripted",
      provider: "ANTHROPIC",
      apiKey: this.apiKey,
      baseUrl: this.url,
      model: "scripted",
      ...fields,
    };
  }

  /**
   * What the model says at each step of every run that matches; the newest script that matches wins.
   * Past its last step a run finishes. With no script it has nothing to do, and the Coach finds nothing.
   */
  script(match: { agent?: string; task?: string }, ...steps: Step[]): void {
    this.scripts.unshift({ match, steps });
  }

  requestsOf(match: Partial<ModelRequest>): ModelRequest[] {
    return this.requests.filter((request) => matches(request, match));
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { headers, url: path = "" } = incoming;
    const body = await text(incoming);
    if ((headers["x-api-key"] ?? headers.authorization?.slice("Bearer ".length) ?? "") !== this.apiKey)
      return sendError(response, rejectedKey(path, String(headers.authorization)));
    if (!body) return void response.end(JSON.stringify({ data: [{ id: "scripted" }] }));

    const id = String(++this.count);
    const exchange: { request: any; reply?: Reply } = {
      request: { path, body: JSON.parse(body), aborted: false },
    };
    const gone = new AbortController();
    this.exchanges.set(id, exchange);
    response.on("close", () => {
      exchange.request.aborted = !exchange.reply;
      this.exchanges.delete(id);
      gone.abort();
    });
    const answer = await fetch(this.mock.url + path, {
      method: "POST",
      headers: { "content-type": "application/json", "x-aimock-context": id },
      body,
      signal: gone.signal,
    });
    const { error, edit = (events: string[]) => events, drop, stall, usage } = exchange.reply ?? {};
    if (error) return sendError(response, error);
    const events = edit(withCached(await answer.text(), path, usage?.cached).split(/(?<=\n\n)/));
    response.writeHead(answer.status, { "content-type": answer.headers.get("content-type") as string });
    if (drop) response.write(events.join(""), () => response.destroy());
    else if (stall) response.write(events.join(""));
    else response.end(events.join(""));
  }

  private async answer({ messages, tools = [], _context = "" }: ChatCompletionRequest): Promise<any> {
    const exchange = this.exchanges.get(_context);
    if (!exchange) return { content: "" };
    const texts = (...roles: string[]): string[] =>
      messages
        .filter(({ role }) => roles.includes(role))
        .map(({ content }) =>
          Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? ""),
        );
    const folded = tools.find((tool) => tool.function.name === "use_tool")?.function.description ?? "";
    const whole = tools.map((tool) => tool.function.name).filter((name) => name !== "use_tool");
    // Claude Code puts a prefix on the board's tools, and Codex puts them in a namespace.
    const inner =
      exchange.request.body.tools
        ?.find((tool: any) => tool.name === BOARD)
        ?.tools.map((tool: any) => tool.name) ?? [];
    const names = [
      ...whole.map((name) => name.replace(`${BOARD}__`, "")),
      ...inner,
      ...(folded.match(/\w+(?=\()/g) ?? []),
    ];
    const [briefing = ""] = inner.length > 0 ? texts("user").slice(-1) : texts("user");
    const submits = names.some((name) => name.startsWith("submit_"));
    const request = Object.assign(exchange.request, {
      agent: submits
        ? "coach"
        : names.some((name) => name.endsWith("finish_run"))
          ? /You are @([\w-]+)/.exec(briefing)?.[1]
          : undefined,
      task: /\] task ([A-Z][A-Z0-9]*-\d+)/.exec(briefing)?.[1],
      system: texts("system", "developer").join("\n"),
      briefing,
      tools: names,
      step: messages.filter(({ role }, at) => role === "assistant" && messages[at - 1]?.role !== role).length,
      results: texts("tool"),
    });
    this.requests.push(request);
    const step = this.stepFor(request);
    const said = typeof step === "function" ? await step(request) : step;
    exchange.reply = typeof said === "string" ? { content: said } : said;
    const toolCalls = exchange.reply.toolCalls?.map((each) =>
      whole.includes(`${BOARD}__${each.name}`) ? { ...each, name: `${BOARD}__${each.name}` } : each,
    );
    if (inner.length > 0)
      exchange.reply = { ...exchange.reply, edit: (events) => events.map(inNamespace(inner)) };
    const { content, finishReason, usage = { input: 100, output: 10 } } = exchange.reply;
    const input = usage.input + (MESSAGES.test(request.path) ? 0 : (usage.cached ?? 0));
    const counts = {
      input_tokens: input,
      prompt_tokens: input,
      output_tokens: usage.output,
      completion_tokens: usage.output,
    };
    return {
      ...(toolCalls ? { toolCalls, ...(content && { content }) } : { content: content ?? "" }),
      finishReason,
      usage: counts,
    };
  }

  private stepFor(request: ModelRequest): Step {
    if (isSecondReading(request)) return this.secondReader;
    if (request.system.startsWith("You are the judge")) return this.judge;
    if (!request.agent) return this.otherwise;
    const steps = this.scripts.find(({ match }) => matches(request, match))?.steps;
    if (steps && request.step < steps.length) return steps[request.step] as Step;
    if (request.tools.includes("submit_review")) return call("submit_review", { summary: "A clean task." });
    if (request.tools.includes("submit_retrospective"))
      return call("submit_retrospective", { summary: "Nothing to raise.", findings: [] });
    return call("finish_run", { outcome: steps ? "SUCCEEDED" : "NOTHING_TO_DO" });
  }
}

function inNamespace(tools: string[]): (event: string) => string {
  return (event) =>
    event.replace(/"name":"(\w+)"/g, (field, name) =>
      tools.includes(name) ? `${field},"namespace":"${BOARD}"` : field,
    );
}

function matches(request: ModelRequest, match: Partial<ModelRequest>): boolean {
  return Object.entries(match).every(([field, value]) => request[field as keyof ModelRequest] === value);
}

function rejectedKey(path: string, authorization: string): NonNullable<Reply["error"]> {
  const error = path.endsWith("/messages")
    ? { type: "authentication_error", message: "invalid x-api-key" }
    : { code: "invalid_api_key", message: `Incorrect API key provided: ${authorization}` };
  return { status: 401, body: { error } };
}

function sendError(response: ServerResponse, { status, body, headers }: NonNullable<Reply["error"]>): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

/** aimock reports no cached tokens. */
function withCached(stream: string, path: string, cached: number | undefined): string {
  if (!cached) return stream;
  const field = MESSAGES.test(path)
    ? `"cache_read_input_tokens":${cached}`
    : `"${path.endsWith("/responses") ? "input" : "prompt"}_tokens_details":{"cached_tokens":${cached}}`;
  return stream.replace(
    /"usage":\{(.*?"(?:output|completion)_tokens":\d+)[^{}]*(?:\{[^{}]*\}[^{}]*)*\}/g,
    (usage, counts) =>
      `"usage":{${counts}${/,"total_tokens":\d+/.exec(usage.slice(counts.length))?.[0] ?? ""},${field}}`,
  );
}
