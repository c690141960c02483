export {
  type CredentialCheck,
  checkCredential,
  checkingFirst,
  listProviderModels,
} from "./check-credential.ts";
export { recordFault, recordRateLimit } from "./credential-faults.ts";
export { connectionOf, DEFAULT_CONCURRENT_RUNS, priceColumns } from "./credential-input.ts";
export { createCredential, deleteCredential, listCredentials, updateCredential } from "./credentials.ts";
export { fetchProvider } from "./fetch-provider.ts";
export { accessOf, type ModelAccess } from "./model-access.ts";
export { listOfferedKeys, type OfferedKey } from "./offered-keys.ts";
export { type ProviderAnswer, type ProviderFault, providerFault } from "./provider-fault.ts";
export { type ProviderPreset, presetAt, providerPresets } from "./provider-presets.ts";
