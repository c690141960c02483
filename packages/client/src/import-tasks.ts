import { type Answer, DugoutError, dataOf } from "./error.ts";

// The client of POST /import, for the command and the web client. It uses nothing that a browser lacks.

/** The server's limit. A browser hears of a refusal only once it has sent everything. */
const MAX_BYTES = 500_000_000;

export type DateOrder = "day-first" | "month-first";
type Status = "BACKLOG" | "DONE" | "CANCELLED";

export interface ImportRequest {
  project: string;
  files: { name: string; content: Blob }[];
  preview?: boolean | undefined;
  dateOrder?: DateOrder | undefined;
  timeZone?: string | undefined;
  onProgress?: ((progress: ImportProgress) => void) | undefined;
  signal?: AbortSignal | undefined;
}

export interface ImportProgress {
  step: "reading" | "tasks" | "links";
  done: number;
  total: number | null;
}

export interface ImportReport {
  format: string;
  preview: boolean;
  added: Record<"tasks" | "comments" | "labels" | "parents" | "blockers", number> &
    Partial<Record<"files" | "agents" | "memoryFiles", number>>;
  known: Record<"tasks" | "comments", number>;
  statuses: { name: string | null; status: Status; count: number }[];
  sample: {
    key: string | null;
    title: string;
    status: Status;
    author: string | null;
    createdAt: string | null;
    labels: string[];
  }[];
  notes: { what: string; count: number; where: string[] }[];
}

type Line = Answer<never> & { progress?: ImportProgress; report?: ImportReport };

/** Without a token, a browser's cookie is used. */
export async function importTasks(
  server: { url: string; token?: string },
  request: ImportRequest,
): Promise<ImportReport> {
  const { project, files, preview, dateOrder, timeZone, onProgress, signal = null } = request;
  const body = new Blob(files.map(({ content }) => content));
  if (body.size > MAX_BYTES) {
    const message = `One import takes at most ${MAX_BYTES / 1e6} MB, and this is ${Math.ceil(body.size / 1e6)} MB. Export it in parts.`;
    throw new DugoutError("TOO_LARGE", message, { limit: MAX_BYTES });
  }
  const query = new URLSearchParams({ project });
  for (const [name, value] of Object.entries({ preview, dateOrder, timeZone }))
    if (value) query.set(name, String(value));
  for (const { name, content } of files) {
    query.append("name", name);
    query.append("size", String(content.size));
  }
  const headers = {
    accept: "application/x-ndjson",
    ...(server.token && { authorization: `Bearer ${server.token}` }),
  };
  let answered = false;
  try {
    // To be able to follow a redirect, Node would keep a copy of the whole body.
    const response = await fetch(`${server.url}/import?${query}`, {
      method: "POST",
      headers,
      body,
      signal,
      redirect: "error",
    });
    if (!response.headers.get("content-type")?.includes("json")) throw notFromDugout(response.status);
    answered = true;
    for await (const line of linesOf(response)) {
      dataOf(line);
      if (line.report) return line.report;
      if (line.progress) onProgress?.(line.progress);
    }
  } catch (error) {
    if (error instanceof DugoutError || signal?.aborted) throw error;
  }
  throw new DugoutError(
    "UNAVAILABLE",
    answered
      ? "The connection was lost before the import ended. Run it again: it adds only what is missing."
      : "The server cannot be reached, or a file has changed since it was chosen. Try again.",
  );
}

function notFromDugout(status: number): DugoutError {
  return status === 413
    ? new DugoutError(
        "TOO_LARGE",
        "A proxy in front of Dugout refuses a file of this size. Have its limit raised.",
      )
    : new DugoutError(
        "UNAVAILABLE",
        `The server answered with status ${status}, and not as Dugout does. Check its address.`,
      );
}

async function* linesOf({ body }: Response): AsyncGenerator<Line> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
  if (rest) yield JSON.parse(rest);
}

/** Where the refusal is the question of the dates' order: what one date of the file would be with each answer. */
export function dateOrderAnswers(error: unknown): Record<DateOrder, string> | undefined {
  const asks = error instanceof DugoutError && error.details.question === "dateOrder";
  return asks ? (error.details.answers as Record<DateOrder, string>) : undefined;
}

const NOUNS = {
  tasks: "task",
  comments: "comment",
  labels: "label",
  parents: "link to a parent",
  blockers: "blocker",
  files: "file",
  agents: "agent",
  memoryFiles: "file of the memory",
};

/** "9 tasks, 4 comments and 1 label". Empty if all are none. */
export function countsInWords(counts: Partial<ImportReport["added"]>): string {
  const parts = Object.entries(counts).flatMap(([name, count]) => {
    const noun = NOUNS[name as keyof typeof NOUNS];
    return count > 0
      ? `${count.toLocaleString("en")} ${count === 1 ? noun : noun.replace(/^\w+/, "$&s")}`
      : [];
  });
  return new Intl.ListFormat("en-GB").format(parts);
}

export function progressInWords({ step, done, total }: ImportProgress, preview: boolean): string {
  const [some, all] = [done, total ?? 0].map((count) => count.toLocaleString("en"));
  if (step === "reading") return done > 0 ? `Reading: ${some} tasks so far` : "Reading";
  return `${preview ? "Checking" : "Adding"} ${step}: ${some} of ${all}`;
}
