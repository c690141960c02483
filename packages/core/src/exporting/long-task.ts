import type { ScratchFile } from "../kernel/index.ts";
import type { ArchivedEntry, ArchivedTask } from "./archive-format.ts";
import { entryMarkdown, taskMarkdown } from "./task-markdown.ts";

interface Spooled {
  size: number;
  chunks: AsyncIterable<Buffer>;
}

/**
 * The two files of a task whose thread is too long to hold, with the same bytes as any other's. A tar gives each
 * file's size before its content, so they are written to the disk first.
 */
export async function spoolTask(
  scratch: ScratchFile,
  task: ArchivedTask,
  pages: AsyncIterable<ArchivedEntry[]>,
): Promise<Record<"json" | "markdown", Spooled>> {
  const [json, markdown]: [[number, number][], [number, number][]] = [[], []];
  async function add(stretches: [number, number][], text: string): Promise<void> {
    const start = scratch.size;
    await scratch.append(Buffer.from(text));
    stretches.push([start, scratch.size]);
  }
  // The thread is the last thing in both.
  await add(json, JSON.stringify({ ...task, thread: [] }, null, 2).replace(/\]\n\}$/, ""));
  await add(markdown, `${taskMarkdown({ ...task, thread: [] })}\n## Thread\n`);
  let separator = "";
  for await (const page of pages) {
    if (page.length === 0) continue;
    const items = JSON.stringify({ page }, null, 2).slice('{\n  "page": ['.length, -"\n  ]\n}".length);
    await add(json, separator + items);
    await add(markdown, page.map((entry) => `\n${entryMarkdown(entry)}\n`).join(""));
    separator = ",";
  }
  await add(json, "\n  ]\n}\n");
  await scratch.flush();

  const spooled = (stretches: [number, number][]): Spooled => ({
    size: stretches.reduce((sum, [start, end]) => sum + end - start, 0),
    chunks: (async function* () {
      for (const stretch of stretches) yield* scratch.chunks(...stretch);
    })(),
  });
  return { json: spooled(json), markdown: spooled(markdown) };
}
