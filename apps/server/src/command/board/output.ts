import { styleText } from "node:util";
import { oneLine, printable, printableJson } from "../printable.ts";

type Style = Parameters<typeof styleText>[0];

export interface Column<Row> {
  heading: string;
  /** What a pipe gets. */
  value(row: Row): string | null | undefined;
  /** What a terminal gets, where that differs. */
  shown?(row: Row): string;
  style?(row: Row): Style | undefined;
  onlyInPipe?: boolean;
}

const { stdout } = process;
export const onTerminal: boolean = stdout.isTTY === true;

// A reader such as `head` has had enough.
stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit(0);
});

/** Call it on text that is already printable. */
export function styled(style: Style | undefined, text: string): string {
  return style && onTerminal && stdout.hasColors() ? styleText(style, text) : text;
}

/** For the person, and out of a pipe's way. */
export function remark(text: string): void {
  console.error(printable(text));
}

export function printJson(value: unknown, indent = 2): void {
  console.log(printableJson(value, indent));
}

/** Aligned under headings on a terminal, where only the last column may hold wide characters. Tab-separated in a pipe. */
export function printTable<Row>(rows: Row[], all: Column<Row>[]): void {
  if (rows.length === 0) return;
  if (!onTerminal) {
    console.log(rows.map((row) => all.map(({ value }) => oneLine(value(row) ?? "")).join("\t")).join("\n"));
    return;
  }
  const columns = all.filter(({ onlyInPipe }) => !onlyInPipe);
  const cells = [
    columns.map(({ heading }) => heading),
    ...rows.map((row) => columns.map(({ value, shown = value }) => oneLine(shown(row) ?? ""))),
  ];
  const widths = columns
    .slice(0, -1)
    .map((_, at) => cells.reduce((most, line) => Math.max(most, line[at]?.length ?? 0), 0) + 2);
  const room = Math.max(20, (stdout.columns || 80) - widths.reduce((sum, width) => sum + width, 0));
  const lines = cells.map((line, index) =>
    line.map((text, at) => {
      const [row, width] = [rows[index - 1], widths[at]];
      return styled(row ? columns[at]?.style?.(row) : "dim", width ? text.padEnd(width) : cut(text, room));
    }),
  );
  console.log(lines.map((line) => line.join("")).join("\n"));
}

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\u{1f300}-\u{3ffff}]/u;

function cut(text: string, room: number): string {
  let [used, fitting] = [0, ""];
  for (const character of text) {
    used += WIDE.test(character) ? 2 : 1;
    if (used > room) return `${fitting}…`;
    if (used < room) fitting += character;
  }
  return text;
}

/** `IN_REVIEW` as `in review`. */
export const inWords = (value: string): string => value.toLowerCase().replaceAll("_", " ");

const statusStyles: Record<string, Style> = {
  IN_PROGRESS: "yellow",
  RUNNING: "yellow",
  IN_REVIEW: "cyan",
  DONE: "green",
  SUCCEEDED: "green",
  FAILED: "red",
  BACKLOG: "dim",
  CANCELLED: "dim",
};

export const statusColumn: Column<{ status: string }> = {
  heading: "STATUS",
  value: ({ status }) => status,
  shown: ({ status }) => inWords(status),
  style: ({ status }) => statusStyles[status],
};

export function timeColumn<Row>(heading: string, value: (row: Row) => string): Column<Row> {
  return { heading, value, shown: (row) => ago(value(row)), style: () => "dim" };
}

export function ago(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h ago`;
  return minutes < 30 * 24 * 60 ? `${Math.floor(minutes / 24 / 60)}d ago` : time.slice(0, 10);
}
