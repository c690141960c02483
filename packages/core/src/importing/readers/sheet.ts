import { pipeline, Readable } from "node:stream";
import type { CsvError, Options } from "csv-parse";
import { fromText } from "../../exporting/index.ts";
import { quoted, refuse } from "../../kernel/index.ts";
import { type Field, Header } from "./columns.ts";
import { MAX_RECORD_MB } from "./json-items.ts";
import { plainLines, type TextFile } from "./text-file.ts";

const SEPARATORS = [",", ";", "\t", "|"];
/** In a sheet of one column, commas are text. */
const NO_SEPARATOR = "\x1f";
const ROWS_ABOVE_HEADER = 20;
/** A spreadsheet has no more. */
const MAX_COLUMNS = 16_384;
/** More than the streams hold before the parser has seen it. */
const READ_AHEAD = 500_000;

const OPTIONS = { record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true } satisfies Options;

const CAUSES: Record<string, string> = {
  CSV_QUOTE_NOT_CLOSED: "a quotation mark opens a cell and nothing closes it. The file may have been cut off",
  CSV_INVALID_CLOSING_QUOTE:
    "a cell goes on after its closing quotation mark. Close each quoted cell, and double the marks inside it",
  CSV_MAX_RECORD_SIZE: `there is more than ${MAX_RECORD_MB} MB. A quotation mark may be left open`,
};

export class Row {
  constructor(
    readonly header: Header,
    readonly cells: string[],
    /** For a message. Rows are counted as a spreadsheet shows them. */
    readonly place: string,
  ) {}

  /** The field's cells that are not empty. */
  all(field: Field): string[] {
    return this.header.columnsOf(field).flatMap((column) => this.cell(column) || []);
  }

  /** How many they are. */
  filled(field: Field): number {
    return this.header.columnsOf(field).filter((column) => this.cells[column]?.trim()).length;
  }

  one(field: Field): string {
    return this.all(field)[0] ?? "";
  }

  cell(column: number): string {
    const text = this.cells[column];
    return text ? plainLines(fromText(text)).trim() : "";
  }
}

/** Thrown by `rows` at a quotation mark within a cell, as in `a 5" nail`, which only a lenient reading takes. */
export class StrayQuote extends Error {}

/** A CSV file, whatever its separator and whatever stands above its header. */
export class Sheet {
  private constructor(
    private readonly file: TextFile,
    private readonly delimiter: string,
    private readonly headerRow: number,
    readonly header: Header,
  ) {}

  static async open(file: TextFile): Promise<Sheet> {
    const { parse } = await import("csv-parse/sync");
    const lenient = { ...OPTIONS, relax_quotes: true, skip_records_with_error: true, to: ROWS_ABOVE_HEADER };
    let best: Sheet | undefined;
    for (const delimiter of SEPARATORS) {
      if (delimiter !== "," && !file.head.includes(delimiter)) continue;
      for (const [index, cells] of parse(file.head, { ...lenient, delimiter }).entries()) {
        const header = new Header(cells.slice(0, MAX_COLUMNS));
        if (header.score <= (best?.header.score ?? 0)) continue;
        best = new Sheet(file, cells.length > 1 ? delimiter : NO_SEPARATOR, index + 1, header);
        // A header with several known fields is not bettered by a row under it.
        if (header.score > 2) break;
      }
    }
    if (best) return best;
    const [first = ""] = file.head.trim().split(/[\r\n]/, 1);
    refuse(
      "BAD_INPUT",
      `${file.name} has no column called Title, Summary or Name. Its first row is ${quoted(first)}. Give the titles' column one of these headings.`,
    );
  }

  /** Those under the header that are not empty. */
  async *rows(lenient: boolean): AsyncGenerator<Row> {
    const { parse, CsvError } = await import("csv-parse");
    const { file, delimiter } = this;
    const parser = parse({
      ...OPTIONS,
      delimiter,
      relax_quotes: lenient,
      max_record_size: MAX_RECORD_MB * 1e6,
    });
    // The parser's own limit counts only what is in the cells, and so would let a row of separators fill the memory.
    async function* bounded(): AsyncGenerator<string> {
      let [records, length] = [0, 0];
      for await (const text of file.chunks()) {
        if (parser.info.records > records) [records, length] = [parser.info.records, 0];
        length += text.length;
        if (length > MAX_RECORD_MB * 1e6 + READ_AHEAD)
          throw new CsvError("CSV_MAX_RECORD_SIZE", "The row is too long.", undefined, { records });
        yield text;
      }
    }
    // A failure of either stream comes out of the loop below.
    pipeline(Readable.from(bounded(), { highWaterMark: 1 }), parser, () => {});
    let [header, number] = [this.header, 0];
    try {
      for await (const cells of parser as AsyncIterable<string[]>) {
        if (++number <= this.headerRow) continue;
        const last = cells.findLastIndex((cell) => cell.trim() !== "");
        if (last < 0) continue;
        const place = `row ${number} of ${file.name}`;
        const next = nextHeader(header, cells);
        if (next) header = next;
        else if (last < header.headings.length) yield new Row(header, cells, place);
        else {
          const counts = `${last + 1} cells in ${place}, and ${header.headings.length} in the header`;
          refuse(
            "BAD_INPUT",
            `There are ${counts}. Put quotation marks around a cell that holds ${JSON.stringify(delimiter)}.`,
          );
        }
      }
    } catch (error) {
      throw error instanceof CsvError ? this.explain(error) : error;
    }
  }

  private explain({ code, records }: CsvError): Error {
    if (
      code === "INVALID_OPENING_QUOTE" ||
      (code === "CSV_INVALID_CLOSING_QUOTE" && Number(records) < this.headerRow)
    )
      return new StrayQuote();
    refuse(
      "BAD_INPUT",
      `In row ${Number(records) + 1} of ${this.file.name}, ${CAUSES[code] ?? "the text is not CSV"}.`,
    );
  }
}

/** Exports that were joined into one file each bring their header, and Jira's differ in their numbers of columns. */
function nextHeader(header: Header, cells: string[]): Header | null {
  const heads = (column: number): boolean =>
    cells[column]?.replace(/^\ufeff"?|"$/g, "") === header.headings[column];
  if (cells.length < 2 || cells.length > MAX_COLUMNS || !heads(0) || !heads(1)) return null;
  const next = new Header([header.headings[0] as string, ...cells.slice(1)]);
  return next.score > 1 ? next : null;
}
