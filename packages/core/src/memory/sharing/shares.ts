import type { Tree } from "@dugout/memory";
import type { Actor, Core, MemoryFileKind, Project } from "../../kernel/index.ts";
import { agentFolder, folderOf, kindOf, projectFolder } from "../files/layout.ts";
import { fileAt, type LearnedRule, type MemoryFile, readRuleFiles } from "../files/read-files.ts";
import type { MemoryState } from "../files/snapshots.ts";

// A shared file stays where it is. Each project that gets it holds a small file whose own path names it, such as
// projects/api/shared/web/docs/style.md. So who gets what is read off the tree alone, at any commit.

const POINTER = /^(?<owner>projects\/[^/]+(?:\/agents\/(?<handle>[^/]+))?)\/shared\/(?<source>.+)$/;

export const SHAREABLE: (MemoryFileKind | undefined)[] = ["RULE", "DOCUMENT", "SKILL"];

export interface Share {
  /** The path of the pointer. */
  id: string;
  /** The folder of the project or the agent that gets it. */
  owner: string;
  /** Absent where the whole project gets it. */
  handle: string | undefined;
  /** The path of the one file. */
  source: string;
}

export interface SharedRule extends LearnedRule {
  share: Share;
}

/** What a path below a folder `shared` stands for, whether or not it exists. */
export function shareAt(path: string): Share | null {
  const { owner, handle, source } = POINTER.exec(path)?.groups ?? {};
  return owner ? { id: path, owner, handle, source: `projects/${source}` } : null;
}

export function pointerPath(owner: string, source: string): string {
  return `${owner}/shared/${source.slice("projects/".length)}`;
}

export function pointerText(source: string): string {
  return `${source}\n`;
}

/** What is shared with one project or one agent, by its folder. */
export function sharesOf(tree: Tree, owner: string, kind?: MemoryFileKind): Share[] {
  return [...tree.files(`${owner}/shared`)]
    .flatMap(([path]) => shareAt(path) ?? [])
    .filter(({ source }) => tree.file(source) && (!kind || kindOf(source) === kind));
}

/** With the project and with each of its agents. */
export function sharesIn(tree: Tree, project: Pick<Project, "key">): Share[] {
  return ownersIn(tree, projectFolder(project)).flatMap((owner) => sharesOf(tree, owner));
}

/** The pointers to any of these files, in every project. The files need not exist. */
export function pointersTo(tree: Tree, sources: string[]): Share[] {
  return tree
    .folder("projects")
    .entries.flatMap(({ name }) => ownersIn(tree, `projects/${name}`))
    .filter((owner) => tree.folder(`${owner}/shared`).entries.length > 0)
    .flatMap((owner) => sources.map((source) => pointerPath(owner, source)))
    .flatMap((path) => (tree.file(path) && shareAt(path)) ?? []);
}

/** All that a share lets its project read: the file, and a skill's further files. */
export function sharedPaths(tree: Tree, { source }: Share): string[] {
  return kindOf(source) === "SKILL" ? [...tree.files(folderOf(source))].map(([path]) => path) : [source];
}

export function sharedFiles(memory: MemoryState, share: Share): MemoryFile[] {
  return sharedPaths(memory.tree, share).flatMap((path) => fileAt(memory, path) ?? []);
}

/** The rules that other projects share with this agent, or with no agent with the whole roster. */
export async function readSharedRules(
  core: Core,
  memory: MemoryState,
  project: Project,
  agent?: Pick<Actor, "handle"> | null,
): Promise<SharedRule[]> {
  const shares = sharesOf(memory.tree, agent ? agentFolder(project, agent) : projectFolder(project), "RULE");
  const rules = await readRuleFiles(
    core,
    shares.map(({ source }) => fileAt(memory, source) as MemoryFile),
  );
  return rules.map((rule, index) => ({ ...rule, share: shares[index] as Share }));
}

/** A project's skills as one folder. A shared one lies under its own name, or where that is taken under its project's key too. */
export function skillsFolderOf(memory: MemoryState, project: Project): Tree {
  const folder = projectFolder(project);
  let skills = memory.tree.folder(`${folder}/skills`);
  for (const { source } of sharesOf(memory.tree, folder, "SKILL")) {
    const [, key, , ...inner] = folderOf(source).split("/");
    const name = inner.join("/");
    const place = skills.folder(name).fileCount > 0 ? `${key}/${name}` : name;
    const files = [...memory.tree.folder(folderOf(source)).files()];
    skills = skills.with(files.map(([path, file]) => [`${place}/${path}`, file]));
  }
  return skills;
}

function ownersIn(tree: Tree, folder: string): string[] {
  return [folder, ...tree.folder(`${folder}/agents`).entries.map(({ name }) => `${folder}/agents/${name}`)];
}
