import { notFound, refuse } from "../errors.ts";
import type { Project, Role, Runner, Token } from "../store/rows.ts";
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
  if (actor.kind === "PERSON") return roleIn(viewer, projectId);
  const global =
    actor.id === directory.ceo.id ? "CEO" : actor.id === directory.coach.id ? "COACH" : undefined;
  if (!global) return actor.projectId === projectId ? "TEAM" : undefined;
  return !run || run.projectId === projectId || run.projectId === directory.hq.id ? global : undefined;
}

/** A person's role, as far as their token reaches. */
export function roleIn({ actor, token, runner, directory }: Viewer, projectId: string): Role | undefined {
  if (runner) return undefined;
  if (!token || !isLimited(token)) return directory.roleOf(actor, projectId);
  if (token.projectId && token.projectId !== projectId) return undefined;
  const role = directory.roleOf(directory.actor(actor.id), projectId);
  return role && token.readOnly ? "VIEWER" : role;
}

export function isLimited(token: Token): boolean {
  return token.readOnly || token.projectId !== null;
}

/** For everything but taking runs, which is all that a runner's token is for. */
export function permitBoard({ runner }: Viewer): void {
  if (runner) refuseRunner();
}

export function refuseRunner(): never {
  refuse("FORBIDDEN", "A runner's token only takes its agents' runs. Use a run's token, or a person's.");
}

export function permitRunner({ runner }: Viewer): Runner {
  return runner ?? refuse("FORBIDDEN", "This takes a runner's token. Get one with `dugout runner`.");
}

/** For what changes something but needs no role, such as marking an inbox item read. */
export function permitWriting({ token }: Viewer): void {
  if (token?.readOnly) refuse("FORBIDDEN", "This token is read-only. Make another that may write.");
}

/** For a person's own account: their name, tokens and sessions. */
export function permitAccount({ actor, token, runner }: Viewer): void {
  if (actor.kind === "PERSON" && !runner && !(token && isLimited(token))) return;
  refuse(
    "FORBIDDEN",
    "This token does not reach a person's account. Sign in, or use a token without limits.",
  );
}

export function may(viewer: Viewer, action: Action, projectId: string): boolean {
  const standing = standingIn(viewer, projectId);
  if (!standing || !(permissions[action].who as Standing[]).includes(standing)) return false;
  if (isShutByArchive(viewer, action, projectId)) return false;
  return action === "read" || viewer.actor.kind === "PERSON" || viewer.run !== null;
}

export function permit(viewer: Viewer, action: Action, project: Project): void {
  if (may(viewer, action, project.id)) return;
  if (!standingIn(viewer, project.id)) notFound("project", project.key);
  permitWriting(viewer);
  if (isShutByArchive(viewer, action, project.id)) requireActive(project);
  if (viewer.actor.kind === "AGENT" && !viewer.run) {
    refuse("FORBIDDEN", "An agent writes only with a run token. Get one from claimRun or startRun.");
  }
  const advice = viewer.run ? "Ask for it in a comment." : "Ask an admin of the project.";
  refuse("FORBIDDEN", `In ${project.key} you may not ${permissions[action].words}. ${advice}`);
}

/** Its admins keep its roles and settings, so that they can end somebody's access, or bring it back. */
function isShutByArchive({ directory }: Viewer, action: Action, projectId: string): boolean {
  return action !== "read" && action !== "administer" && Boolean(directory.projects.get(projectId)?.archived);
}

export function requireActive(project: Project): void {
  if (project.archived)
    refuse("FORBIDDEN", `${project.key} is archived, so nothing in it changes. An admin can bring it back.`);
}

export function permitGlobalAdmin(viewer: Viewer): void {
  if (viewer.actor.globalAdmin) return;
  const advice = viewer.directory.actor(viewer.actor.id).globalAdmin
    ? "Use a token without limits."
    : "Ask one.";
  refuse("FORBIDDEN", `Only a global admin may do this. ${advice}`);
}

export function visibleProjects(viewer: Viewer): Project[] {
  return viewer.directory.rows.projects.filter((project) => standingIn(viewer, project.id));
}

/** Without the archived ones, for whatever shows what is going on. */
export function activeProjects(viewer: Viewer): Project[] {
  return visibleProjects(viewer).filter((project) => !project.archived);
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
  return `${directory.version} ${directory.rows.projects.map(({ id }) => roleIn(viewer, id))}`;
}
