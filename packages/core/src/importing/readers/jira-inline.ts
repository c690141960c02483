// No pattern here can pass its own opening sign, so each takes linear time whatever the text.

/** Stands for a piece that is finished, so that no later pattern sees it. The text itself has no NUL. */
const HELD = /\0(\d+)\0/g;

const MONOSPACE = /\{\{((?:[^{}\n\\]|\\[{}]|\\(?!\{)|\{[^{}\n]*\})+)\}\}/g;
/** People write Markdown's code into Jira too. */
const BACKTICKS = /`[^`\n]+`/g;
const IMAGE = /!([^\s!|][^!|\n]{0,300}\.(?:png|jpe?g|gif|webp|svg|bmp)(?:\?[^\s!|]*)?)(?:\|[^!\n]*)?!/gi;
const BRACKETS = /\[([^[\]\n]+)\](?!\()/g;
const ADDRESS = /^(?:https?:\/\/|mailto:|ftp:\/\/)\S+$/;

/** Jira's sign, and Markdown's. There is no underlining, and no raised or lowered text. */
const EFFECTS = [
  ["*", "**"],
  ["_", "*"],
  ["\\-", "~~"],
  ["+", ""],
].map(([sign, mark]) => ({
  sign: sign?.at(-1) as string,
  mark: mark as string,
  bare: new RegExp(
    String.raw`(?<![${sign}\p{L}\p{N}/])[${sign}](?![${sign}\s])([^${sign}\n]*[^${sign}\s])[${sign}](?![${sign}\p{L}\p{N}/])`,
    "gu",
  ),
  braced: new RegExp(`\\{[${sign}]\\}([^{\\n]+)\\{[${sign}]\\}`, "g"),
}));

const SYMBOLS = new Map(
  Object.entries({ "(/)": "✅", "(x)": "❌", "(!)": "⚠️", "(?)": "❓", "(i)": "ℹ️", "(y)": "👍", "(n)": "👎" }),
);

/** One line of Jira's wiki markup as Markdown. `cells` splits a table's row where no link or code is cut. */
export function convertLine(
  line: string,
  people: Map<string, string>,
  cells?: (row: string) => string[],
): string[] {
  const pieces: string[] = [];
  const hold = (piece: string): string => piece && `\0${pieces.push(piece) - 1}\0`;
  const release = (text: string): string =>
    text.replace(HELD, (_, index) => release(pieces[Number(index)] as string));

  let text = line
    .replace(MONOSPACE, (_, code: string) =>
      hold(codeSpan(code.replace(/^\{\}|\{\}$/g, "").replace(/\\([-{}[\]*_+|!^~?])/g, "$1"))),
    )
    .replace(BACKTICKS, hold)
    .replace(/\\\\(?<!\S..)(?!\S)/g, () => hold(cells ? " " : "  \n"))
    .replace(/\\[-{}[\]*_+|!^~?#]/g, hold)
    .replace(/\{(?:color|anchor)(?::[^{}\n]*)?\}/g, "")
    .replace(IMAGE, (_, source: string) => hold(`![${source.split("/").at(-1)}](${target(source)})`))
    .replace(BRACKETS, (whole, inside: string) => {
      const made = linkOf(inside, people);
      return made === null ? whole : hold(made);
    })
    .replace(/\bhttps?:\/\/[^\s|\0]*[^\s|\0*_+.,]/g, hold)
    .replace(/\((?<![^\s|].)[/x!?iyn]\)(?![^\s|])/g, (sign) => SYMBOLS.get(sign) as string);
  const convert = (part: string): string => {
    text = part;
    for (const { sign, mark, bare, braced } of EFFECTS) {
      if (!text.includes(sign)) continue;
      const held = hold(mark);
      const marked = (_: string, inside: string): string => held + inside + held;
      text = text.replace(braced, marked).replace(bare, marked);
    }
    // Two marks for striking out that meet would open a block of code.
    text = text.replace(/(\0(\d+)\0)\1+/g, (whole, one, index) =>
      pieces[Number(index)] === "~~" ? one : whole,
    );
    // What is left meant nothing to Jira, and must mean nothing as Markdown.
    return release(
      text.replace(/<(?=[a-z/!?])|(?<! )\*|\*(?! )|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|~/giu, "\\$&"),
    );
  };
  return cells ? cells(text).map((cell) => convert(cell.trim()).replace(/\\?\|/g, "\\|")) : [convert(text)];
}

function linkOf(inside: string, people: Map<string, string>): string | null {
  if (inside.startsWith("~")) {
    const id = inside.replace(/^~(accountid:)?/, "");
    return `@${people.get(id) ?? id}`;
  }
  if (inside.startsWith("^")) return inside.slice(1).replace(/[~`]/g, "\\$&");
  const [label = "", address = label] = inside.split("|").map((part) => part.trim());
  if (!ADDRESS.test(address)) return null;
  return label && label !== address ? `[${label}](${target(address)})` : `<${address}>`;
}

function target(address: string): string {
  return address.replace(/[\s()<>]/g, (sign) =>
    sign === "(" ? "%28" : sign === ")" ? "%29" : encodeURIComponent(sign),
  );
}

function codeSpan(code: string): string {
  const ticks = fenceFor(code, 1);
  return code.includes("`") ? `${ticks} ${code} ${ticks}` : ticks + code + ticks;
}

/** More backticks than the code has in a row. */
export function fenceFor(code: string, least: number): string {
  return "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
