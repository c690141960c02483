import { LRUCache } from "lru-cache";
import type { Actor, Core, Project } from "../../kernel/index.ts";
import { projectFolder, promptPath } from "../files/layout.ts";
import { fileAt, type MemoryFile, readSkills, readTexts, skillFiles } from "../files/read-files.ts";
import type { MemoryState } from "../files/snapshots.ts";
import { pointerPath, sharesOf } from "../sharing/shares.ts";
import { parseInstructions } from "./instructions.ts";
import { parseSkill, type SkillFile } from "./skill-file.ts";

/** The Agent Skills format allows no more, and a longer description is cut to this wherever skills are listed. */
export const MAX_DESCRIPTION = 1024;
/** A file has at most 1 MB. */
const READ_AT_ONCE = 60;

export interface ListedSkill extends SkillFile {
  /** Of its SKILL.md, within the project's folder. */
  path: string;
}

/** By the id of a project's tree of skills, so an entry cannot go stale. */
const listed = new LRUCache<string, ListedSkill[]>({
  maxSize: 20_000,
  sizeCalculation: (skills) => skills.length + 1,
});
/** By blob, so that one edit does not have a thousand skills read again. */
const parsed = new LRUCache<string, SkillFile>({ max: 10_000 });

/** All of a project's skills, however deep in folders, and then those that other projects share with it. */
export async function skillsOf(core: Core, memory: MemoryState, project: Project): Promise<ListedSkill[]> {
  const folder = projectFolder(project);
  const shares = sharesOf(memory.tree, folder, "SKILL");
  const [own, shared] = await Promise.all([
    ownSkills(core, memory, project),
    readSkills(
      core,
      shares.map(({ source }) => fileAt(memory, source) as MemoryFile),
    ),
  ]);
  return [
    ...own,
    ...shared.map(({ file, ...skill }) => ({
      ...skill,
      name: `shared/${file.path.split("/")[1]}/${skill.name}`,
      path: pointerPath(folder, file.path).slice(folder.length + 1),
    })),
  ];
}

async function ownSkills(core: Core, memory: MemoryState, project: Project): Promise<ListedSkill[]> {
  const folder = projectFolder(project);
  const key = memory.tree.folder(`${folder}/skills`).oid;
  const known = listed.get(key);
  if (known) return known;
  const skills: ListedSkill[] = [];
  for (const files = skillFiles(memory, project); files.length > 0; ) {
    const some = files.splice(0, READ_AT_ONCE).map((file) => ({ file, skill: parsed.get(file.oid) }));
    const texts = await readTexts(
      core,
      some.map(({ file, skill }) => (skill ? null : file)),
    );
    for (const [index, { file, skill: cached }] of some.entries()) {
      const skill = cached ?? shortened(parseSkill(file.path, texts[index] as string));
      parsed.set(file.oid, skill);
      const name = file.path.split("/").slice(3, -1).join("/");
      skills.push({ ...skill, name, path: file.path.slice(folder.length + 1) });
    }
  }
  listed.set(key, skills);
  return skills;
}

/** The choice in an agent's prompt.md. Null where it has all of its project's skills. */
export async function skillChoiceOf(
  core: Core,
  memory: MemoryState,
  project: Project,
  agent: Pick<Actor, "handle">,
): Promise<string[] | null> {
  const [content = ""] = await readTexts(core, [fileAt(memory, promptPath(project, agent))]);
  return parseInstructions(content).skills;
}

/** A skill that is only for when a person asks must be chosen by its own name. */
export function chosenSkills(skills: ListedSkill[], choice: string[] | null): ListedSkill[] {
  if (!choice) return skills.filter(({ onRequest }) => !onRequest);
  const chosen = new Set(choice.map(plainChoice));
  const whole = new Set(skills.map(({ name }) => name.toLowerCase()));
  // `pdf` stands for `office/pdf` only where no skill is called just that.
  const isNamed = (skill: ListedSkill): boolean =>
    chosen.has(skill.name.toLowerCase()) ||
    namesOf(skill).some((name) => chosen.has(name) && !whole.has(name));
  return skills.filter(
    (skill) => isNamed(skill) || (!skill.onRequest && groupsOf(skill).some((group) => chosen.has(group))),
  );
}

/** Those of a choice that stand for no skill. */
export function unknownSkills(skills: ListedSkill[], choice: string[]): string[] {
  const known = new Set(skills.flatMap((skill) => [...namesOf(skill), ...groupsOf(skill)]));
  return choice.filter((name) => !known.has(plainChoice(name)));
}

/** Sub-agents' files name a skill by its last folder, or by the name in its front matter. */
function namesOf({ name, alias }: ListedSkill): string[] {
  return [name, name.slice(name.lastIndexOf("/") + 1), alias]
    .filter(Boolean)
    .map((each) => each.toLowerCase());
}

function groupsOf({ name }: ListedSkill): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index).toLowerCase());
}

/** Also a path to the skill, or `plugin:skill` as Claude Code writes one of a plugin. */
function plainChoice(name: string): string {
  return name.toLowerCase().replace(/^(\.\.\/)+skills\/|^[\w-]+:|\/(skill\.md)?$/g, "");
}

function shortened(skill: SkillFile): SkillFile {
  // A copy, since a slice would keep the whole file's text alive in the cache.
  return structuredClone({ ...skill, description: skill.description.slice(0, MAX_DESCRIPTION + 1) });
}
