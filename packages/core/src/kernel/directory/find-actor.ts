import { standingIn, visibleProjects } from "../access/policy.ts";
import type { Viewer } from "../access/viewer.ts";
import { notFound, refuse } from "../errors.ts";
import type { Actor } from "../store/rows.ts";
import { plainHandle } from "../text.ts";

/** A person by id or handle. */
export function findPerson({ directory }: Viewer, reference: string): Actor {
  const actor = directory.actors.get(reference) ?? directory.person(reference);
  return actor?.kind === "PERSON" ? actor : notFound("person", reference);
}

/** A person by id or handle, or else an agent as `agentNamed` finds one. */
export function findActor(viewer: Viewer, reference: string): Actor {
  const actor =
    viewer.directory.actors.get(reference) ??
    viewer.directory.person(reference) ??
    agentNamed(viewer, reference);
  return actor && (!actor.projectId || standingIn(viewer, actor.projectId))
    ? actor
    : notFound("person or agent", reference);
}

/** As `WEB/engineer`, or by its handle alone where only one of the viewer's projects has such an agent. */
export function agentNamed(viewer: Viewer, reference: string): Actor | undefined {
  const { directory } = viewer;
  const [, key, handle = reference] = /^([^/]+)\/(.+)$/.exec(reference) ?? [];
  const lastRetired = (projectId: string): Actor | undefined =>
    directory.rows.actors.findLast(
      (actor) => actor.projectId === projectId && actor.handle === plainHandle(handle),
    );
  const found = visibleProjects(viewer)
    .filter((project) => !key || project === directory.projectByKey(key))
    .flatMap((project) => directory.rosterAgent(project, handle) ?? lastRetired(project.id) ?? []);
  const [agent, other] = found;
  if (agent && other) {
    const example = `${directory.project(agent.projectId as string).key}/${agent.handle}`;
    refuse("BAD_INPUT", `Several projects have an @${agent.handle}. Name the project too, as in ${example}.`);
  }
  return agent;
}
