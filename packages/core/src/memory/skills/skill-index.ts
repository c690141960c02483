import { type ListedSkill, MAX_DESCRIPTION } from "./agent-skills.ts";

/** About 4,000 tokens. */
const MAX_CHARACTERS = 16_000;
const DESCRIPTION_LENGTHS = [MAX_DESCRIPTION, 600, 400, 250, 150, 80];
const HOW =
  'read_memory on "skills", or on a folder in it, lists them with what each is for, and search finds one by its words.';

/** Every skill, in the fullest form that fits: with its description, by its name alone, or counted in its folder. */
export function skillIndex(skills: ListedSkill[]): string {
  for (const length of DESCRIPTION_LENGTHS) {
    const index = fitting(skills, (skill) => `- ${skillLine(skill, length)}`);
    if (index !== null) return index;
  }
  const folders = new Map<string, string[]>();
  for (const { path } of skills) {
    const [, folder = "", name = ""] = /^(.*)\/([^/]+)\/SKILL\.md$/.exec(path) ?? [];
    if (!folders.has(folder)) folders.set(folder, []);
    folders.get(folder)?.push(name);
  }
  const index =
    fitting([...folders], ([folder, names]) => `- ${folder}/: ${names.join(", ")}`) ??
    fitting([...folders], ([folder, names]) => `- ${folder}/: ${names.length} skills`);
  return [`You have ${skills.length}. ${HOW}`, index].filter(Boolean).join("\n");
}

export function skillLine({ path, description }: ListedSkill, length: number): string {
  const shown =
    description.length > length
      ? `${description
          .slice(0, length - 1)
          .toWellFormed()
          .trimEnd()}…`
      : description;
  return shown ? `${path}: ${shown}` : path;
}

function fitting<T>(items: T[], line: (item: T) => string): string | null {
  let text = "";
  for (const item of items) {
    text += `${line(item)}\n`;
    if (text.length > MAX_CHARACTERS) return null;
  }
  return text.trimEnd();
}
