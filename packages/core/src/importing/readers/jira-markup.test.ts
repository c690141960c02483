import { fuzz } from "@dugout/testkit/fuzz";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, it } from "vitest";
import { jiraToMarkdown } from "./jira-markup.ts";

const convert = (text: string) => jiraToMarkdown(text, new Map([["7:aa", "Ada"]]));

it.each([
  ["*bold*, _slanted_, -gone- and +lined+", "**bold**, *slanted*, ~~gone~~ and lined"],
  ["*bold _and_ more* un{*}believ{*}able", "**bold *and* more** un**believ**able"],
  [
    "snake_case_name, 1+2+3, a - b - c, well-to-do, 2 * 3 * 4, --force -v",
    "snake_case_name, 1+2+3, a - b - c, well-to-do, 2 * 3 * 4, --force -v",
  ],
  ["__init__.py, a*b*c, List<String>", "\\_\\_init\\_\\_.py, a\\*b\\*c, List\\<String>"],
  ["{{a_b_ *c* [d|e]}} {{{}__x__{}}} {{f({a: 1})}} {{`}}", "`a_b_ *c* [d|e]` `__x__` `f({a: 1})` `` ` ``"],
  [
    "[guide|https://a.example/x_y_(z)|smart-link] [https://a.example] https://a.example/_x_/-y-",
    "[guide](https://a.example/x_y_%28z%29) <https://a.example> https://a.example/_x_/-y-",
  ],
  ["[~accountid:7:aa] [~bo] rows[0] [^log.txt] [done]", "@Ada @bo rows[0] log.txt [done]"],
  ["Look! !my pad.png|width=200! Wow!", "Look! ![my pad.png](my%20pad.png) Wow!"],
  ["{color:red}late{color} (/) f(x) C:\\\\share", "late ✅ f(x) C:\\\\share"],
  ["# one\n#* inner\n# two\nafter\n*** deep", "1. one\n   - inner\n2. two\n\nafter\n\n- deep"],
  [
    "||A||B||\n|[x|https://a.example]|{{p|q}}|",
    "| A | B |\n| --- | --- |\n| [x](https://a.example) | `p\\|q` |",
  ],
  ["|a|b|", "|  |  |\n| --- | --- |\n| a | b |"],
  ["{quote}one\n\ntwo{quote}\nbq. three\n----", "> one\n>\n> two\n\n> three\n\n---"],
  ["{panel:title=Note|borderStyle=solid}\n{code}x{code}\n{panel}", "> **Note**\n>\n> ```\n> x\n> ```"],
  [
    "See {code:title=A.java|language=java}\n  a *b* {quote}\n{code} and {noformat}h1. ```{noformat}",
    "See\n\n```java\n  a *b* {quote}\n```\n\nand\n\n````\nh1. ```\n````",
  ],
  [
    "```sh\n# not a list\n```\n{code}\nnever _closed_",
    "```sh\n# not a list\n```\n\n```\nnever _closed_\n```",
  ],
])("turns %j into Markdown", (markup, markdown) => {
  expect(convert(markup)).toBe(markdown);
});

it.each(["\\{\\}", "{{a", "*a ", " _", "![", "[a|", "{code:", "http://.", "||", "\n# "])(
  "gets through a heap of %j",
  (piece) => {
    expect(convert(`{{${piece.repeat(20_000)}\n\nThe *end*`)).toMatch(/The \*+end\*+$/);
  },
);

it("leaves any code as it is, whatever stands around it", async () => {
  const pieces = [
    "*",
    "_",
    "-",
    "+",
    "`",
    "```",
    "|",
    "[",
    "]",
    "!",
    "\\",
    "# ",
    "h1. ",
    "{{",
    "}}",
    "  ",
    "\n",
    "a",
    "<b>",
    "{quote}",
  ];
  const text = (from: string[]) => fc.string({ unit: fc.constantFrom(...from), maxLength: 20 });
  const around = text(pieces.filter((piece) => !piece.includes("`")));
  await fuzz(fc.tuple(around, text(pieces), around), 300, ([before, code, after]) => {
    const tokens = new MarkdownIt().parse(convert(`${before}\n{code}\n${code}\n{code}\n${after}`), {});
    expect(tokens.filter(({ type }) => type === "fence").map(({ content }) => content)).toContain(
      `${code}\n`,
    );
  });
});

it.each(["-+-+", "{-}-a-{-}", "-[^]-", "[^~~~]"])("opens no block of code with %j", (line) => {
  expect(new MarkdownIt().parse(convert(line), {})[0].type).toBe("paragraph_open");
});
