import type { z } from "zod";
import { refuse } from "../../kernel/index.ts";
import type { TextFile } from "./text-file.ts";

/** For a row or an item. Parsing a larger one would keep every other request waiting. */
export const MAX_RECORD_MB = 5;

/** The members of an outermost object that can be too long to hold: a Trello board's, and a GitHub search's. */
const LISTS = ["actions", "cards", "checklists", "lists", "members", "items"];

export interface JsonItem {
  /** The member that holds it, if it is in one of an outermost object's lists. */
  list: string | null;
  value: unknown;
  /** For a message. */
  place: string;
}

/**
 * The items of a JSON file, one at a time. Pages may follow each other or lie in an outer list, as `gh api` writes them.
 * An outermost object comes after its long lists' items, and without those lists.
 */
export async function* jsonItems(file: TextFile): AsyncGenerator<JsonItem> {
  const scanner = new Scanner(file);
  while (await scanner.peek()) {
    if (await scanner.skip("[")) yield* scanner.list(null, true);
    else yield* scanner.object();
  }
}

export function parseItem<Shape extends z.ZodType>(
  shape: Shape,
  { value, place }: JsonItem,
): z.output<Shape> {
  const { data, error } = shape.safeParse(value);
  if (!error) return data;
  const { path, message } = error.issues[0] as z.core.$ZodIssue;
  const field = path.length > 0 ? `\`${path.join(".")}\` in ${place}` : `What is in ${place}`;
  refuse("BAD_INPUT", `${field} is not as an export has it (${message}). Export the file again.`);
}

/** Finds where each value ends, and leaves the value itself to `JSON.parse`. */
class Scanner {
  private readonly chunks: AsyncIterator<string>;
  private text = "";
  private at = 0;
  private line = 1;
  private items = 0;

  constructor(private readonly file: TextFile) {
    this.chunks = file.chunks()[Symbol.asyncIterator]();
  }

  /** Call after the opening bracket. */
  async *list(list: string | null, mayHoldPages: boolean): AsyncGenerator<JsonItem> {
    if (await this.skip("]")) return;
    do {
      if (mayHoldPages && (await this.skip("["))) yield* this.list(list, false);
      else {
        await this.peek();
        const place = this.nextPlace();
        yield { list, value: await this.value(), place };
      }
    } while (await this.skip(","));
    await this.expect("]");
  }

  async *object(): AsyncGenerator<JsonItem> {
    const place = this.nextPlace();
    const members = new Map<string, unknown>();
    const own = { length: 0 };
    await this.expect("{");
    if (!(await this.skip("}"))) {
      do {
        if ((await this.peek()) !== '"') this.fault("a name in quotation marks is missing");
        const name = String(await this.value(own));
        await this.expect(":");
        if (LISTS.includes(name) && (await this.skip("["))) {
          members.set(name, []);
          yield* this.list(name, false);
        } else members.set(name, await this.value(own));
        if (members.size > 1000) this.fault("an object has more members than any export's");
      } while (await this.skip(","));
      await this.expect("}");
    }
    yield { list: null, value: Object.fromEntries(members), place };
  }

  /** The next character that is no space, or nothing at the file's end. */
  async peek(): Promise<string> {
    do {
      for (; this.at < this.text.length; this.at++) {
        const next = this.text[this.at] as string;
        if (next === "\n") this.line++;
        else if (!" \t\r\ufeff".includes(next)) return next;
      }
    } while (await this.readOn());
    return "";
  }

  async skip(sign: string): Promise<boolean> {
    const found = (await this.peek()) === sign;
    if (found) this.at++;
    return found;
  }

  private async expect(sign: string): Promise<void> {
    if (await this.skip(sign)) return;
    const found = await this.peek();
    this.fault(found ? `${JSON.stringify(found)} stands where "${sign}" should` : "the file breaks off");
  }

  /** `item` counts the characters of the item that the value is part of. */
  private async value(item = { length: 0 }): Promise<unknown> {
    await this.peek();
    const state = { depth: 0, inString: false, escaped: false, lines: 0 };
    let json = "";
    for (;;) {
      const end = endOfValue(this.text, this.at, state);
      json += this.text.slice(this.at, end ?? undefined);
      this.at = end ?? this.text.length;
      if (item.length + json.length > MAX_RECORD_MB * 1e6)
        this.fault(`an item is larger than ${MAX_RECORD_MB} MB`);
      if (end !== null) break;
      if (!(await this.readOn())) this.fault("the file breaks off in what begins there");
    }
    item.length += json.length;
    try {
      const value = JSON.parse(json);
      this.line += state.lines;
      return value;
    } catch {
      this.fault("what begins there is not valid JSON");
    }
  }

  private async readOn(): Promise<boolean> {
    const { done, value } = await this.chunks.next();
    [this.text, this.at] = [done ? "" : value, 0];
    return !done;
  }

  private nextPlace(): string {
    return `item ${++this.items} (line ${this.line}) of ${this.file.name}`;
  }

  private fault(cause: string): never {
    const place = `line ${this.line} of ${this.file.name}${this.items ? `, at item ${this.items}` : ""}`;
    refuse("BAD_INPUT", `In ${place}, ${cause}. Export the file again.`);
  }
}

/** Null if the value goes on beyond the text, in which case `state` says how far it has come. */
function endOfValue(
  text: string,
  from: number,
  state: { depth: number; inString: boolean; escaped: boolean; lines: number },
): number | null {
  for (let at = from; at < text.length; at++) {
    const sign = text[at];
    if (state.escaped) state.escaped = false;
    else if (state.inString) {
      if (sign === "\\") state.escaped = true;
      else if (sign === '"') {
        state.inString = false;
        if (state.depth === 0) return at + 1;
      }
    } else if (sign === '"') state.inString = true;
    else if (sign === "{" || sign === "[") state.depth++;
    else if (sign === "}" || sign === "]") {
      if (state.depth === 0) return at;
      if (--state.depth === 0) return at + 1;
    } else if (sign === "," && state.depth === 0) return at;
    else if (sign === "\n") state.lines++;
  }
  return null;
}
