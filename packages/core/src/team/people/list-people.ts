import {
  type Actor,
  type Directory,
  may,
  type Project,
  type Role,
  refuse,
  type Viewer,
  visibleProjects,
} from "../../kernel/index.ts";

export interface Member {
  project: Project;
  person: Actor;
  role: Role;
}

/** Oldest first. A project's admins see who there is, since they give out roles. */
export function listPeople(viewer: Viewer, includeDeactivated: boolean): Actor[] {
  if (!visibleProjects(viewer).some(({ id }) => may(viewer, "administer", id))) {
    refuse("FORBIDDEN", "Only admins may list everybody. Read a project's `members` instead.");
  }
  const all = includeDeactivated && viewer.actor.globalAdmin;
  return viewer.directory.rows.actors.filter((actor) => actor.kind === "PERSON" && (all || !actor.retiredAt));
}

/** Everybody who can see the project, global admins included. */
export function membersOf(directory: Directory, project: Project): Member[] {
  return directory.people.flatMap((person) => membership(directory, project, person));
}

/** A person's roles in the projects that the viewer can see. */
export function membershipsOf(viewer: Viewer, person: Actor): Member[] {
  return visibleProjects(viewer).flatMap((project) => membership(viewer.directory, project, person));
}

/** Whom an `@handle` reaches in the project. */
export function mentionable(directory: Directory, project: Project): Actor[] {
  const people = membersOf(directory, project).map(({ person }) => person);
  return [...new Set([...directory.roster(project), directory.ceo, directory.coach, ...people])];
}

function membership(directory: Directory, project: Project, person: Actor): Member[] {
  const role = directory.roleOf(person, project.id);
  return role ? [{ project, person, role }] : [];
}
