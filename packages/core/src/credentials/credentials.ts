import { z } from "zod";
import {
  type Credential,
  type Draft,
  globalOperation,
  newId,
  notFound,
  permitGlobalAdmin,
  reference,
  refuse,
  type Viewer,
} from "../kernel/index.ts";
import { clearFault, sameConnection } from "./credential-faults.ts";
import {
  connectionInput,
  connectionOf,
  credentialFields,
  DEFAULT_CONCURRENT_RUNS,
  priceColumns,
} from "./credential-input.ts";

/** Oldest first. */
export function listCredentials(viewer: Viewer): Credential[] {
  permitGlobalAdmin(viewer);
  return viewer.directory.rows.credentials;
}

export function findCredential(viewer: Viewer, id: string): Credential {
  return listCredentials(viewer).find((credential) => credential.id === id) ?? notFound("credential", id);
}

/** Unless told otherwise, it replaces a default that can serve nobody, so that the waiting work starts. */
export const createCredential = globalOperation({
  input: connectionInput.extend(credentialFields),
  handle(draft, input): Credential {
    const { directory } = draft;
    const chosenAsDefault = input.isDefault ?? directory.inService(directory.defaultCredential).length === 0;
    if (chosenAsDefault) unchooseDefault(draft);
    return draft.insert("Credential", {
      id: newId(),
      name: input.name,
      ...connectionOf(draft.core, input),
      model: input.model,
      maxConcurrentRuns: input.maxConcurrentRuns ?? DEFAULT_CONCURRENT_RUNS,
      contextTokens: input.contextTokens ?? null,
      ...priceColumns(input.prices),
      fault: null,
      rateLimitedUntil: null,
      rateLimitedAt: null,
      chosenAsDefault,
      fallbackId: null,
      createdAt: draft.now,
    });
  },
});

/** A new key, address or model gives a faulty credential another chance. */
export const updateCredential = globalOperation({
  input: connectionInput.extend({
    credential: reference,
    ...credentialFields,
    name: credentialFields.name.optional(),
    model: credentialFields.model.optional(),
    fallback: reference.nullish(),
  }),
  async handle(draft, input): Promise<Credential> {
    const saved = findCredential(draft.viewer, input.credential);
    const { name = saved.name, model = saved.model, contextTokens = saved.contextTokens } = input;
    const { maxConcurrentRuns = saved.maxConcurrentRuns, fallback: fallbackId = saved.fallbackId } = input;
    if (fallbackId && findCredential(draft.viewer, fallbackId).id === saved.id)
      refuse("BAD_INPUT", "A credential cannot be its own `fallback`. Choose another.");
    if (input.isDefault === false && draft.directory.defaultCredential?.id === saved.id)
      refuse(
        "BAD_INPUT",
        "One credential is always the default. Set `isDefault` on the one to take its place.",
      );
    if (input.isDefault && !saved.chosenAsDefault) unchooseDefault(draft);
    const changed = {
      ...connectionOf(draft.core, input, saved),
      name,
      model,
      contextTokens,
      fallbackId,
      chosenAsDefault: input.isDefault || saved.chosenAsDefault,
      maxConcurrentRuns: maxConcurrentRuns ?? DEFAULT_CONCURRENT_RUNS,
      ...(input.prices !== undefined && priceColumns(input.prices)),
    };
    const mended = sameConnection(saved, changed) ? {} : await clearFault(draft, saved);
    return draft.update("Credential", saved, { ...changed, ...mended });
  },
});

export const deleteCredential = globalOperation({
  input: z.object({ id: reference }),
  async handle(draft, { id }): Promise<boolean> {
    const { directory } = draft;
    const credential = findCredential(draft.viewer, id);
    const agents = directory.rows.actors.filter((agent) => agent.credentialId === id);
    // Falling back on the default would send their work to a provider that nobody chose for them.
    const names = agents
      .filter((agent) => !agent.retiredAt && agent.runtime !== "EXTERNAL")
      .map((agent) => `@${agent.handle} in ${directory.project(agent.projectId as string).key}`);
    if (names.length > 0)
      refuse(
        "CONFLICT",
        `This credential is chosen for ${names.slice(0, 10).join(", ")}. Give them another first.`,
      );
    for (const agent of agents) draft.update("Actor", agent, { credentialId: null });
    for (const other of directory.rows.credentials)
      if (other.fallbackId === id) draft.update("Credential", other, { fallbackId: null });
    await clearFault(draft, credential);
    draft.delete("Credential", credential);
    return true;
  },
});

function unchooseDefault(draft: Draft): void {
  const chosen = draft.directory.defaultCredential;
  if (chosen?.chosenAsDefault) draft.update("Credential", chosen, { chosenAsDefault: false });
}
