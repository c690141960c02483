import {
  type CredentialCheck,
  checkCredential,
  checkingFirst,
  createCredential,
  deleteCredential,
  listProviderModels,
  updateCredential,
} from "@dugout/core/credentials";
import { asInput, builder } from "../builder.ts";
import { CredentialType, ProviderType } from "./credential.ts";

const FROM_ENVIRONMENT = { description: "Takes the key that `offeredCredentials` lists for the provider." };
const PRESET = { description: "An id from `providerPresets`, in place of `provider` and `baseUrl`." };
const LOCATION = { description: "Where the preset asks for one: a region, or a resource's name." };
const CHECK = { description: "Saves nothing unless a test request succeeds, as in `checkCredential`." };

const PricesInput = builder.inputType("PricesInput", {
  description:
    "In US dollars for a million tokens. Without `cachedInput`, cached tokens cost as much as others.",
  fields: (t) => ({
    input: t.float({ required: true }),
    cachedInput: t.float(),
    output: t.float({ required: true }),
  }),
});

const CreateCredentialInput = builder.inputType("CreateCredentialInput", {
  fields: (t) => ({
    name: t.string({ required: true }),
    preset: t.string(PRESET),
    location: t.string(LOCATION),
    provider: t.field({ type: ProviderType }),
    apiKey: t.string(),
    fromEnvironment: t.boolean(FROM_ENVIRONMENT),
    baseUrl: t.string(),
    model: t.string({ required: true }),
    isDefault: t.boolean({
      description:
        "Absent, it becomes the default if there is none, or that is refused and has no fallback in service.",
    }),
    maxConcurrentRuns: t.int(),
    contextTokens: t.int(),
    prices: t.field({ type: PricesInput }),
    check: t.boolean(CHECK),
  }),
});

const UpdateCredentialInput = builder.inputType("UpdateCredentialInput", {
  description: "A new key, address or model clears the credential's fault.",
  fields: (t) => ({
    credential: t.id({ required: true }),
    name: t.string(),
    preset: t.string(PRESET),
    location: t.string(LOCATION),
    provider: t.field({ type: ProviderType }),
    apiKey: t.string({ description: "Absent or empty keeps the saved key." }),
    fromEnvironment: t.boolean(FROM_ENVIRONMENT),
    baseUrl: t.string(),
    model: t.string(),
    isDefault: t.boolean({ description: "True makes it serve every agent that names no credential." }),
    fallback: t.id({ description: "Another credential, or null for none." }),
    maxConcurrentRuns: t.int(),
    contextTokens: t.int(),
    prices: t.field({ type: PricesInput }),
    check: t.boolean(CHECK),
  }),
});

const CheckCredentialInput = builder.inputType("CheckCredentialInput", {
  description: "A saved credential, the fields of an unsaved one, or a saved one with some fields replaced.",
  fields: (t) => ({
    credential: t.id(),
    preset: t.string(PRESET),
    location: t.string(LOCATION),
    provider: t.field({ type: ProviderType }),
    apiKey: t.string(),
    fromEnvironment: t.boolean(FROM_ENVIRONMENT),
    baseUrl: t.string(),
    model: t.string(),
  }),
});

const CredentialCheckType = builder.objectRef<CredentialCheck>("CredentialCheck").implement({
  fields: (t) => ({ ok: t.exposeBoolean("ok"), message: t.exposeString("message") }),
});

builder.queryField("providerModels", (t) =>
  t.stringList({
    description: "For global admins: the models that the provider lists for this key.",
    args: { input: t.arg({ type: CheckCredentialInput, required: true }) },
    resolve: (_, { input }, caller) => listProviderModels(caller, input),
  }),
);

builder.mutationFields((t) => ({
  createCredential: t.field({
    type: CredentialType,
    description: "Stores the key and the model of a provider, for agents to run on. For global admins.",
    args: { input: t.arg({ type: CreateCredentialInput, required: true }) },
    resolve: (_, { input }, caller) => checkingFirst(createCredential)(caller, input),
  }),
  updateCredential: t.field({
    type: CredentialType,
    description: "Changes a credential. For global admins.",
    args: { input: t.arg({ type: UpdateCredentialInput, required: true }) },
    resolve: (_, { input }, caller) => checkingFirst(updateCredential)(caller, asInput(input)),
  }),
  deleteCredential: t.boolean({
    description: "Refused while an agent names it. If it was the default, the oldest becomes that.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, input, caller) => deleteCredential(caller, input),
  }),
  checkCredential: t.field({
    type: CredentialCheckType,
    description: "Makes one tiny request to the model. A saved credential that passes loses its fault.",
    args: { input: t.arg({ type: CheckCredentialInput, required: true }) },
    resolve: (_, { input }, caller) => checkCredential(caller, input),
  }),
}));
