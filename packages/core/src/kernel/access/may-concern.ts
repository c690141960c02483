import type { Directory } from "../directory/directory.ts";
import type { Actor } from "../store/rows.ts";
import { standingIn, visibleProjects } from "./policy.ts";
import type { Viewer } from "./viewer.ts";

/** False only if all that is new in `next` are other people's tokens, and the projects and people that the viewer has no part in. */
export function mayConcern(viewer: Viewer, next: Directory): boolean {
  const { actor, directory } = viewer;
  if (next.changes?.since !== directory.version || actor.globalAdmin) return true;
  const {
    projects = [],
    actors = [],
    tokens = [],
    memberships = [],
    labels = [],
    ...others
  } = next.changes.rows;
  const sees = (projectId: string): boolean => standingIn(viewer, projectId) !== undefined;
  // HQ's agents work in every project.
  const isOwnOrAgent = ({ id, projectId }: Actor): boolean =>
    id === actor.id || (projectId !== null && (projectId === next.hq.id || sees(projectId)));
  const isColleague = (other: Actor): boolean =>
    other.globalAdmin || visibleProjects(viewer).some(({ id }) => directory.roleOf(other, id));
  return (
    Object.keys(others).length > 0 ||
    projects.some(({ id }) => sees(id)) ||
    labels.some(({ projectId }) => sees(projectId)) ||
    memberships.some(({ personId, projectId }) => personId === actor.id || sees(projectId)) ||
    tokens.some(({ actorId }) => isOwnOrAgent(next.actors.get(actorId) ?? actor)) ||
    actors.some((other) => isOwnOrAgent(other) || isColleague(other))
  );
}
