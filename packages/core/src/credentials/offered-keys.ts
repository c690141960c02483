import { type Caller, type Provider, permitGlobalAdmin, refuse } from "../kernel/index.ts";
import { readableKey } from "./model-access.ts";

export interface OfferedKey {
  provider: Provider;
  variable: string;
}

const OFFERS: OfferedKey[] = [
  { provider: "ANTHROPIC", variable: "ANTHROPIC_API_KEY" },
  { provider: "OPENAI", variable: "OPENAI_API_KEY" },
];

/** The keys in the server's environment that no credential holds yet. */
export function listOfferedKeys({ core, viewer }: Caller): OfferedKey[] {
  permitGlobalAdmin(viewer);
  const accepted = viewer.directory.rows.credentials.map(
    ({ sealedKey }) => sealedKey && readableKey(core, sealedKey),
  );
  return OFFERS.filter(({ variable }) => {
    const key = process.env[variable]?.trim();
    return key && !accepted.includes(key);
  });
}

/** A key that was made for a gateway comes with that gateway's address, as in the providers' own SDKs. */
export function offeredKey(provider: Provider): { apiKey: string; baseUrl: string | null } {
  const offer = OFFERS.find((each) => each.provider === provider);
  const apiKey = offer && process.env[offer.variable]?.trim();
  if (!apiKey)
    refuse("BAD_INPUT", "The server's environment has no key for this provider. Give an `apiKey`.");
  return { apiKey, baseUrl: process.env[`${provider}_BASE_URL`] ?? null };
}
