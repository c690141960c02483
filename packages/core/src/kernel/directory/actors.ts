import type { Draft } from "../draft/draft.ts";
import { refuse } from "../errors.ts";
import { type Actor, newId, type Project } from "../store/rows.ts";

const RESERVED_HANDLES = ["admin", "captain", "ceo", "coach"];

export function addActor(
  draft: Draft,
  fields: Pick<Actor, "kind" | "handle" | "name"> & Partial<Actor>,
): Actor {
  return draft.insert("Actor", {
    id: newId(),
    createdAt: draft.now,
    retiredAt: null,
    email: null,
    globalAdmin: false,
    projectId: null,
    managerId: null,
    runtime: fields.kind === "AGENT" ? "MODEL" : null,
    credentialId: null,
    model: null,
    maxOutputTokens: null,
    reasoningEffort: null,
    command: [],
    runnerId: null,
    program: null,
    maxConcurrentRuns: 3,
    paused: false,
    monthlyCostLimit: null,
    costLevel: "AMPLE",
    ...fields,
  });
}

/** A mention must mean one actor, so a person's handle is unique everywhere and an agent's in its project. */
export function isFreeHandle({ directory }: Draft, handle: string, agentOf: Project | null): boolean {
  const clashes = (actor: Actor): boolean =>
    actor.handle === handle && !actor.retiredAt && (!agentOf || [null, agentOf.id].includes(actor.projectId));
  return !RESERVED_HANDLES.includes(handle) && !directory.rows.actors.some(clashes);
}

export function requireFreeHandle(draft: Draft, handle: string, agentOf: Project | null): void {
  if (RESERVED_HANDLES.includes(handle))
    refuse("BAD_INPUT", `The handle @${handle} is reserved. Choose another.`);
  if (!isFreeHandle(draft, handle, agentOf))
    refuse("CONFLICT", `The handle @${handle} is taken. Choose another.`);
}
