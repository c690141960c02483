import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { DugoutError, type Run } from "@dugout/client";
import { patiently } from "./server-link.ts";

const READS = /^(read_(?!diff)|list_|count_|search$)/;
const ENDS = /^(finish_run$|submit_)/;
const PASSED_ON = /^(accept|content-type|mcp-.*)$/;
/** After these, the server cannot have had the request. */
const UNSENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
const UNSURE =
  "UNAVAILABLE: The connection to the board broke during this call. Look whether it took effect before you repeat it.";

/**
 * A program's way to the board's tools, on loopback. The run's token stays here, commits reach the server before whatever
 * speaks of them, and a call waits while the server is away.
 */
export class Door {
  readonly key = randomBytes(24).toString("hex");
  url = "";
  /** The agent has ended the run itself. */
  finished = false;
  /** Whether the request in which it did so has been counted. */
  isCounted: () => boolean = () => true;
  /** Takes what the program posts to `/reports`. */
  onReport: (body: unknown) => void = () => {};
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  constructor(
    private readonly board: string,
    private readonly run: Pick<Run, "token" | "signal" | "log" | "use">,
    private readonly beforeChange: (tool: string) => Promise<void>,
  ) {}

  async open(): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const [given, wanted] = [
      Buffer.from(request.headers.authorization ?? ""),
      Buffer.from(`Bearer ${this.key}`),
    ];
    if (given.length !== wanted.length || !timingSafeEqual(given, wanted))
      return response.writeHead(403).end();
    if (request.method !== "POST") return response.writeHead(405).end();
    const body = await text(request);
    const message = JSON.parse(body) as { id?: unknown; method?: string; params?: { name?: string } };
    if (request.url === "/reports") {
      this.onReport(message);
      return response.end("{}");
    }
    const tool = message.method === "tools/call" ? String(message.params?.name) : null;
    const changes = tool !== null && !READS.test(tool);
    const gone = new AbortController();
    response.on("close", () => gone.abort());
    if (changes) await this.beforeChange(tool);
    // A run that has ended takes no more lines.
    if (changes) await this.run.log();
    if (tool && ENDS.test(tool)) this.finished = true;
    const answer = await patiently(gone.signal, () => this.forward(request, body, changes));
    if (tool && ENDS.test(tool)) await this.run.use({});
    // Given an answer, the program would ask its model once more, at its owner's cost.
    if (this.run.signal.aborted) return;
    this.finished = false;
    if (answer) return response.writeHead(answer.status, { "content-type": answer.type }).end(answer.body);
    const result = { resultType: "complete", content: [{ type: "text", text: UNSURE }], isError: true };
    return response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id: message.id, result }));
  }

  /** Null where a change may or may not have been made. */
  private async forward(
    { headers }: IncomingMessage,
    body: string,
    changes: boolean,
  ): Promise<{ status: number; type: string; body: string } | null> {
    const own = Object.entries(headers).filter(([name]) => PASSED_ON.test(name)) as [string, string][];
    let unsent: boolean;
    try {
      const response = await fetch(`${this.board}/mcp`, {
        method: "POST",
        headers: [...own, ["authorization", `Bearer ${this.run.token}`]],
        body,
        signal: this.run.signal,
      });
      const { status } = response;
      const answer = {
        status,
        type: response.headers.get("content-type") ?? "text/plain",
        body: await response.text(),
      };
      if (status === 401) await this.run.use({});
      if (status < 500 && status !== 429) return answer;
      unsent = status === 429 || status === 503;
    } catch (error) {
      unsent = UNSENT.test(((error as Error).cause as NodeJS.ErrnoException | undefined)?.code ?? "");
    }
    if (this.run.signal.aborted || (changes && !unsent)) return null;
    throw new DugoutError("UNAVAILABLE", "The board is out of reach.");
  }
}
