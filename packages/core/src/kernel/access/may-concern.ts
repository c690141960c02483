import type { Directory } from "../directory/directory.ts";
import { standingIn } from "./policy.ts";
import type { Viewer } from "./viewer.ts";

/** False only if all that is new in `next` are other people's tokens, and roles and labels where the viewer has no part. */
export function mayConcern(viewer: Viewer, next: Directory): boolean {
  const { actor, directory } = viewer;
  if (next.changes?.since !== directory.version) return true;
  const { tokens = [], memberships = [], labels = [], ...others } = next.changes.rows;
  if (Object.keys(others).length > 0) return true;
  const sees = (projectId: string | null | undefined): boolean =>
    !!projectId && !!standingIn(viewer, projectId);
  return (
    tokens.some(
      ({ actorId }) => actor.globalAdmin || actorId === actor.id || sees(next.actors.get(actorId)?.projectId),
    ) ||
    memberships.some(({ personId, projectId }) => personId === actor.id || sees(projectId)) ||
    labels.some(({ projectId }) => sees(projectId))
  );
}
