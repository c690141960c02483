import { cutFrontMatter, fieldLinesOf, listOf, splitLoosely } from "../files/front-matter.ts";

/** One of these tells settings from a prompt that merely opens with a ruled line. */
const SETTINGS = [
  "name",
  "description",
  "tools",
  "model",
  "skills",
  "title",
  "reportsTo",
  "globs",
  "alwaysApply",
];

export interface Instructions {
  /** What the model is told. */
  text: string;
  /** The skills and folders of skills that it has. Null for all. */
  skills: string[] | null;
}

/** A prompt.md or the Custom Prompt. It may be a sub-agent's file, whose front matter holds settings and no instructions. */
export function parseInstructions(content: string): Instructions {
  const cut = settingsIn(content);
  if (!cut) return { text: content.trim(), skills: null };
  const { skills } = splitLoosely(content).fields;
  return { text: cut.rest.trim(), skills: skills == null ? null : listOf(skills) };
}

/** The same file with another choice of skills. Its other lines stay as they are. */
export function withSkills(content: string, skills: string[] | null): string {
  const { head, rest } = settingsIn(content) ?? { head: "", rest: `\n\n${content}` };
  const others = fieldLinesOf(head).flatMap(({ name, lines }) => (name === "skills" ? [] : lines));
  const items = skills?.map(
    (name) => `\n  - ${/^[a-z][\w/-]*$/.test(name) && name !== "null" ? name : JSON.stringify(name)}`,
  );
  const fields = others.join("") + (items ? `skills:${items.join("") || " []"}\n` : "");
  const changed = `---\n${fields}---${rest}`;
  return settingsIn(changed) ? changed : rest.replace(/^\n{1,2}/, "");
}

function settingsIn(content: string): ReturnType<typeof cutFrontMatter> {
  const cut = cutFrontMatter(content);
  return cut && fieldLinesOf(cut.head).some(({ name }) => SETTINGS.includes(name)) ? cut : null;
}
