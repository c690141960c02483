import { fitsIn, quoted } from "../../kernel/index.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { refuseFile } from "./layout.ts";

const MAX_DESCRIPTION = 1024;
const SKILL_NAME = /^(?=.{1,64}$)[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}]+(-[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}]+)*$/u;

export interface SkillFile {
  name: string;
  /** On one line: what it does and when to use it. */
  description: string;
}

/** A SKILL.md in the Agent Skills format. Without front matter, its folder names it and its opening describes it. */
export function parseSkill(path: string, content: string): SkillFile {
  const { fields, body } = splitFrontMatter(path, content);
  const name = skillNameAt(path);
  if (fields.name !== undefined && String(fields.name).normalize() !== name.normalize()) {
    refuseFile(
      path,
      `gives the name ${quoted(String(fields.name))}, but its folder is ${quoted(name)}. Make them the same.`,
    );
  }
  const description = Object.keys(fields).length > 0 ? fields.description : opening(body);
  if (typeof description !== "string" || !description.trim()) {
    refuseFile(
      path,
      "has no description. Add `description:` to its front matter, saying what it does and when to use it.",
    );
  }
  if (!fitsIn(description, MAX_DESCRIPTION)) {
    const cause = `has a description longer than the limit of ${MAX_DESCRIPTION} characters. Shorten it.`;
    refuseFile(path, cause, "TOO_LARGE", { limit: MAX_DESCRIPTION });
  }
  return { name, description: description.replace(/\s+/g, " ").trim() };
}

/** Of any file in a skill's folder. */
export function skillNameAt(path: string): string {
  const name = path.split("/")[3] ?? "";
  if (SKILL_NAME.test(name)) return name;
  refuseFile(
    path,
    "is in a skill whose name is not up to 64 small letters and digits, with - between them. Rename it.",
  );
}

function opening(body: string): string {
  const prose = body.replace(/^#.*$/gm, "").trim() || body.replace(/^#+/, "");
  return (prose.split("\n\n", 1)[0] ?? "").slice(0, 200).toWellFormed();
}
