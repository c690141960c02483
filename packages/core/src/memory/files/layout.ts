import { pathFault } from "@dugout/memory";
import {
  type Actor,
  type Directory,
  type MemoryFileKind,
  notFound,
  type Project,
  refuse,
  standingIn,
  type Viewer,
} from "../../kernel/index.ts";

/** What a path is to the product. */
export interface Place {
  kind: MemoryFileKind;
  /** The agent whose instructions or rule it is. Absent for a rule of the whole roster. */
  handle?: string | undefined;
}

const layout: [MemoryFileKind, RegExp][] = [
  ["CUSTOM_PROMPT", /^custom-prompt\.md$/],
  ["INSTRUCTIONS", /^agents\/(?<handle>[^/]+)\/prompt\.md$/],
  ["RULE", /^(agents\/(?<handle>[^/]+)\/)?rules\/[^/]+\.[mM][dD][cC]?$/],
  ["DOCUMENT", /^docs\/.+\.[mM][dD]$/],
  ["SKILL", /^skills\/.+\/SKILL\.md$/],
  ["SKILL_FILE", /^skills\/[^/]+\/.+$/],
  ["CASE", /^cases\/[^/]+\.[mM][dD]$/],
  ["SHARE", /^(agents\/(?<handle>[^/]+)\/)?shared\/[a-z0-9]+\/.+\.[mM][dD][cC]?$/],
  ["SOURCE", /^sources\/[^/]+\.json$/],
];

const LAYOUT_WORDS =
  "Under projects/<key>/ go custom-prompt.md, rules/<name>.md, agents/<handle>/prompt.md, " +
  "agents/<handle>/rules/<name>.md, docs/**.md, cases/<name>.md and skills/<name>/SKILL.md with its files.";

export function projectFolder(project: Pick<Project, "key">): string {
  return `projects/${project.key.toLowerCase()}`;
}

export function customPromptPath(project: Pick<Project, "key">): string {
  return `${projectFolder(project)}/custom-prompt.md`;
}

export function agentFolder(project: Project, agent: Pick<Actor, "handle">): string {
  return `${projectFolder(project)}/agents/${agent.handle}`;
}

export function promptPath(project: Project, agent: Pick<Actor, "handle">): string {
  return `${agentFolder(project, agent)}/prompt.md`;
}

/** The whole roster's where no agent is given. */
export function rulesFolder(project: Project, agent?: Pick<Actor, "handle"> | null): string {
  return `${agent ? agentFolder(project, agent) : projectFolder(project)}/rules`;
}

export function casesFolder(project: Pick<Project, "key">): string {
  return `${projectFolder(project)}/cases`;
}

export function isInCases(path: string): boolean {
  return /^projects\/[^/]+\/cases(\/|$)/i.test(path);
}

/** A case holds the answer to a test of its agent, so for agents there are none. */
export function isShownTo(viewer: Viewer, path: string): boolean {
  return viewer.actor.kind === "PERSON" || !isInCases(path);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** Those below the project's own. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder.split("/").length > 2 ? [folder, ...foldersAbove(folder)] : [];
}

/** The agent's folder that `path` is, or lies in. */
export function agentFolderOf(path: string): string | undefined {
  return /^projects\/[^/]+\/agents\/[^/]+/.exec(path)?.[0];
}

/** A path as a caller typed it. Spaces and slashes around it, and the case of key and handle, make no difference. */
export function tidyPath(typed: string): string {
  return typed
    .trim()
    .replace(/^\.?\//, "")
    .replace(/\/$/, "")
    .replace(/^projects\/[^/]+(\/agents\/[^/]+)?/i, (start) => start.toLowerCase());
}

/** Refuses a path that no file of the memory can have. */
export function placeOf(path: string): Place {
  const inner = /^projects\/[^/]+\/(.+)$/.exec(path)?.[1] ?? "";
  requireSoundPath(path);
  for (const [kind, pattern] of layout) {
    const match = pattern.exec(inner);
    if (match) return { kind, handle: match.groups?.handle };
  }
  refuseFile(path, `is outside the memory's layout. ${LAYOUT_WORDS}`);
}

/** Undefined for a path that no file of the memory can have. */
export function kindOf(path: string): MemoryFileKind | undefined {
  const inner = /^projects\/[^/]+\/(.+)$/.exec(path)?.[1] ?? "";
  return pathFault(path) ? undefined : layout.find(([, pattern]) => pattern.test(inner))?.[0];
}

export function requireSoundPath(path: string): void {
  const fault = pathFault(path);
  if (fault) refuseFile(path, `${fault}. Rename it.`);
}

export function projectAt(directory: Directory, path: string): Project | undefined {
  const key = /^projects\/([a-z0-9]+)(\/|$)/.exec(path)?.[1];
  return key ? directory.projectByKey(key) : undefined;
}

/** The project of a path, which must exist for the viewer. */
export function visibleProjectAt(viewer: Viewer, path: string): Project {
  const project = projectAt(viewer.directory, path);
  if (!project || !standingIn(viewer, project.id)) notFound("project", path.split("/")[1] ?? path);
  return isShownTo(viewer, path) ? project : refuseFile(path, "is for people only.", "NOT_FOUND");
}

/** The one project that a change is in. Null for the viewer where the server itself acts. */
export function projectOfFiles(directory: Directory, viewer: Viewer | null, paths: string[]): Project {
  const projects = paths.map((path) => {
    placeOf(path);
    const project = projectAt(directory, path);
    if (project && (!viewer || standingIn(viewer, project.id))) return project;
    return refuseFile(
      path,
      "is in the folder of no project that you have access to. Check the key.",
      "NOT_FOUND",
    );
  });
  const other = projects.findIndex((project) => project !== projects[0]);
  if (other >= 0) {
    refuseFile(
      paths[other] as string,
      `is not in ${projects[0]?.key}. A commit stays within one project: make two.`,
    );
  }
  return projects[0] as Project;
}

export function refuseFile(
  path: string,
  cause: string,
  code: "BAD_INPUT" | "TOO_LARGE" | "NOT_FOUND" = "BAD_INPUT",
  details: Record<string, unknown> = {},
): never {
  const shown = path.length > 200 ? `${path.slice(0, 200).toWellFormed()}…` : path;
  refuse(code, `${JSON.stringify(shown)} ${cause}`, { path: shown, ...details });
}
