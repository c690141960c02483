import type { z } from "zod";
import {
  type Caller,
  type Credential,
  operation,
  permitGlobalAdmin,
  Refusal,
  reference,
  refuse,
} from "../kernel/index.ts";
import { serveWakes } from "../runs/index.ts";
import { recordRecovery, sameConnection } from "./credential-faults.ts";
import { type Connection, connectionInput, connectionOf, credentialFields } from "./credential-input.ts";
import { findCredential } from "./credentials.ts";
import { fetchProvider } from "./fetch-provider.ts";
import { accessOf, type ModelAccess } from "./model-access.ts";
import { providerFault } from "./provider-fault.ts";
import { presetAt } from "./provider-presets.ts";

export interface CredentialCheck {
  ok: boolean;
  message: string;
}

/** A local server may have to load the model first. */
const PATIENCE_SECONDS = 90;

const input = connectionInput.extend({
  credential: reference.nullish(),
  model: credentialFields.model.nullish(),
});

/** Makes the smallest real request, since listing models proves neither the credit nor the model. */
export const checkCredential = operation(input, async (caller, given): Promise<CredentialCheck> => {
  const { saved, connection } = candidate(caller, given);
  const model = given.model ?? saved?.model ?? refuse("BAD_INPUT", "Give the `model` to check.");
  try {
    const access = accessOf(caller.core, connection, model);
    const answer = await ask(access, ...smallestRequest(access));
    if (!(answer.content ?? answer.output ?? answer.choices)) notAnApi();
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, message: error.message };
    throw error;
  }
  if (saved && sameConnection(saved, { ...connection, model })) {
    await recordRecovery(caller.core, saved);
    await serveWakes(caller.core);
  }
  return { ok: true, message: `${model} answered.` };
});

/** With `check`, an operation saves a credential only once the fields that it is given have passed a check. */
export function checkingFirst<Input extends z.input<typeof input>, Result>(
  save: (caller: Caller, input: Input) => Promise<Result>,
): (caller: Caller, input: Input & { check?: boolean | null | undefined }) => Promise<Result> {
  return async (caller, given) => {
    const outcome = given.check ? await checkCredential(caller, given) : null;
    if (outcome?.ok === false) refuse("BAD_INPUT", outcome.message);
    return save(caller, given);
  };
}

/** Newest first, where the provider says when each was made. */
export const listProviderModels = operation(input, async (caller, given): Promise<string[]> => {
  const access = accessOf(caller.core, candidate(caller, given).connection, "");
  if (presetAt(access) === "bedrock") return bedrockModels(access);
  // Azure lists what could be deployed, and takes the name of a deployment.
  if (presetAt(access) === "azure") return [];
  const { data } = await ask(access, access.provider === "ANTHROPIC" ? "models?limit=1000" : "models");
  if (!Array.isArray(data)) notAnApi();
  return data
    .filter((model) => typeof model?.id === "string")
    .sort((a, b) => (b.created ?? 0) - (a.created ?? 0))
    .map((model) => (presetAt(access) === "gemini" ? model.id.replace(/^models\//, "") : model.id));
});

/** Its newer models can be called only through an inference profile, and those are listed by its other service. */
async function bedrockModels(access: ModelAccess): Promise<string[]> {
  const baseUrl = new URL(access.baseUrl).origin.replace("bedrock-runtime.", "bedrock.");
  const { inferenceProfileSummaries: profiles } = await ask(
    { ...access, baseUrl },
    "inference-profiles?maxResults=1000",
  );
  if (!Array.isArray(profiles)) notAnApi();
  return profiles.flatMap((profile) => profile?.inferenceProfileId ?? []).sort();
}

function candidate(
  { core, viewer }: Caller,
  given: z.output<typeof input>,
): { saved: Credential | undefined; connection: Connection } {
  permitGlobalAdmin(viewer);
  const saved = given.credential ? findCredential(viewer, given.credential) : undefined;
  return { saved, connection: connectionOf(core, given, saved) };
}

function smallestRequest(access: ModelAccess): [path: string, body: object] {
  const { provider, model } = access;
  if (presetAt(access) === "bedrock") {
    const said = [{ role: "user", content: [{ text: "Say OK." }] }];
    return [
      `/model/${encodeURIComponent(model)}/converse`,
      { messages: said, inferenceConfig: { maxTokens: 16 } },
    ];
  }
  const messages = [{ role: "user", content: "Say OK." }];
  if (provider === "OPENAI")
    return ["responses", { model, input: messages, max_output_tokens: 16, store: false }];
  if (provider === "ANTHROPIC") return ["messages", { model, messages, max_tokens: 16 }];
  // Many local models cannot call tools, and their servers say so only when offered one.
  const tool = { name: "wait", description: "Not needed.", parameters: { type: "object", properties: {} } };
  return [
    "chat/completions",
    { model, messages, max_tokens: 16, tools: [{ type: "function", function: tool }] },
  ];
}

async function ask(access: ModelAccess, path: string, body?: object): Promise<Record<string, unknown>> {
  const { provider, baseUrl, apiKey } = access;
  const identity: Record<string, string> =
    provider === "ANTHROPIC"
      ? { "x-api-key": apiKey ?? "", "anthropic-version": "2023-06-01" }
      : presetAt(access) === "azure"
        ? { "api-key": apiKey ?? "" }
        : { ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  let response: Response;
  let text: string;
  try {
    response = await fetchProvider(new URL(path, `${baseUrl}/`), {
      headers: { "content-type": "application/json", ...identity },
      ...(body && { method: "POST", body: JSON.stringify(body) }),

      signal: AbortSignal.timeout(PATIENCE_SECONDS * 1000),
    });
    text = await response.text();
  } catch (error) {
    const { cause, message } = error as Error & { cause?: NodeJS.ErrnoException };
    const why = cause?.code ?? cause?.message ?? message;
    refuse(
      "UNAVAILABLE",
      `${baseUrl} did not answer (${why}): check the address, and that the server can reach it.`,
    );
  }
  if (!response.ok) {
    const { kind, message } = providerFault({ status: response.status, body: text }, apiKey);
    refuse(kind === "unavailable" || kind === "rateLimit" ? "UNAVAILABLE" : "BAD_INPUT", message);
  }
  try {
    return { ...JSON.parse(text) };
  } catch {
    notAnApi();
  }
}

function notAnApi(): never {
  refuse("BAD_INPUT", "That address answers, but not as this provider's API does: check the base URL.");
}
