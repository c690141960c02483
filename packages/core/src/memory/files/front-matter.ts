import { parseDocument } from "yaml";
import { refuseFile } from "./layout.ts";

const MAX_CHARACTERS = 20_000;
const FIELD = /^([A-Za-z_][\w-]*)[ \t]*:/;
/** Sentences, in which `#12` is no comment. */
const PROSE = ["description", "when_to_use"];

export type Fields = Record<string, unknown>;

export interface MarkdownFile {
  /** Every scalar is a string or null. */
  fields: Fields;
  body: string;
}

/** One field's lines. The name is empty for those before the first field. */
export interface FieldLines {
  name: string;
  lines: string;
}

/** The text between the lines of `---`, and what follows them. Null without front matter, and where it is never closed. */
export function cutFrontMatter(text: string): { head: string; rest: string } | null {
  const content = text.replaceAll("\r", "\n").trimStart();
  const opening = /^---[ \t]*\n/.exec(content);
  const inner = content.slice(opening?.[0].length);
  const closing = opening && /^(---|\.\.\.)[ \t]*$/m.exec(inner);
  return (
    closing && { head: inner.slice(0, closing.index), rest: inner.slice(closing.index + closing[0].length) }
  );
}

/**
 * Takes text as `readText` gives it. Claude Code and Cursor read much that is no YAML, such as `globs: *.ts`, so the
 * fields that `isForeign` picks are taken as they are written where YAML has no reading. The rest must be YAML.
 */
export function splitFrontMatter(
  path: string,
  text: string,
  isForeign: (name: string) => boolean = () => false,
): MarkdownFile {
  const cut = cutFrontMatter(text);
  if (!cut) {
    const body = text.replaceAll("\r", "\n").trim();
    if (/^---[ \t]*(\n|$)/.test(body))
      refuseFile(path, "has front matter that is never closed. End it with a line of ---.");
    return { fields: {}, body };
  }
  if (cut.head.length > MAX_CHARACTERS) {
    const cause = `has front matter of more than ${MAX_CHARACTERS.toLocaleString("en")} characters. Shorten it.`;
    refuseFile(path, cause, "TOO_LARGE", { limit: MAX_CHARACTERS });
  }
  return { fields: readFields(path, cut.head, isForeign), body: cut.rest.trim() };
}

/** For a file that was written for another tool. It refuses nothing: front matter that is never closed counts as text. */
export function splitLoosely(text: string): MarkdownFile {
  const cut = cutFrontMatter(text);
  if (!cut) return { fields: {}, body: text.trim() };
  return { fields: readFields("", cut.head.slice(0, MAX_CHARACTERS), () => true), body: cut.rest.trim() };
}

export function fieldLinesOf(head: string): FieldLines[] {
  return head
    .split(/(?<=\n)(?=[A-Za-z_][\w-]*[ \t]*:)/)
    .map((lines) => ({ name: FIELD.exec(lines)?.[1] ?? "", lines }));
}

/** A field's text on one line. Empty where it is missing or a map. */
export function textOf(value: unknown): string {
  const parts = [value].flat().filter((part) => typeof part === "string");
  return parts.join(", ").replace(/\s+/g, " ").trim();
}

/** A YAML list, or one text with commas. Those within a glob's braces part nothing. */
export function listOf(value: unknown): string[] {
  const items = textOf(value).match(/(?:\{[^{}]*\}|[^,])+/g) ?? [];
  return items
    .map((item) => item.replace(/^[\s["']+|[\s"']+$/g, "").replace(/^([^[]*?)["']?\]$/, "$1"))
    .filter(Boolean);
}

export function isTrue(value: unknown): boolean {
  return /^(true|yes|on)$/i.test(textOf(value));
}

function readFields(path: string, given: string, isForeign: (name: string) => boolean): Fields {
  // Text copied from a page brings no-break spaces, which YAML takes for letters.
  const head = given.replaceAll("\u00A0", " ");
  const all = fieldLinesOf(head);
  const foreign = all.filter(({ name }) => name && isForeign(name));
  const whole = parseYaml(head);
  if (!(whole instanceof Error)) {
    const prose = foreign.filter(
      (field) => PROSE.includes(field.name) && /^[^"'|>[{&*!#].*\s#/s.test(written(field)),
    );
    return { ...whole, ...Object.fromEntries(prose.map((field) => [field.name, written(field)])) };
  }
  const rest = parseYaml(all.flatMap(({ name, lines }) => (isForeign(name) ? [] : lines)).join(""));
  if (rest instanceof Error) refuseFile(path, rest.message);
  return { ...rest, ...Object.fromEntries(foreign.map((field) => [field.name, readAlone(field)])) };
}

function readAlone(field: FieldLines): unknown {
  const text = written(field);
  if (PROSE.includes(field.name) && /^[^"'|>]/.test(text)) return text;
  const parsed = parseYaml(field.lines);
  if (!(parsed instanceof Error) && Object.hasOwn(parsed, field.name)) return parsed[field.name];
  if (text.startsWith("- ")) return text.split(/^[ \t]*- /m).slice(1);
  return text.replace(/^"([^"]*)"$|^'(.*)'$/s, "$1$2").replace(/^[|>][+-]?\n/, "");
}

function written({ lines }: FieldLines): string {
  return lines.replace(FIELD, "").trim();
}

/** The error's words follow a file's path. */
function parseYaml(yaml: string): Fields | Error {
  try {
    const document = parseDocument(yaml, {
      schema: "failsafe",
      customTags: ["null"],
      prettyErrors: false,
      logLevel: "error",
    });
    if (document.errors[0]) throw document.errors[0];
    const fields: unknown = document.toJS() || {};
    return typeof fields === "object" && !Array.isArray(fields)
      ? (fields as Fields)
      : new Error("has front matter that is not `name: value` lines. Mend it.");
  } catch (error) {
    return new Error(
      `has broken front matter: ${(error as Error).message}. Mend it; a value with a colon needs quotes.`,
    );
  }
}
