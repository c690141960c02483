import { type FileVersion, readText } from "@dugout/memory";
import { giveWay } from "../../kernel/index.ts";
import { type Fields, folderOf, listOf, parseSkill, splitLoosely, textOf } from "../../memory/index.ts";
import type { SourceFiles } from "../../workspaces/index.ts";
import { editorRule, isEditorRule } from "./editor-rules.ts";
import { type Item, slugOf } from "./item.ts";
import { isSkillFile, skillFolderOf, skillFolders } from "./source-files.ts";

/** Their files have a name and a description too. */
const NOT_AGENTS = /(^|\/)(commands|docs|output-styles|prompts|\.github)\//;
const PAPERCLIP_NOTES = /^(HEARTBEAT|SOUL|TOOLS)\.md$/;
const PAPERCLIP_PLANS = /^(TEAM|PROJECT|TASK)\.md$/;
const APPLIED_SETTINGS = [
  "name",
  "title",
  "description",
  "skills",
  "reportsTo",
  "slug",
  "color",
  "schema",
  "kind",
  "metadata",
];

/** What a source holds, known by the files' names and front matter. It adds what it has no place for to `skipped`. */
export async function findItems({ files, skipped }: SourceFiles, sourceName: string): Promise<Item[]> {
  const folders = skillFolders([...files.keys()]);
  const skills = new Map([...folders].map((folder) => [folder, new Map<string, FileVersion>()]));
  const items: Item[] = [];
  for (const [path, file] of files) {
    const folder = skillFolderOf(folders, path);
    if (folder !== undefined) {
      skills.get(folder)?.set(folder ? path.slice(folder.length) : `/${path}`, file);
      continue;
    }
    await giveWay();
    const item = itemOf(path, file, files, sourceName);
    if (item) items.push(item);
    else if (PAPERCLIP_PLANS.test(nameOf(path)))
      skipped.push({ path, reason: "A package's teams, projects and starter tasks are not imported." });
    else if (/(^|\/)(commands\/.*|(AGENTS|CLAUDE)\.md)$/.test(path))
      skipped.push({ path, reason: "It is no skill, sub-agent or rule." });
  }
  for (const [folder, own] of skills) {
    await giveWay();
    items.push(skillItem(folder, own, sourceName));
  }
  return withoutCopies(items);
}

/** A skill's files with its SKILL.md under that very name. */
export function skillOf(
  given: Map<string, FileVersion>,
): Pick<Item, "files" | "description"> & { alias: string } {
  const files = new Map(
    [...given].map(([path, file]) => [isSkillFile(path) && !folderOf(path) ? "/SKILL.md" : path, file]),
  );
  const { description, alias } = parseSkill(
    "",
    readText(files.get("/SKILL.md")?.bytes ?? Buffer.alloc(0)) ?? "",
  );
  return { files, description, alias };
}

function skillItem(folder: string, given: Map<string, FileVersion>, sourceName: string): Item {
  const { alias, ...skill } = skillOf(given);
  const name = slugOf(folder ? nameOf(folder) : alias || sourceName, "skill");
  return { kind: "SKILL", from: folder || ".", name, ...skill, notes: [] };
}

function itemOf(path: string, file: FileVersion, all: SourceFiles["files"], sourceName: string): Item | null {
  const { fields, body } = splitLoosely(readText(file.bytes) ?? "");
  const [name, folder] = [nameOf(path), nameOf(folderOf(path)) || sourceName];
  const document = (title: string): Item => ({
    kind: "DOCUMENT",
    from: path,
    name: title,
    description: textOf(fields.description),
    files: new Map([["", file]]),
    notes: [],
  });
  // The source may itself be `.cursor` or `.claude`.
  if (isEditorRule(`${sourceName}/${path}`, fields)) return editorRule(path, file, folder);
  if (name === "COMPANY.md") return document(slugOf(textOf(fields.slug) || folder, "company"));
  if (PAPERCLIP_NOTES.test(name) && all.has(`${path.slice(0, -name.length)}AGENTS.md`))
    return document(`agents/${slugOf(folder, "agent")}/${name.slice(0, -3)}`);
  const isPaperclips =
    name === "AGENTS.md" && (textOf(fields.name) || /(^|\/)agents\/[^/]+\/AGENTS\.md$/.test(path));
  const isSubAgent =
    textOf(fields.name) &&
    textOf(fields.description) &&
    !PAPERCLIP_PLANS.test(name) &&
    (/(^|\/)agents\//.test(path) || !NOT_AGENTS.test(path));
  if (!isPaperclips && !isSubAgent) return null;
  const slug = slugOf(isPaperclips ? textOf(fields.slug) || folder : textOf(fields.name), "", true);
  return {
    kind: "AGENT",
    from: path,
    name: slug || slugOf(name.slice(0, -3), "agent", true),
    description: textOf(fields.description) || textOf(fields.title),
    files: new Map([["/prompt.md", file]]),
    notes: agentNotes(fields),
    agent: {
      name: textOf(fields.name),
      slug: slug || path,
      reportsTo: slugOf(textOf(fields.reportsTo), "", true),
    },
    ...(!body && { fault: "It has no instructions." }),
  };
}

function agentNotes(fields: Fields): string[] {
  const unapplied = Object.keys(fields).filter(
    (name) => /^[a-z]/.test(name) && !APPLIED_SETTINGS.includes(name) && !/^(user|assistant)$/.test(name),
  );
  return [
    unapplied.length > 0 &&
      `Its ${unapplied.join(", ")} will not apply. Set its model and grants on its page.`,
    fields.skills != null && `It has only these skills: ${listOf(fields.skills).join(", ") || "none"}.`,
  ].filter((note) => note !== false);
}

/** Repositories keep a copy for each coding agent. The one in the plainest place stands for them all. */
function withoutCopies(items: Item[]): Item[] {
  const rank = ({ from }: Item): number => (/(^|\/)\.\w/.test(from) ? 1000 : 0) + from.split("/").length;
  const distinct = new Map<string, Item>();
  for (const item of items.toSorted((a, b) => rank(a) - rank(b) || (a.from < b.from ? -1 : 1))) {
    const key = JSON.stringify([
      item.kind,
      item.name,
      [...item.files].map(([path, { oid }]) => path + oid).sort(),
    ]);
    if (!distinct.has(key)) distinct.set(key, item);
  }
  return [...distinct.values()];
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
