import { type Credential, globalOperation, newId } from "../kernel/index.ts";
import {
  connectionInput,
  connectionOf,
  credentialFields,
  DEFAULT_CONCURRENT_RUNS,
  priceColumns,
} from "./credential-input.ts";

export const createCredential = globalOperation({
  input: connectionInput.extend(credentialFields),
  handle: (draft, input): Credential =>
    draft.insert("Credential", {
      id: newId(),
      name: input.name,
      ...connectionOf(draft.core, input),
      model: input.model,
      maxConcurrentRuns: input.maxConcurrentRuns ?? DEFAULT_CONCURRENT_RUNS,
      contextTokens: input.contextTokens ?? null,
      ...priceColumns(input.prices),
      fault: null,
      rateLimitedUntil: null,
      createdAt: draft.now,
    }),
});
