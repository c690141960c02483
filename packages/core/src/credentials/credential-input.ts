import { z } from "zod";
import {
  type Core,
  type Credential,
  line,
  parseInput,
  refuse,
  seal,
  text,
  textLimits,
} from "../kernel/index.ts";
import { apiRoot, readableKey } from "./model-access.ts";
import { offeredKey } from "./offered-keys.ts";
import { addressOf, findPreset } from "./provider-presets.ts";

function isPlainAddress(address: string): boolean {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return false;
  const { username, password, search } = new URL(address);
  return !username && !password && !search;
}

/** What says where a model is and how to get in. */
export const connectionInput = z.object({
  preset: line(50).nullish(),
  location: text(100).trim().nullish(),
  provider: z.enum(["ANTHROPIC", "OPENAI", "OPENAI_COMPATIBLE"]).nullish(),
  apiKey: text(4000)
    .trim()
    .regex(/^[!-~]*$/, "holds spaces or characters that no key has. Copy it again")
    .nullish(),
  fromEnvironment: z.boolean().nullish(),
  baseUrl: text(2000)
    .trim()
    .refine(
      (address) => !address || isPlainAddress(address),
      "is not an http or https address without a password or a query. Give one like http://localhost:11434/v1",
    )
    .nullish(),
});

const price = z.number().nonnegative();

export const credentialFields = {
  name: line(textLimits.name),
  model: line(200),
  maxConcurrentRuns: z.int32().positive().nullish(),
  contextTokens: z.int32().min(4000).nullish(),
  isDefault: z.boolean().nullish(),
  prices: z.object({ input: price, cachedInput: price.nullish(), output: price }).nullish(),
};

export const DEFAULT_CONCURRENT_RUNS = 4;

export type Connection = Pick<Credential, "provider" | "baseUrl" | "sealedKey">;

/** The saved connection, if there is one, with what was given laid over it. */
export function connectionOf(
  core: Core,
  asked: z.output<typeof connectionInput>,
  saved?: Connection,
): Connection {
  const preset = asked.preset ? findPreset(asked.preset) : undefined;
  if (preset && asked.provider && asked.provider !== preset.provider)
    refuse("BAD_INPUT", "A `preset` brings its own `provider`. Leave that out.");
  const given = preset
    ? { ...asked, provider: preset.provider, baseUrl: asked.baseUrl || addressOf(preset, asked.location) }
    : asked;
  const provider =
    given.provider ??
    saved?.provider ??
    refuse("BAD_INPUT", "Give a `preset`, a `provider`, or a saved `credential`.");
  if (given.fromEnvironment && (given.apiKey || given.baseUrl))
    refuse(
      "BAD_INPUT",
      "`fromEnvironment` brings its own key and address. Leave out `apiKey` and `baseUrl`.",
    );
  const input = given.fromEnvironment ? parseInput(connectionInput, offeredKey(provider)) : given;
  const newKey = input.apiKey && !(saved?.sealedKey && readableKey(core, saved.sealedKey) === input.apiKey);
  if (saved?.baseUrl && provider !== saved.provider && newKey && input.baseUrl === undefined)
    refuse(
      "BAD_INPUT",
      "The saved address is the previous provider's. Give the new key's `baseUrl`, or null for the provider's own.",
    );
  const baseUrl = (input.baseUrl === undefined ? saved?.baseUrl : input.baseUrl) || null;
  if (provider === "OPENAI_COMPATIBLE" && !baseUrl)
    refuse("BAD_INPUT", "An OpenAI-compatible server needs a `baseUrl`. Give its address.");

  // A form whose key field is left empty means the saved key; only null takes it away.
  const kept = input.apiKey === null || input.apiKey ? null : (saved?.sealedKey ?? null);
  if (saved && kept && hostOf(saved) !== hostOf({ provider, baseUrl }))
    refuse("BAD_INPUT", "A saved key is never sent to another address. Give the `apiKey` again.");
  const sealedKey = input.apiKey ? seal(core, input.apiKey) : kept;
  if ((provider !== "OPENAI_COMPATIBLE" || preset?.keysUrl) && !sealedKey)
    refuse("BAD_INPUT", "This provider needs an `apiKey`. Paste one from its console.");
  return { provider, baseUrl, sealedKey };
}

export function priceColumns(
  prices: z.output<typeof credentialFields.prices>,
): Pick<Credential, "inputPrice" | "cachedInputPrice" | "outputPrice"> {
  return {
    inputPrice: prices?.input ?? null,
    cachedInputPrice: prices?.cachedInput ?? null,
    outputPrice: prices?.output ?? null,
  };
}

function hostOf({ provider, baseUrl }: Omit<Connection, "sealedKey">): string {
  return new URL(apiRoot(provider, baseUrl)).origin;
}
