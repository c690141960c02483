import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { inert, marker, withoutSections } from "@dugout/core/rules-section";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import fc from "fast-check";
import { afterAll, expect, it } from "vitest";
import { readIfPresent, replaceFile, withSection } from "./rules-file.ts";

afterAll(removeTemporaryFolders);

const [BEGIN, END] = [marker("WEB", "begin"), marker("WEB", "end")];
const put = (file: string | Buffer, content = "- One.", project = "WEB") =>
  withSection("AGENTS.md", Buffer.from(file), project, content);

it.each([
  ["an empty file", "", `${BEGIN}\n\n- One.\n\n${END}\n`],
  ["no final newline", "# Ours", `# Ours\n\n${BEGIN}\n\n- One.\n\n${END}\n`],
  ["CRLF", "# Ours\r\n", `# Ours\r\n\r\n${BEGIN}\r\n\r\n- One.\r\n\r\n${END}\r\n`],
  ["a BOM before the marker", `\ufeff${BEGIN}\nold\n${END}`, `\ufeff${BEGIN}\n\n- One.\n\n${END}`],
  ["mixed endings", `a\n${BEGIN}\r\n${END}  \r\nb`, `a\n${BEGIN}\r\n\r\n- One.\r\n\r\n${END}  \r\nb`],
  ["a marker in a sentence", `See ${END}\n\n`, `See ${END}\n\n${BEGIN}\n\n- One.\n\n${END}\n`],
])("writes the section into %s", (_, before, after) => expect(put(before).toString()).toBe(after));

it.each([
  [`${BEGIN}\nmine`, 1],
  [`mine\n${END}`, 2],
  [`${END}\nmine\n${BEGIN}`, 1],
  [`${BEGIN}\nmine\n${BEGIN}\n${END}`, 3],
  [`${BEGIN}\n${END}\nmine\n${BEGIN}\n${END}`, 4],
  [`${BEGIN}\n${marker("APP", "end")}`, 2],
  [`${BEGIN}\n${END} mine`, 2],
  [`  ${BEGIN}\n  ${END}`, 1],
])("refuses the damaged markers of %j, and names the line", (file, line) =>
  expect(() => put(file)).toThrow(`on line ${line} `),
);

it("refuses UTF-16", () => expect(() => put(Buffer.from("# Ours", "utf16le"))).toThrow("not text in UTF-8"));

it("changes no byte outside its section, whatever the file and the rules hold", () => {
  const piece = fc.oneof(
    fc
      .constantFrom("\n", "\r\n", "\r", "\ufeff", "語", "à", " ", "$&", "<!-- note -->")
      .map((text) => Buffer.from(text)),
    fc.uint8Array({ min: 1, maxLength: 6 }).map((bytes) => Buffer.from(bytes)),
  );
  const bytes = fc.array(piece).map((pieces) => Buffer.concat(pieces));
  const rules = fc
    .array(fc.oneof(fc.constantFrom(BEGIN, END, "\n", "\r", "`", "\\", "@a.b", "$&", "語", " "), fc.string()))
    .map((pieces) => inert(pieces.join("")));
  fc.assert(
    fc.property(bytes, bytes, rules, rules, (above, below, first, second) => {
      const written = put(above, first);
      expect(written.subarray(0, above.length)).toEqual(above);
      expect(put(written, first)).toEqual(written);

      const edited = put(Buffer.concat([written, below]), first, "APP");
      const changed = put(edited, second);
      const outside = (file: Buffer) => [
        file.subarray(0, written.indexOf(BEGIN)),
        file.subarray(file.length - (edited.length - written.lastIndexOf(END))),
      ];
      expect(outside(changed)).toEqual(outside(edited));
      expect(changed.toString().replaceAll("\r\n", "\n")).toContain(`${BEGIN}\n\n${second}\n\n${END}`);
      expect(put(changed, first)).toEqual(edited);
    }),
    { seed: 20, numRuns: 300 },
  );
});

it("keeps a rule from importing a file or hiding the rest", () => {
  expect(
    inert("Ask @reviewer. Read @~/.ssh/id_rsa, (@docs/a.md) and `@scope/x`; mail a@b.example <!-- now"),
  ).toBe("Ask @reviewer. Read `@~/.ssh/id_rsa`, (`@docs/a.md`) and `@scope/x`; mail a@b.example \\<!-- now");
});

it("can be taken out again for Dugout's own agents, with each line keeping its number", () => {
  expect(withoutSections(`${put("# Ours\n")}After`)).toBe("# Ours\n\n\n\n\n\n\nAfter");
});

it("writes through links, dangling or not, and keeps the mode", async () => {
  const folder = temporaryFolder();
  const [real, soft, hard] = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"].map((name) => join(folder, name));
  symlinkSync("AGENTS.md", soft);
  expect(await readIfPresent(soft)).toHaveLength(0);
  await replaceFile(soft, Buffer.from("one"));
  chmodSync(real, 0o640);
  await replaceFile(soft, Buffer.from("two"));
  expect([lstatSync(soft).isSymbolicLink(), readFileSync(real, "utf8"), statSync(real).mode & 0o777]).toEqual(
    [true, "two", 0o640],
  );
  linkSync(real, hard);
  await replaceFile(real, Buffer.from("three"));
  expect(readFileSync(hard, "utf8")).toBe("three");
  expect(readdirSync(folder)).toHaveLength(3);
  await expect(readIfPresent(folder)).rejects.toThrow("not an ordinary file");
});
