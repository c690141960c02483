import { standingIn } from "../access/policy.ts";
import type { Viewer } from "../access/viewer.ts";
import { notFound } from "../errors.ts";
import type { Actor } from "../store/rows.ts";

/** A person by id or handle. */
export function findPerson({ directory }: Viewer, reference: string): Actor {
  const actor = directory.actors.get(reference) ?? directory.person(reference);
  return actor?.kind === "PERSON" ? actor : notFound("person", reference);
}

/** A person, or by id an agent of a project that the viewer can see. */
export function findActor(viewer: Viewer, reference: string): Actor {
  const actor = viewer.directory.actors.get(reference) ?? viewer.directory.person(reference);
  return actor && (!actor.projectId || standingIn(viewer, actor.projectId))
    ? actor
    : notFound("person or agent", reference);
}
