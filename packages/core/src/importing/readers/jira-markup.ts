import { storable, textLimits } from "../../kernel/index.ts";
import { convertLine, fenceFor } from "./jira-inline.ts";

/** What lies beyond is cut off later in any case. */
const CONVERTED = textLimits.comment + 20_000;

/** The start of a block whose text is not markup. A fence is Markdown's, which people paste into Jira too. */
const VERBATIM = /(?<![{\\])\{(code|noformat)(?::([^{}\n]*))?\}|^```([\w+#-]*)$/gm;
const FRAME = /(\{(?:quote|panel|info|note|warning|tip)(?::[^{}\n]*)?\})/;

type Kind = "text" | "list" | "table" | "block";

/** Jira's wiki markup as Markdown. Code is cut out first and comes through unchanged. `people` has names by account id. */
export function jiraToMarkdown(given: string, people: Map<string, string>): string {
  const text = storable(given.slice(0, CONVERTED));
  const page = new Page(people);
  let at = 0;
  for (;;) {
    VERBATIM.lastIndex = at;
    const opening = VERBATIM.exec(text);
    page.addMarkup(text.slice(at, opening?.index));
    if (!opening) break;
    const [whole, macro, parameters = "", fenced] = opening;
    const [closing, start] = [macro ? `{${macro}}` : "\n```", opening.index + whole.length];
    const found = text.indexOf(closing, start);
    page.addCode(text.slice(start, found < 0 ? undefined : found), fenced ?? languageIn(parameters));
    if (found < 0) break;
    at = found + closing.length;
  }
  return page.lines.join("\n") + given.slice(CONVERTED);
}

function languageIn(parameters: string): string {
  const named = parameters.split("|").map((each) => /^(?:language=)?([\w+#-]+)$/.exec(each.trim())?.[1]);
  return named.find((name) => name && name !== "none") ?? "";
}

class Page {
  readonly lines: string[] = [];
  private last: Kind | null = null;
  private quoting = false;
  private wasQuoting = false;
  /** For each level of the list that is open, its sign and how many items it has had. */
  private levels: { sign: string; items: number }[] = [];

  constructor(private readonly people: Map<string, string>) {}

  addMarkup(markup: string): void {
    for (const [index, part] of markup.split(FRAME).entries()) {
      if (index % 2 === 0) {
        for (const line of part.split("\n")) this.addLine(line.trim());
        continue;
      }
      this.quoting = !this.quoting;
      this.last = null;
      const title = /title=([^|}]+)/.exec(part)?.[1];
      if (title) this.add("block", `**${this.inline(title.trim())}**`);
    }
  }

  addCode(code: string, language: string): void {
    const fence = fenceFor(code, 3);
    this.add("block", `${fence}${language}\n${code.replace(/^[ \t]*\n/, "").replace(/\n$/, "")}\n${fence}`);
  }

  private addLine(line: string): void {
    const [, level, heading] = /^h([1-6])\.\s*(.*)/s.exec(line) ?? [];
    const [, signs, item] = /^([*#]{1,10}|-)\s+(.*)/s.exec(line) ?? [];
    if (!line) this.last = null;
    else if (level) this.add("block", `${"#".repeat(Number(level))} ${this.inline(heading ?? "")}`);
    else if (line.startsWith("bq. ")) this.add("block", `> ${this.inline(line.slice(4))}`);
    else if (/^-{4,}$/.test(line)) this.add("block", "---");
    else if (signs) this.addItem(signs, item ?? "");
    else if (line.startsWith("|") && line.length > 1) this.addRow(line);
    else this.add("text", this.inline(line).replace(/^(?:#+(?=\s)|[=-]+$)/, "\\$&"));
  }

  private addItem(signs: string, text: string): void {
    if (this.last !== "list") this.levels = [];
    // Four spaces too many would make an item a block of code.
    const depth = Math.min(signs.length - 1, this.levels.length);
    const sign = signs.endsWith("#") ? "#" : "-";
    const items = this.levels[depth]?.sign === sign ? (this.levels[depth]?.items ?? 0) + 1 : 1;
    this.levels = [...this.levels.slice(0, depth), { sign, items }];
    const markers = this.levels.map((each) => (each.sign === "#" ? `${each.items}. ` : "- "));
    const marker = markers.pop();
    this.add("list", " ".repeat(markers.join("").length) + marker + this.inline(text));
  }

  private addRow(line: string): void {
    const cells = convertLine(line, this.people, (row) => row.replace(/^\|\|?|\|\|?$/g, "").split(/\|\|?/));
    const row = (texts: string[]): string => `| ${texts.join(" | ")} |`;
    const rule = row(cells.map(() => "---"));
    if (this.last === "table") this.add("table", row(cells));
    else if (line.startsWith("||")) this.add("table", `${row(cells)}\n${rule}`);
    // Markdown has no table without a header.
    else this.add("table", `${row(cells.map(() => ""))}\n${rule}\n${row(cells)}`);
  }

  private inline(text: string): string {
    return convertLine(text, this.people).join("");
  }

  private add(kind: Kind, text: string): void {
    if (this.lines.length > 0 && (kind === "block" || kind !== this.last))
      this.lines.push(this.quoting && this.wasQuoting ? ">" : "");
    this.lines.push(this.quoting ? `> ${text.replaceAll("\n", "\n> ")}` : text);
    [this.last, this.wasQuoting] = [kind, this.quoting];
  }
}
