import { notFound, refuse } from "../errors.ts";
import type { Project, Role } from "../store/rows.ts";
import type { Viewer } from "./viewer.ts";

/** What a viewer is to a project. */
export type Standing = Role | "TEAM" | "CEO" | "COACH";

const permissions = {
  read: { words: "read it", who: ["VIEWER", "MEMBER", "ADMIN", "TEAM", "CEO", "COACH"] },
  comment: { words: "comment", who: ["MEMBER", "ADMIN", "TEAM", "CEO", "COACH"] },
  editTasks: { words: "create or change tasks", who: ["MEMBER", "ADMIN", "TEAM", "CEO"] },
  steer: { words: "reopen tasks, or start and stop runs", who: ["MEMBER", "ADMIN"] },
  cancelOutright: { words: "cancel any task outright", who: ["ADMIN", "CEO"] },
  writeDocuments: { words: "write documents and skills", who: ["MEMBER", "ADMIN", "TEAM", "CEO"] },
  changeRules: { words: "change learned rules", who: ["ADMIN"] },
  changeInstructions: { words: "change instructions or the Custom Prompt", who: ["ADMIN"] },
  administer: { words: "change the roster, roles or budgets, approve or revert", who: ["ADMIN"] },
} satisfies Record<string, { words: string; who: Standing[] }>;

export type Action = keyof typeof permissions;

/** Undefined where the project does not exist for them. */
export function standingIn(viewer: Viewer, projectId: string): Standing | undefined {
  const { actor, run, directory } = viewer;
  if (actor.kind === "PERSON") return directory.roleOf(actor, projectId);
  const global =
    actor.id === directory.ceo.id ? "CEO" : actor.id === directory.coach.id ? "COACH" : undefined;
  if (!global) return actor.projectId === projectId ? "TEAM" : undefined;
  return !run || run.projectId === projectId || run.projectId === directory.hq.id ? global : undefined;
}

export function may(viewer: Viewer, action: Action, projectId: string): boolean {
  const standing = standingIn(viewer, projectId);
  if (!standing || !(permissions[action].who as Standing[]).includes(standing)) return false;
  return action === "read" || viewer.actor.kind === "PERSON" || viewer.run !== null;
}

export function permit(viewer: Viewer, action: Action, project: Project): void {
  if (may(viewer, action, project.id)) return;
  if (!standingIn(viewer, project.id)) notFound("project", project.key);
  if (viewer.actor.kind === "AGENT" && !viewer.run) {
    refuse("FORBIDDEN", "An agent writes only with a run token. Get one from claimRun or startRun.");
  }
  const advice = viewer.run ? "Ask for it in a comment." : "Ask an admin of the project.";
  refuse("FORBIDDEN", `In ${project.key} you may not ${permissions[action].words}. ${advice}`);
}

export function permitGlobalAdmin(viewer: Viewer): void {
  if (!viewer.actor.globalAdmin) refuse("FORBIDDEN", "Only a global admin may do this. Ask one.");
}

export function visibleProjects(viewer: Viewer): Project[] {
  return viewer.directory.rows.projects.filter((project) => standingIn(viewer, project.id));
}

export function findProject(viewer: Viewer, key: string): Project {
  const project = viewer.directory.projectByKey(key);
  return project && standingIn(viewer, project.id) ? project : notFound("project", key.trim());
}

/** Equal for two viewers who are shown the same of any task, entry, run or commit. */
export function rightsKey(viewer: Viewer): string {
  const { actor, run, directory } = viewer;
  if (actor.kind === "AGENT") return `${directory.version} ${actor.id} ${run?.id}`;
  if (actor.globalAdmin) return `${directory.version} global`;
  return `${directory.version} ${directory.rows.projects.map(({ id }) => directory.roleOf(actor, id))}`;
}
