import MarkdownIt from "markdown-it";
import type { Entry } from "../../kernel/index.ts";
import { textsOf } from "./line-comments.ts";

// Each level of nested quotes reads their lines again, so the levels are few.
// Unjoined, an escaped \@ stays a token of its own and so mentions nobody.
const markdown = new MarkdownIt({ maxNesting: 40 }).disable("text_join");

const HANDLE = "[A-Za-z0-9]+(?:[-_][A-Za-z0-9]+)*";
const ADDRESS = /(?:[A-Za-z]:\/\/|www\.)[!-~]+/g;
/** `@a` or `@a/@b`, where the `@` does not continue a word or a path. Scripts without spaces may touch it. */
const MENTIONS = new RegExp(`(?<![\\p{Script=Latin}\\d_/@])[@＠]${HANDLE}(?:/[@＠]${HANDLE})*`, "gu");
/** What makes the match part of a longer word, a mail address or a package's name. */
const CONTINUATION = /^(?:[\p{Script=Latin}@]|[\u0300-\u036f]|\/\w|\.\p{Ll})/u;

/** The lower-case handles that a comment's prose addresses, each once. Code, quotes and links address nobody. */
export function mentionedHandles(body: string): string[] {
  if (!/[@＠]/.test(body)) return [];
  const handles = new Set<string>();
  for (const text of prose(body)) {
    const words = text.replace(ADDRESS, " ");
    for (const { 0: match, index } of words.matchAll(MENTIONS)) {
      if (CONTINUATION.test(words.slice(index + match.length, index + match.length + 2))) continue;
      for (const mention of match.split("/")) handles.add(mention.slice(1).toLowerCase());
    }
  }
  return [...handles];
}

/** Those of its line comments too. */
export function mentionsIn(comment: Pick<Entry, "body" | "lines">): string[] {
  return [...new Set(textsOf(comment).flatMap(mentionedHandles))];
}

function* prose(body: string): Generator<string> {
  let muted = 0;
  for (const block of markdown.parse(body, {})) {
    if (block.type.startsWith("blockquote_")) muted += block.nesting;
    let text = "";
    for (const { type, content, nesting } of block.children ?? []) {
      if (type.startsWith("link_")) muted += nesting;
      if (muted > 0 || !type.startsWith("text")) text += " ";
      else text += type === "text_special" && /[@＠]/.test(content) ? " " : content;
    }
    yield text;
  }
}
