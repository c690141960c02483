import {
  type Actor,
  agentNamed,
  type Directory,
  notFound,
  type Project,
  refuse,
  standingIn,
  type Viewer,
} from "../../kernel/index.ts";

/** By id or handle, retired or not, if the viewer can see its project. */
export function findAgent(viewer: Viewer, id: string): Actor {
  const agent = viewer.directory.actors.get(id) ?? agentNamed(viewer, id);
  return agent?.projectId && standingIn(viewer, agent.projectId) ? agent : notFound("agent", id);
}

export function projectOfAgent(directory: Directory, agent: Actor): Project {
  return directory.project(agent.projectId as string);
}

/** The Captain, the CEO and the Coach: they keep their handles, have no manager and cannot be retired. */
export function isBuiltIn(directory: Directory, agent: Actor): boolean {
  return agent.projectId === directory.hq.id || agent.handle === "captain";
}

/** Null stands for the Captain, who is the default. `agent` is absent while it is being hired. */
export function findManagerId(
  directory: Directory,
  project: Project,
  handle: string | null,
  agent?: Actor,
): string | null {
  if (!handle) return null;
  if (agent && isBuiltIn(directory, agent))
    refuse("BAD_INPUT", `@${agent.handle} has no manager. Leave \`manager\` out.`);
  const manager =
    directory.rosterAgent(project, handle) ?? notFound(`agent in ${project.key} with the handle`, handle);
  for (let above: Actor | undefined = manager; above; above = directory.managerOf(above)) {
    if (above.id === agent?.id)
      refuse("BAD_INPUT", `@${agent.handle} would end up managing itself. Choose another manager.`);
  }
  return manager === directory.captain(project) ? null : manager.id;
}
