import { parseDocument } from "yaml";
import { refuseFile } from "./layout.ts";

const MAX_CHARACTERS = 20_000;

export interface MarkdownFile {
  /** Every scalar is a string or null. */
  fields: Record<string, unknown>;
  body: string;
}

/** Takes text as `readText` gives it. */
export function splitFrontMatter(path: string, text: string): MarkdownFile {
  const content = text.replaceAll("\r", "\n").trimStart();
  const opening = /^---[ \t]*(\n|$)/.exec(content);
  if (!opening) return { fields: {}, body: content.trimEnd() };
  const rest = content.slice(opening[0].length);
  const closing = /^(---|\.\.\.)[ \t]*$/m.exec(rest);
  if (!closing) refuseFile(path, "has front matter that is never closed. End it with a line of ---.");
  if (closing.index > MAX_CHARACTERS) {
    const cause = `has front matter of more than ${MAX_CHARACTERS.toLocaleString("en")} characters. Shorten it.`;
    refuseFile(path, cause, "TOO_LARGE", { limit: MAX_CHARACTERS });
  }
  return {
    fields: parseFields(path, rest.slice(0, closing.index)),
    body: rest.slice(closing.index + closing[0].length).trim(),
  };
}

function parseFields(path: string, yaml: string): Record<string, unknown> {
  let fields: unknown;
  try {
    // Text copied from a page brings no-break spaces, which YAML takes for letters.
    const document = parseDocument(yaml.replaceAll("\u00A0", " "), {
      schema: "failsafe",
      customTags: ["null"],
      prettyErrors: false,
    });
    if (document.errors[0]) throw document.errors[0];
    fields = document.toJS() || {};
  } catch (error) {
    refuseFile(
      path,
      `has broken front matter: ${(error as Error).message}. Mend it; a value with a colon needs quotes.`,
    );
  }
  if (typeof fields !== "object" || Array.isArray(fields)) {
    refuseFile(path, "has front matter that is not `name: value` lines. Mend it.");
  }
  return fields as Record<string, unknown>;
}
