import type { IncomingMessage, ServerResponse } from "node:http";
import type { Progress, Upload } from "@dugout/core/importing";
import { asRefusal, type Core, refuse } from "@dugout/core/kernel";
import { identify } from "./identify.ts";
import { type Route, sendJson } from "./routes.ts";

const LINES = "application/x-ndjson";
const PROGRESS_MS = 200;
/** A proxy takes a silent answer for a dead one, as while this import waits for another. */
const SILENCE_MS = 15_000;
const USAGE = "Import with POST /import?project=KEY&name=NAME, and the file's own bytes as the body.";

/** Answers with the report. A client that accepts lines of JSON gets the progress first. */
export function importRoute(core: Core): Route {
  return {
    path: "/import",
    async handle(request, response) {
      const gone = new AbortController();
      response.on("close", () => gone.abort());
      const lines = request.headers.accept?.includes(LINES) ? new Lines(response) : null;
      try {
        const caller = await identify(core, request);
        const upload = { ...uploadOf(request), signal: gone.signal, onProgress: lines?.tell };
        const { importFiles } = await import("@dugout/core/importing");
        async function* content(): AsyncGenerator<Uint8Array> {
          yield* request.iterator({ destroyOnReturn: false });
          lines?.begin();
        }
        const report = await importFiles(caller, upload, content());
        if (lines) lines.end({ report });
        else sendJson(response, 200, { report });
      } catch (error) {
        // A client that went away is no fault of the server, and there is nobody to tell.
        if (gone.signal.aborted || request.errored) return;
        if (!lines || !response.headersSent) throw error;
        const { code, message, details } = asRefusal(error, core.log);
        lines.end({ errors: [{ message, extensions: { ...details, code } }] });
      } finally {
        // Most clients read a refusal only once they have sent everything.
        request.resume();
      }
    },
  };
}

function uploadOf({ url, method, headers }: IncomingMessage): Upload {
  const query = new URL(url ?? "", "http://dugout").searchParams;
  const project = query.get("project");
  if (method !== "POST" || !project || headers["content-type"]?.startsWith("multipart/"))
    refuse("BAD_INPUT", USAGE);
  const names = query.has("name") ? query.getAll("name") : ["the file"];
  const sizes = query.has("size") ? query.getAll("size") : [headers["content-length"]];
  if (sizes.length !== names.length || !sizes.every((size) => /^\d{1,15}$/.test(size ?? "")))
    refuse("BAD_INPUT", "Give each file's `name` and its `size` in bytes.");
  const preview = query.get("preview") ?? "false";
  if (preview !== "true" && preview !== "false") refuse("BAD_INPUT", "`preview` is true or false.");
  return {
    project,
    files: names.map((name, index) => ({ name, size: Number(sizes[index]) })),
    preview: preview === "true",
    dateOrder: query.get("dateOrder"),
    timeZone: query.get("timeZone"),
  };
}

class Lines {
  private progress: Progress = { step: "reading", done: 0, total: null };
  private toldAt = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly response: ServerResponse) {}

  /** Not before the upload's end, since a proxy may stop passing it on once the answer has begun. */
  begin(): void {
    if (this.response.headersSent || this.response.destroyed) return;
    const headers = { "content-type": LINES, "x-content-type-options": "nosniff", "x-accel-buffering": "no" };
    this.response.writeHead(200, { ...headers, "cache-control": "no-transform" });
    this.timer = setInterval(() => this.tell(this.progress), SILENCE_MS);
    this.response.on("close", () => clearInterval(this.timer));
    this.tell(this.progress);
  }

  readonly tell = (progress: Progress): void => {
    const isNewStep = progress.step !== this.progress.step;
    this.progress = progress;
    if (!this.timer || this.response.writableEnded) return;
    if (!isNewStep && performance.now() - this.toldAt < PROGRESS_MS) return;
    this.toldAt = performance.now();
    this.response.write(`${JSON.stringify({ progress })}\n`);
  };

  end(last: object): void {
    clearInterval(this.timer);
    this.response.end(`${JSON.stringify(last)}\n`);
  }
}
