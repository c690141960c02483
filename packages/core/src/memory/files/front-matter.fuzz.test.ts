import { damaged, fuzz } from "@dugout/testkit/fuzz";
import fc from "fast-check";
import { expect, it } from "vitest";
import { faultOf } from "../commits/faults.ts";
import { parseRule, printRule } from "../rules/rule-file.ts";
import { parseInstructions, withSkills } from "../skills/instructions.ts";
import { checkSkill, parseSkill } from "../skills/skill-file.ts";

const PATH = "projects/a/skills/b/SKILL.md";
const texts = damaged(
  [
    "---\nname: b\ndescription: Use when: it is #1\nmetadata:\n  sources:\n    - repo: a/b\n---\nSteps.\n",
    '---\ndescription: >-\n  Folded\n  text\nglobs: **/*.ts, "a"\nalwaysApply: false\ntasks: [A-1]\n---\nA rule.\n',
    "---\nname: &n x\ntitle: *n\ntools: Read, Grep\nskills:\n  - one\n  - two\n---\n\nYou build.\n",
  ],
  ["---\n", "...\n", ": ", " #", "- ", "&a ", "*a", "|", ">", "[", "{", "!!", "? ", "skills:", "<<: "],
).map(String);

it("reads any front matter, or refuses it in words", () =>
  fuzz(texts, 600, (text) => {
    expect(parseSkill(PATH, text).description).not.toContain("\n");
    faultOf(() => checkSkill(PATH, text));
    faultOf(() => {
      const rule = parseRule(PATH, text);
      expect(parseRule(PATH, printRule(rule)).text).toBe(rule.text);
    });
  }));

it("changes an agent's skills and nothing that it is told", () =>
  fuzz(fc.tuple(texts, fc.subarray(["a", "b/c", "null", "Über 1"])), 400, ([text, skills]) => {
    const changed = parseInstructions(withSkills(text, skills));
    expect(changed.text).toBe(parseInstructions(text).text.replaceAll("\r", "\n"));
  }));

it("keeps a plain description whole, whatever signs it holds", () => {
  const word = fc.constantFrom(
    "use",
    "when:",
    "#12",
    '"a"',
    "it's",
    "[x]",
    "{y}",
    "*.ts",
    "&",
    "-",
    "|",
    "@b",
    "a:b",
  );
  return fuzz(fc.array(word, { maxLength: 8 }), 300, (words) => {
    const description = ["Does", ...words].join(" ");
    expect(parseSkill(PATH, `---\nname: b\ndescription: ${description}\n---\nSteps.`).description).toBe(
      description,
    );
  });
});
