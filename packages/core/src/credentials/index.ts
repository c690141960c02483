export { type CredentialCheck, checkCredential, listProviderModels } from "./check-credential.ts";
export { createCredential } from "./create-credential.ts";
export { recordFault, recordRateLimit } from "./credential-faults.ts";
export { deleteCredential } from "./delete-credential.ts";
export { listCredentials } from "./find-credential.ts";
export { accessOf, type ModelAccess } from "./model-access.ts";
export { listOfferedKeys, type OfferedKey } from "./offered-keys.ts";
export { type ProviderAnswer, type ProviderFault, providerFault } from "./provider-fault.ts";
export { updateCredential } from "./update-credential.ts";
