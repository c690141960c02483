import {
  listCredentials,
  listOfferedKeys,
  type OfferedKey,
  type ProviderPreset,
  providerPresets,
} from "@dugout/core/credentials";
import { Provider } from "@dugout/core/enums";
import { type Credential, permitGlobalAdmin } from "@dugout/core/kernel";
import { pausedUntil } from "@dugout/core/runs";
import { builder } from "../builder.ts";

export const ProviderType = builder.enumType(Provider, { name: "Provider" });

const PricesType = builder.objectRef<Credential>("Prices").implement({
  description: "In US dollars for a million tokens.",
  fields: (t) => ({
    input: t.float({ resolve: (credential) => credential.inputPrice as number }),
    cachedInput: t.exposeFloat("cachedInputPrice", { nullable: true }),
    output: t.float({ resolve: (credential) => credential.outputPrice as number }),
  }),
});

export const CredentialType = builder.prismaObject("Credential", {
  description: "Its key can be written and never read.",
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name"),
    provider: t.expose("provider", { type: ProviderType }),
    baseUrl: t.string({
      nullable: true,
      description: "Shown to global admins only.",
      resolve: ({ baseUrl }, _, { viewer }) => (viewer.actor.globalAdmin ? baseUrl : null),
    }),
    model: t.exposeString("model"),
    maxConcurrentRuns: t.exposeInt("maxConcurrentRuns"),
    hasKey: t.boolean({ resolve: ({ sealedKey }) => sealedKey !== null }),
    isDefault: t.boolean({
      description: "Whether it serves the agents that name none.",
      resolve: ({ id }, _, { viewer }) => viewer.directory.defaultCredential?.id === id,
    }),
    fault: t.exposeString("fault", {
      nullable: true,
      description: "Why it is out of service, until it is changed or passes a check.",
    }),
    rateLimitedUntil: t.field({
      type: "DateTime",
      nullable: true,
      resolve: (credential, _, { core }) => pausedUntil(credential, core.clock.now()),
    }),
    contextTokens: t.exposeInt("contextTokens", {
      nullable: true,
      description: "The size of its model's context, where an admin gave it.",
    }),
    prices: t.field({
      type: PricesType,
      nullable: true,
      description: "Its model's prices, where an admin gave them.",
      resolve: (credential) => (credential.inputPrice === null ? null : credential),
    }),
  }),
});

builder.prismaObjectField("Credential", "fallback", (t) =>
  t.field({
    type: CredentialType,
    nullable: true,
    description: "Takes over, with its own model, while this one is refused, spent, rate limited or down.",
    resolve: ({ fallbackId }, _, { viewer }) => viewer.directory.credentials.get(fallbackId ?? ""),
  }),
);

const OfferedCredentialType = builder.objectRef<OfferedKey>("OfferedCredential").implement({
  description:
    "A key in the server's environment. It is unused until a credential is made `fromEnvironment`.",
  fields: (t) => ({
    provider: t.expose("provider", { type: ProviderType }),
    variable: t.exposeString("variable"),
  }),
});

const ProviderPresetType = builder.objectRef<ProviderPreset>("ProviderPreset").implement({
  fields: (t) => ({
    id: t.exposeString("id"),
    name: t.exposeString("name"),
    provider: t.expose("provider", { type: ProviderType }),
    baseUrl: t.exposeString("baseUrl", { nullable: true, description: "`{}` stands for the location." }),
    locationLabel: t.string({
      nullable: true,
      description: "What it needs as `location`.",
      resolve: ({ location }) => location?.label,
    }),
    locationExample: t.string({ nullable: true, resolve: ({ location }) => location?.example }),
    keysUrl: t.exposeString("keysUrl", {
      nullable: true,
      description: "Where a key is made. Null for a server of your own.",
    }),
  }),
});

builder.queryFields((t) => ({
  providerPresets: t.field({
    type: [ProviderPresetType],
    description: "For global admins.",
    resolve(_, __, { viewer }) {
      permitGlobalAdmin(viewer);
      return providerPresets;
    },
  }),
  credentials: t.field({
    type: [CredentialType],
    description: "For global admins. Oldest first.",
    resolve: (_, __, { viewer }) => listCredentials(viewer),
  }),
  offeredCredentials: t.field({
    type: [OfferedCredentialType],
    description: "For global admins.",
    resolve: (_, __, caller) => listOfferedKeys(caller),
  }),
}));
