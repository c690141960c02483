import { type Core, type Credential, type Provider, refuse, unseal } from "../kernel/index.ts";

/** All that it takes to call a model. It holds the key in the clear, so it is never logged or stored. */
export interface ModelAccess {
  provider: Provider;
  /** The API's root, such as https://api.anthropic.com/v1, without a slash at its end. */
  baseUrl: string;
  apiKey: string | null;
  model: string;
}

const OFFICIAL: Partial<Record<Provider, string>> = {
  ANTHROPIC: "https://api.anthropic.com/v1",
  OPENAI: "https://api.openai.com/v1",
};

export function accessOf(
  core: Core,
  { provider, baseUrl, sealedKey }: Pick<Credential, "provider" | "baseUrl" | "sealedKey">,
  model: string,
): ModelAccess {
  const apiKey = sealedKey && readableKey(core, sealedKey);
  if (apiKey === undefined)
    refuse("CONFLICT", "The key was saved under another DUGOUT_SECRET_KEY. Enter it again.");
  return { provider, baseUrl: apiRoot(provider, baseUrl), apiKey, model };
}

/** People paste a bare host, or the address of one endpoint, as often as the root. */
export function apiRoot(provider: Provider, baseUrl: string | null | undefined): string {
  const { origin, pathname } = new URL(baseUrl ?? (OFFICIAL[provider] as string));
  const path = pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|messages|responses)$/, "");
  const versioned = provider === "ANTHROPIC" ? /\/v1$/.test(path) : pathname !== "/";
  return `${origin}${path}${versioned ? "" : "/v1"}`;
}

/** Undefined where it was sealed under another secret key. */
export function readableKey(core: Core, sealedKey: string): string | undefined {
  try {
    return unseal(core, sealedKey);
  } catch {
    return undefined;
  }
}
