import { openAsBlob } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { createInterface } from "node:readline/promises";
import { buffer } from "node:stream/consumers";
import {
  countsInWords,
  type DateOrder,
  dateOrderAnswers,
  type ImportProgress,
  type ImportReport,
  type ImportRequest,
  importTasks,
  progressInWords,
} from "@dugout/client/import";
import { SetupError } from "../../setup-error.ts";
import { oneLine, printableJson } from "../printable.ts";
import type { Connection } from "../remote/connect.ts";

const LISTED = 10;
const LOG_EVERY_MS = 5000;
const STATUSES = { BACKLOG: "Backlog", DONE: "Done", CANCELLED: "Cancelled" };

export interface TaskFlags {
  preview?: boolean;
  dateOrder?: string;
  timeZone?: string;
  json?: boolean;
}

export async function importTaskFiles(
  server: Connection,
  project: string,
  paths: string[],
  flags: TaskFlags,
): Promise<void> {
  const { preview = false, dateOrder: given, timeZone } = flags;
  if (given !== undefined && given !== "day-first" && given !== "month-first")
    throw new SetupError("--date-order is day-first or month-first.");
  const files = await Promise.all(paths.map(openFile));
  const send = async (dateOrder: DateOrder | undefined): Promise<ImportReport> => {
    const progress = showProgress(preview);
    const request = { project, files, preview, dateOrder, timeZone, onProgress: progress.tell };
    return importTasks(server, request).finally(progress.clear);
  };
  const report = await send(given).catch(async (error) => send(await askDateOrder(error)));
  console.log(flags.json ? printableJson(report) : describe(report, project.toUpperCase()));
}

async function openFile(path: string): Promise<ImportRequest["files"][number]> {
  if (path === "-") return { name: "the standard input", content: new Blob([await buffer(process.stdin)]) };
  const found = await stat(path).catch(() => null);
  if (!found) throw new SetupError(`There is no file ${path}. Check its name.`);
  if (found.isDirectory()) throw new SetupError(`${path} is a folder. Name the files in it.`);
  // A pipe has no size, and can be read only once.
  const content = found.isFile() ? await openAsBlob(path) : new Blob([await readFile(path)]);
  return { name: basename(path), content };
}

/** One line that is rewritten on a terminal, and a line every few seconds in a log. */
function showProgress(preview: boolean): { tell(progress: ImportProgress): void; clear(): void } {
  const { stderr } = process;
  const clear = (): void => void (stderr.isTTY && stderr.write("\r\x1b[K"));
  let [step, toldAt] = ["", 0];
  return {
    clear,
    tell(progress) {
      if (!stderr.isTTY && progress.step === step && Date.now() - toldAt < LOG_EVERY_MS) return;
      [step, toldAt] = [progress.step, Date.now()];
      clear();
      stderr.write(progressInWords(progress, preview) + (stderr.isTTY ? "" : "\n"));
    },
  };
}

async function askDateOrder(refusal: Error): Promise<DateOrder> {
  const answers = dateOrderAnswers(refusal);
  if (!answers) throw refusal;
  const unanswered = new SetupError(
    `${refusal.message} Run this again with --date-order day-first or --date-order month-first. Nothing has been imported.`,
  );
  if (!process.stdin.isTTY || !process.stderr.isTTY) throw unanswered;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  console.error(
    `${oneLine(refusal.message)}\n  1  ${answers["day-first"]}: the day comes first\n  2  ${answers["month-first"]}: the month comes first`,
  );
  terminal.setPrompt("Type 1 or 2: ");
  terminal.prompt();
  try {
    for await (const line of terminal) {
      if (/^\s*[12]\s*$/.test(line)) return Number(line) === 1 ? "day-first" : "month-first";
      terminal.prompt();
    }
  } finally {
    terminal.close();
  }
  throw unanswered;
}

function describe({ format, preview, added, known, statuses, notes }: ImportReport, project: string): string {
  const [news, old] = [countsInWords(added), countsInWords(known)];
  const lines = [
    news
      ? `${preview ? "Would add" : "Added"} ${news} to ${project}, from ${format}.`
      : `Nothing is new to ${project} in this ${format}.`,
    ...(old ? [`Already there: ${old}.`] : []),
  ];
  if (statuses.length > 0) lines.push("");
  for (const { name, status, count } of statuses)
    lines.push(`${count.toLocaleString("en").padStart(7)}  ${name ?? "No status"} → ${STATUSES[status]}`);
  for (const { what, count, where } of notes) {
    lines.push("", what, ...where.slice(0, LISTED).map((each) => `  ${each}`));
    if (count > LISTED) lines.push(`  and ${(count - LISTED).toLocaleString("en")} more: see --json`);
  }
  if (preview && news) lines.push("", "Nothing has changed. Run this again without --preview to import.");
  return lines.map(oneLine).join("\n");
}
