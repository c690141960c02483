import { extname } from "node:path";
import { isPlainUtf8 } from "@dugout/core/board";
import { quoted, refuse } from "@dugout/core/kernel";
import { z } from "zod";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { markedEncoding } from "../tools/attached-text.ts";
import { defineTool, type Tool, type ToolOutput } from "../tools/tool.ts";

const SECONDS = 30;
const PAGE_BYTES = 40_000;
const MAX_FILE_BYTES = 5_000_000;
const images: Record<string, string> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
};

const path = z.string().min(1).max(4000);
const IS_FILE = `[ -f "$0" ] || { echo "There is no such file." >&2; exit 1; }; `;

/** Files are read and written by commands in the sandbox, so no path or link can lead anywhere that a shell could not. */
export function fileTools(sandbox: () => Promise<Sandbox>): Tool[] {
  const run = async (script: string, file: string, head: number, stdin?: Buffer): Promise<Buffer> =>
    runOn(await sandbox(), script, file, head, stdin);
  const readWhole = async (file: string): Promise<Buffer> => readBytes(await sandbox(), file, MAX_FILE_BYTES);
  const write = (file: string, bytes: Buffer): Promise<Buffer> =>
    run(`mkdir -p -- "$(dirname -- "$0")" && cat > "$0"`, file, 500, bytes);

  return [
    defineTool({
      name: "read_file",
      description: "Reads a text file or an image in the workspace, from line `line` on.",
      input: z.object({ path, line: z.int().positive().nullish() }),
      async call({ path: file, line }): Promise<ToolOutput> {
        const mediaType = images[extname(file).toLowerCase()];
        if (mediaType)
          return { text: file, files: [{ mediaType, base64: (await readWhole(file)).toString("base64") }] };
        const script = `${IS_FILE}tail -n +${line ?? 1} < "$0" 2>/dev/null | head -c ${PAGE_BYTES + 1}`;
        return page(await run(script, file, PAGE_BYTES + 1), line ?? 1);
      },
    }),
    defineTool({
      name: "write_file",
      description: "Creates or replaces a file in the workspace.",
      input: z.object({ path, content: z.string().max(MAX_FILE_BYTES) }),
      async call({ path: file, content }) {
        await write(file, Buffer.from(content));
        return "Written.";
      },
    }),
    defineTool({
      name: "edit_file",
      description: "Replaces `old`, which must occur once unless `all` is set.",
      input: z.object({ path, old: z.string().min(1), new: z.string(), all: z.boolean().nullish() }),
      async call({ path: file, ...edit }) {
        await write(file, edited(await readWhole(file), edit));
        return "Edited.";
      },
    }),
  ];
}

/** A whole file, in as many pieces as a sandbox's answers need. */
export async function readBytes(sandbox: Sandbox, file: string, most: number): Promise<Buffer> {
  const size = Number(await runOn(sandbox, `${IS_FILE}wc -c < "$0"`, file, 500));
  if (!(size <= most))
    refuse("TOO_LARGE", `${quoted(file)} is over ${Math.round(most / 2 ** 20)} MB. Use the shell for it.`);
  const pieces: Buffer[] = [];
  for (let at = 0; at < size; at += MAX_FILE_BYTES) {
    const script = `tail -c +${at + 1} < "$0" 2>/dev/null | head -c ${MAX_FILE_BYTES}`;
    pieces.push(await runOn(sandbox, script, file, MAX_FILE_BYTES));
  }
  return Buffer.concat(pieces);
}

async function runOn(
  sandbox: Sandbox,
  script: string,
  file: string,
  head: number,
  stdin?: Buffer,
): Promise<Buffer> {
  const command = ["/bin/sh", "-c", script, file];
  const finished = await sandbox.processes.run({
    command,
    seconds: SECONDS,
    head,
    tail: 0,
    stdin: stdin?.toString("base64"),
  });
  if (finished.code !== 0)
    refuse(
      "BAD_INPUT",
      `${quoted(file)}: ${finished.head.subarray(0, 500).toString().trim() || "It did not answer."}`,
    );
  return finished.head;
}

function page(bytes: Buffer, first: number): string {
  const marked = markedEncoding(bytes);
  if (marked) return `[This file is in ${marked}. Read it through iconv.]`;
  if (bytes.includes(0)) return "[This file is binary.]";
  const plain = isPlainUtf8(bytes, bytes.length <= PAGE_BYTES);
  return (
    (plain ? "" : "[This file is not in UTF-8, so some letters are lost here. iconv can convert it.]\n") +
    textPage(bytes, first)
  );
}

function textPage(bytes: Buffer, first: number): string {
  if (bytes.length <= PAGE_BYTES) return bytes.toString() || "[Nothing to show.]";
  const end = bytes.lastIndexOf("\n", PAGE_BYTES - 1);
  const shown = bytes.subarray(0, end < 0 ? PAGE_BYTES : end).toString();
  return `${shown}\n[${end < 0 ? "This line is cut short. " : ""}Go on with line ${first + shown.split("\n").length}.]`;
}

/** On bytes, so that the rest of the file stays as it is in any encoding. Line ends follow the file's. */
export function edited(
  file: Buffer,
  edit: { old: string; new: string; all?: boolean | null | undefined },
): Buffer {
  const content = file.toString("latin1");
  const crlf = content.includes("\r\n") && !/(?<!\r)\n/.test(content);
  const bytesOf = (text: string): string =>
    Buffer.from(crlf ? text.replace(/\r?\n/g, "\r\n") : text).toString("latin1");
  const parts = content.split(bytesOf(edit.old));
  if (parts.length === 1)
    refuse("BAD_INPUT", "`old` is not in the file. Read the file, and copy the text exactly.");
  if (parts.length > 2 && !edit.all)
    refuse(
      "BAD_INPUT",
      `\`old\` occurs ${parts.length - 1} times. Give more of its surroundings, or set \`all\`.`,
    );
  if (content.length + (parts.length - 1) * edit.new.length > 2 * MAX_FILE_BYTES)
    refuse("TOO_LARGE", "The file would become too large. Use the shell for it.");
  return Buffer.from(parts.join(bytesOf(edit.new)), "latin1");
}
