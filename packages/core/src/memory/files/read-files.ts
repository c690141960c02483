import { type FileRef, readText, spelledAsIn, Tree } from "@dugout/memory";
import { LRUCache } from "lru-cache";
import { type Actor, type Caller, type Core, type Project, standingIn } from "../../kernel/index.ts";
import { parseRule, type RuleFile } from "../rules/rule-file.ts";
import { parseSkill, type SkillFile } from "../skills/skill-file.ts";
import type { CommitPoint } from "../sql.ts";
import { readContents } from "./blobs.ts";
import {
  isShownTo,
  projectAt,
  projectFolder,
  requireSoundPath,
  rulesFolder,
  tidyPath,
  visibleProjectAt,
} from "./layout.ts";
import { findMemory, headOf, type MemoryState, partOfMemoryAt, resolveOid } from "./snapshots.ts";

/** A file as it was at one commit. Its bytes are read apart, when they are wanted. */
export interface MemoryFile extends FileRef {
  path: string;
  at: CommitPoint;
}

export interface FolderEntry {
  path: string;
  name: string;
  /** Null for a folder. */
  file: MemoryFile | null;
  fileCount: number;
}

export interface LearnedRule extends RuleFile {
  /** Its path. */
  id: string;
  file: MemoryFile;
}

export interface Skill extends SkillFile {
  /** Its SKILL.md. */
  file: MemoryFile;
}

/** By path and blob, so an entry cannot go stale. */
const parsedFiles = new LRUCache<string, RuleFile | SkillFile>({ max: 2000 });

export function fileAt(memory: MemoryState, path: string): MemoryFile | null {
  const file = memory.tree.file(path);
  return file ? { ...file, path, at: memory } : null;
}

/** Every file below a folder, however deep. */
export function filesUnder(memory: MemoryState, folder: string): MemoryFile[] {
  return [...memory.tree.files(folder)].map(([path, file]) => ({ ...file, path, at: memory }));
}

/** Without a byte order mark or CRLF. Empty for a file that is binary or not there. */
export async function readTexts(core: Core, files: (MemoryFile | null)[]): Promise<string[]> {
  const contents = await readContents(core, files);
  return files.map((file) => (file && readText(contents(file).bytes)) ?? "");
}

/** An agent's learned rules, or with no agent the whole roster's. In the order of their names. */
export async function readRules(
  core: Core,
  memory: MemoryState,
  project: Project,
  agent?: Pick<Actor, "handle"> | null,
): Promise<LearnedRule[]> {
  return readRuleFiles(core, filesUnder(memory, rulesFolder(project, agent)));
}

export async function readRuleFiles(core: Core, files: MemoryFile[]): Promise<LearnedRule[]> {
  const rules = await readParsed(core, files, parseRule);
  return rules.map((rule) => ({ ...rule, id: rule.file.path }));
}

/** Each SKILL.md, however deep in folders. */
export function skillFiles(memory: MemoryState, project: Project): MemoryFile[] {
  return filesUnder(memory, `${projectFolder(project)}/skills`).filter(({ path }) =>
    path.endsWith("/SKILL.md"),
  );
}

export function readSkills(core: Core, files: MemoryFile[]): Promise<Skill[]> {
  return readParsed(core, files, parseSkill);
}

/** Null where there is no such file at that commit. */
export async function findFile(
  caller: Caller,
  typed: string,
  at?: string | null,
): Promise<MemoryFile | null> {
  const path = tidyPath(typed);
  requireSoundPath(path);
  if (/^projects\/[^/]+\//.test(path)) visibleProjectAt(caller.viewer, path);
  if (at == null) {
    const head = await headOf(caller.core);
    return fileAt(head, spelledAsIn(head.tree, path));
  }
  const spellings = [...new Set([path, path.normalize("NFC"), path.normalize("NFD")])];
  const part = await partOfMemoryAt(caller.core, await resolveOid(caller, at), spellings);
  return fileAt(part, spelledAsIn(part.tree, path));
}

/** What lies directly in a folder, folders first, or with `deep` every file below it. */
export async function listFolder(
  caller: Caller,
  typed: string,
  at?: string | null,
  deep = false,
): Promise<FolderEntry[]> {
  const { viewer } = caller;
  const memory = await findMemory(caller, at);
  const folder = spelledAsIn(memory.tree, tidyPath(typed) || "projects");
  if (folder !== "projects") visibleProjectAt(viewer, folder);
  const nodes = deep
    ? [...memory.tree.files(folder)]
    : memory.tree.folder(folder).entries.map(({ name, node }) => [`${folder}/${name}`, node] as const);
  const entries = nodes.map(([path, node]): FolderEntry => {
    const name = path.slice(path.lastIndexOf("/") + 1);
    if (node instanceof Tree) return { path, name, file: null, fileCount: node.fileCount };
    return { path, name, file: { ...node, path, at: memory }, fileCount: 1 };
  });
  return entries
    .filter(({ path }) => {
      const project = projectAt(viewer.directory, path);
      return project && standingIn(viewer, project.id) && isShownTo(viewer, path);
    })
    .sort((a, b) => Number(a.file !== null) - Number(b.file !== null));
}

async function readParsed<T extends RuleFile | SkillFile>(
  core: Core,
  files: MemoryFile[],
  parse: (path: string, content: string) => T,
): Promise<(T & { file: MemoryFile })[]> {
  const known = files.map(({ path, oid }) => parsedFiles.get(oid + path) as T | undefined);
  const texts = await readTexts(
    core,
    files.map((file, index) => (known[index] ? null : file)),
  );
  return files.map((file, index) => {
    const parsed = known[index] ?? parse(file.path, texts[index] as string);
    parsedFiles.set(file.oid + file.path, parsed);
    return { ...parsed, file };
  });
}
