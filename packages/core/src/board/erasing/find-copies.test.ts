import fc from "fast-check";
import { expect, it } from "vitest";
import { eraserOf } from "./find-copies.ts";

const escaped = (text) => JSON.stringify(text).slice(1, -1);
const copies = {
  plain: (text) => text,
  json: escaped,
  jsonInJson: (text) => escaped(escaped(text)),
  asciiJson: (text) =>
    escaped(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  slack: (text) =>
    text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replace(/^/gm, "> "),
  oneLine: (text) => text.replace(/\s+/g, " "),
};
const word = fc.string({
  unit: fc.constantFrom(..."abnrtuxyz0é日&<>*$%_'", '"', "\\", "😀"),
  minLength: 1,
  maxLength: 9,
});
const prose = fc
  .array(fc.tuple(word, fc.constantFrom(" ", "\n", "\t", "\r\n")), { maxLength: 30 })
  .map((words) => words.flat().join(""));

it("erases a comment however it was copied, and leaves what stands around it", () => {
  fc.assert(
    fc.property(prose, prose, fc.constantFrom(...Object.values(copies)), (start, end, copy) => {
      const text = `${start} MARKEDWORD ${end}`;
      const erased = eraserOf([text])(`BEFORE "${copy(text)}" AFTER`);
      expect(erased).toMatch(/^BEFORE ".*\[deleted\].*" AFTER$/s);
      expect(erased.replace(/\\+[nrt]|&gt;|\[deleted\]/g, "")).not.toMatch(/MARKED|[abxyzé日]/);
    }),
    { seed: 1, numRuns: 400 },
  );
});

it("erases any piece of a long comment that was cut out of it", () => {
  const text = Array.from(
    { length: 400 },
    (_, at) =>
      `word${"abcdefg"[at % 7]}${"klmopqs"[Math.floor(at / 7) % 7]}${"ABCDEFGHI"[Math.floor(at / 49)]}`,
  ).join(" ");
  const erase = eraserOf([text]);
  fc.assert(
    fc.property(fc.nat(text.length - 300), fc.integer({ min: 40, max: 300 }), (from, length) => {
      expect(erase(`…${text.slice(from, from + length).trim()}…`)).toBe("…[deleted]…");
    }),
    { seed: 1 },
  );
});

it("erases a password that was taken out of its sentence, and no ordinary word or task key", () => {
  const erase = eraserOf([
    "For WEB-12 use postgres://app:hunter2@db, or the key `AKIA1234EXAMPLE`. Thanks a lot.",
  ]);
  expect(erase('→ bash {"command":"PGPASSWORD=hunter2 psql; echo AKIA1234EXAMPLE"}')).toBe(
    '→ bash {"command":"PGPASSWORD=[deleted] psql; echo [deleted]"}',
  );
  expect(erase("Thanks. WEB-12 is to use postgres, or the key.")).toBe(
    "Thanks. WEB-12 is to use postgres, or the key.",
  );
});

it("erases a very short comment only where it stands alone", () => {
  expect(eraserOf(["4821"])('heading\n4821\n\nport 4821 and 148210, {"body":"4821"}')).toBe(
    'heading\n[deleted]\n\nport 4821 and 148210, {"body":"[deleted]"}',
  );
});
