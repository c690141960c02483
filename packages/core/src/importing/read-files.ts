import { buffer } from "node:stream/consumers";
import { refuse } from "../kernel/index.ts";
import { readCsv } from "./readers/csv.ts";
import type { DateChoices } from "./readers/dates.ts";
import { readGitHub } from "./readers/github.ts";
import { jsonItems } from "./readers/json-items.ts";
import { openText } from "./readers/text-file.ts";
import { isOfTrello, readTrello } from "./readers/trello.ts";
import type { ImportRecord, Source, UploadedFile } from "./records.ts";

/** What people give in place of an export, by its first bytes, and what to do about it. */
const MISTAKES: [RegExp, string][] = [
  [/^PK\p{Cc}{2}/u, "is a workbook or a ZIP archive. Save the sheet as CSV, or unpack the archive"],
  [/^\xd0\xcf\p{Cc}\xe0/u, "is an Excel workbook. Save the sheet as CSV"],
  [/^%PDF/, "is a PDF. Export the tasks as CSV or JSON"],
  [
    /^(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|rss|!--)/i,
    "is XML or a web page. Export the tasks as CSV or JSON",
  ],
];

/** Tells each file's format from what it holds, since names are often wrong. Links may lead from one file to another. */
export async function readFiles(files: UploadedFile[], choices: DateChoices): Promise<Source> {
  const sources: Source[] = [];
  for (const file of files) sources.push(await readFile(file, choices));
  if (sources.length === 1) return sources[0] as Source;
  async function* records(): AsyncGenerator<ImportRecord> {
    for (const source of sources) yield* source.records;
  }
  return { format: [...new Set(sources.map(({ format }) => format))].join(" and "), records: records() };
}

async function readFile(file: UploadedFile, choices: DateChoices): Promise<Source> {
  const start = (await buffer(file.bytes(0, 64))).toString("latin1");
  for (const [signature, advice] of MISTAKES)
    if (signature.test(start)) refuse("BAD_INPUT", `${file.name} ${advice}.`);
  const text = await openText(file);
  if (!text.head.trim()) refuse("BAD_INPUT", `${file.name} is empty. Export it again.`);
  // A sheet's first line may be a title in brackets.
  if (!/^\s*(\{\s*["}]|\[\s*([[\]{]|$))/.test(text.head)) return readCsv(text, choices);
  for await (const first of jsonItems(text)) {
    if (isOfTrello(first)) return { format: "Trello JSON", records: readTrello(text, choices) };
    break;
  }
  return { format: "GitHub JSON", records: readGitHub(text) };
}
