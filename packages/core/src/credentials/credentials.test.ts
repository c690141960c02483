import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { useProvider } from "@dugout/testkit/models";
import { providers } from "@dugout/testkit/provider";
import { afterEach, expect, it, vi } from "vitest";
import { providerFault } from "./provider-fault.ts";

const dugout = useDugout();
const provider = useProvider(dugout);
afterEach(() => vi.unstubAllEnvs());

const FIELDS = "id name provider baseUrl model maxConcurrentRuns hasKey isDefault fault";
const create = (fields) => dugout.admin.mutate("createCredential", provider.credential(fields), FIELDS);
const update = (credential, fields) =>
  dugout.admin.mutate("updateCredential", { credential, ...fields }, FIELDS);
const check = (input) => dugout.admin.mutate("checkCredential", input, "ok message");
const unsaved = (fields) => check({ ...provider.credential(fields), name: undefined });

it.each(providers)("checks a key of %s before it is saved", async (kind) => {
  expect(await unsaved({ provider: kind })).toEqual({ ok: true, message: "scripted answered." });
  expect(await unsaved({ provider: kind, apiKey: "sk-wrong-0123456789" })).toEqual({
    ok: false,
    message: "The provider rejected the key: paste a valid one from its console (HTTP 401).",
  });
});

it("takes a key with spaces around it, and an address as people paste it", async () => {
  const { origin } = new URL(provider.url);
  for (const baseUrl of [origin, `${origin}/`, ` ${origin}/v1/ `, `${origin}/v1/chat/completions`]) {
    const input = { provider: "OPENAI_COMPATIBLE", baseUrl, apiKey: ` ${provider.apiKey}\n` };
    expect(await unsaved(input), baseUrl).toMatchObject({ ok: true });
  }
});

it("says so when the address answers as something else", async () => {
  provider.otherwise = { error: { status: 200, body: "<html>Welcome</html>" } };
  expect((await unsaved({})).message).toContain("check the base URL");
  provider.otherwise = "OK";
});

it("lists a provider's models", async () => {
  const query = `{ providerModels(input: { credential: "${provider.credentialId}" }) }`;
  expect(await dugout.admin.ask(query)).toEqual(["scripted"]);
});

it("keeps the saved key through an update, but never sends it to a new address", async () => {
  const { id } = await create({});
  expect(await update(id, { name: "Renamed", apiKey: "" })).toMatchObject({
    name: "Renamed",
    isDefault: false,
  });
  expect((await check({ credential: id })).ok).toBe(true);
  await refused(update(id, { baseUrl: dugout.url }), "BAD_INPUT");
  await refused(check({ credential: id, baseUrl: dugout.url }), "BAD_INPUT");
});

it("never sends another provider's key to the saved address unasked", async () => {
  const { id } = await create({});
  const moved = { provider: "OPENAI", apiKey: "sk-of-another-provider" };
  await refused(update(id, moved), "BAD_INPUT");
  await refused(check({ credential: id, ...moved }), "BAD_INPUT");
  expect(await update(id, { ...moved, baseUrl: provider.url })).toMatchObject({ provider: "OPENAI" });
});

it("refuses a credential that could not work", async () => {
  await refused(create({ apiKey: null }), "BAD_INPUT");
  await refused(create({ apiKey: "two words" }), "BAD_INPUT");
  await refused(create({ provider: "OPENAI_COMPATIBLE", baseUrl: null }), "BAD_INPUT");
  await refused(create({ baseUrl: "localhost:11434" }), "BAD_INPUT");
  await refused(create({ baseUrl: provider.url.replace("//", "//user:password@") }), "BAD_INPUT");
});

it("offers a key from the environment, and uses it only once it is accepted", async () => {
  provider.apiKey = "sk-from-the-environment";
  vi.stubEnv("OPENAI_API_KEY", provider.apiKey).stubEnv("OPENAI_BASE_URL", provider.url);
  vi.stubEnv("ANTHROPIC_API_KEY", "");
  const offered = () => dugout.admin.ask("{ offeredCredentials { provider variable } }");
  expect(await offered()).toEqual([{ provider: "OPENAI", variable: "OPENAI_API_KEY" }]);
  expect((await unsaved({ provider: "OPENAI_COMPATIBLE", apiKey: null })).ok).toBe(false);

  const accepted = await create({ provider: "OPENAI", apiKey: null, baseUrl: null, fromEnvironment: true });
  expect(accepted.baseUrl).toBe(provider.url);
  expect((await check({ credential: accepted.id })).ok).toBe(true);
  expect(await offered()).toEqual([]);
});

it("deletes a credential only once no agent names it", async () => {
  const { id } = await create({});
  const project = await dugout.project();
  const { agent } = await dugout.admin.ask(
    `{ project(key: "${project}") { agent(handle: "engineer") { id } } }`,
  );
  const remove = () => dugout.admin.ask(`mutation { deleteCredential(id: "${id}") }`);
  await dugout.admin.mutate("updateAgent", { agent: agent.id, credential: id }, "id");
  expect((await refused(remove(), "CONFLICT")).message).toContain(`@engineer in ${project}`);
  await dugout.admin.mutate("updateAgent", { agent: agent.id, credential: null }, "id");
  expect(await remove()).toBe(true);
  await refused(remove(), "NOT_FOUND");
});

it("keeps credentials to global admins", async () => {
  const admin = await dugout.person(await dugout.project(), "ADMIN");
  const credential = provider.credentialId;
  for (const query of [
    "{ credentials { id } }",
    "{ offeredCredentials { variable } }",
    `{ providerModels(input: { credential: "${credential}" }) }`,
    `mutation { checkCredential(input: { credential: "${credential}" }) { ok } }`,
    `mutation { updateCredential(input: { credential: "${credential}", name: "Mine" }) { id } }`,
    `mutation { deleteCredential(id: "${credential}") }`,
  ]) {
    await refused(admin.ask(query), "FORBIDDEN");
  }
});

it.each([
  [
    429,
    '{"error":{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}',
    "quota",
  ],
  [400, "You have reached your specified workspace API usage limits.", "quota"],
  [429, '{"error":{"code":"project_spend_limit_exceeded"}}', "quota"],
  [429, "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 45000", "context"],
  [413, '{"error":{"type":"request_too_large"}}', "context"],
  [403, '{"error":{"code":"model_not_found"}}', "model"],
  [403, '{"error":{"type":"permission_error"}}', "key"],
  [403, "Your input was flagged by moderation", "request"],
])("reads %i %s as a %s fault", (status, body, kind) => {
  expect(providerFault({ status, body }).kind).toBe(kind);
});

it("reads Retry-After as seconds or as a date", () => {
  const seconds = (headers) => providerFault({ status: 429, headers, body: "" }).retryAfterSeconds;
  expect(seconds({ "retry-after": "7" })).toBe(7);
  expect(
    seconds({ "retry-after": "Mon, 07 Jan 2030 09:01:30 GMT", date: "Mon, 07 Jan 2030 09:00:00 GMT" }),
  ).toBe(90);
  expect(seconds({ "retry-after": "soon" })).toBeUndefined();
});
