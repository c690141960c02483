import { useDugout } from "@dugout/testkit/dugout";
import { beforeAll, expect, it } from "vitest";

const dugout = useDugout();
let task;

beforeAll(async () => {
  const project = await dugout.project();
  for (const handle of ["ada", "ada-2", "ada_b", "bo"]) await dugout.person(project, "VIEWER", { handle });
  await dugout.person(undefined, undefined, { handle: "outsider" });
  task = await dugout.admin.createTask({ project });
});

const mentions = async (body) => (await dugout.admin.comment(task, body)).mentions.join(" ");

it.each([
  ["@ada, @BO and @Ada again", "ada bo"],
  ["@captain @ceo @coach @admin", "captain ceo coach admin"],
  ["Over to you, @ada.", "ada"],
  ["@ada.Then @bo...", "ada bo"],
  ["@ada’s turn; @bo: wait!", "ada bo"],
  ["@ada-2 and @ada_b", "ada-2 ada_b"],
  ["@ada\\_b, as an editor escapes it", "ada_b"],
  ["@ada--or @bo—whoever", "ada bo"],
  ["@ada/@bo, @ceo,@coach", "ada bo ceo coach"],
  ["_@ada_ __@bo__ ~~@ceo~~ *@coach*", "ada bo ceo coach"],
  ['"@ada" [@bo] {@ceo} «@coach»', "ada bo ceo coach"],
  ["# @ada\n\n1. @bo\n   - @ceo", "ada bo ceo"],
  ["| who |\n|---|\n| @ada |", "ada"],
  ["\ufeff@ada\r\n@bo\r@ceo", "ada bo ceo"],
  ["👋@ada \u200f@bo\u200f", "ada bo"],
  ["＠adaさん、@bo님", "ada bo"],
  ["ขอให้@adaดู", "ada"],
  ["مرحبا @ada، привет @bo", "ada bo"],
  ["`code` @ada `more`", "ada"],
  ["an unclosed ` before @ada", "ada"],
  ["> @ada asked\n\n@bo answers", "bo"],
  ["see [the plan](https://example.com) @ada", "ada"],
  ["https://example.com/a @ada", "ada"],
])("%j mentions %s", async (body, expected) => {
  expect(await mentions(body)).toBe(expected);
});

it.each([
  "@adam @ada-3 @ada2 @ada_c @nobody",
  "@outsider cannot see the project",
  "@adaé @ada\u0301",
  "me@ada.example, me+tag@bo, иван@ada.рф, user\\_@ada",
  "@ada@social.example @@bo",
  "@ada.example",
  "@ada/package and node_modules/@bo",
  "\\@ada &#64;bo &commat;ceo",
  "``a ` @ada``",
  "~~~js\n@ada\n~~~",
  "````\n```\n@ada\n```\n````",
  "```\n@ada in a fence that is never closed",
  "text\n\n    @ada",
  "- item\n\n  ```\n  @ada\n  ```",
  "- > @ada",
  "> > @ada\n> @bo",
  "[@ada](https://example.com) ![@bo](a.png) [x](https://example.com/@ceo '@coach')",
  "<https://example.com/?to=@ada> https://example.com/#@bo www.example.com?u=@ceo",
  "@ ada",
])("%j mentions nobody", async (body) => {
  expect(await mentions(body)).toBe("");
});

it.each(["[", "![", "[a](", "> ", "- ", "1. ", "*a ", "_", "`a``", "<", "@a-", "@a/", "|a", "www."])(
  "reads a comment that is full of %j",
  async (piece) => {
    expect(await mentions(`@ada\n\n${piece.repeat(99_000 / piece.length)}`)).toBe("ada");
  },
);
