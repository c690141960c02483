import { type Credential, globalOperation, reference } from "../kernel/index.ts";
import { clearFault, sameConnection } from "./credential-faults.ts";
import {
  connectionInput,
  connectionOf,
  credentialFields,
  DEFAULT_CONCURRENT_RUNS,
  priceColumns,
} from "./credential-input.ts";
import { findCredential } from "./find-credential.ts";

/** A new key, address or model gives a faulty credential another chance. */
export const updateCredential = globalOperation({
  input: connectionInput.extend({
    credential: reference,
    ...credentialFields,
    name: credentialFields.name.optional(),
    model: credentialFields.model.optional(),
  }),
  async handle(draft, input): Promise<Credential> {
    const saved = findCredential(draft.viewer, input.credential);
    const { name = saved.name, model = saved.model, contextTokens = saved.contextTokens } = input;
    const { maxConcurrentRuns = saved.maxConcurrentRuns } = input;
    const changed = {
      ...connectionOf(draft.core, input, saved),
      name,
      model,
      contextTokens,
      maxConcurrentRuns: maxConcurrentRuns ?? DEFAULT_CONCURRENT_RUNS,
      ...(input.prices !== undefined && priceColumns(input.prices)),
    };
    const mended = sameConnection(saved, changed) ? {} : await clearFault(draft, saved);
    return draft.update("Credential", saved, { ...changed, ...mended });
  },
});
