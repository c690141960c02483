import { expect, it } from "vitest";
import { providerRequest } from "./provider-request.ts";

function sent(provider, path, body, headers = {}) {
  const access = { provider, baseUrl: "http://provider.test/v1", apiKey: "key", model: "ours" };
  const request = providerRequest(access, new URL(path, "http://gateway"), headers, body);
  return { ...request, body: JSON.parse(request.body) };
}

it.each([
  [
    "ANTHROPIC",
    "/v1/messages",
    { thinking: { type: "adaptive" }, temperature: 0, output_config: { effort: "max" } },
  ],
  ["OPENAI", "/v1/responses", { reasoning: { effort: "minimal" }, text: { verbosity: "low" } }],
  ["OPENAI_COMPATIBLE", "/v1/chat/completions", { reasoning_effort: "none", top_p: 1 }],
])("passes settings on to %s only if they were chosen for the run's model", (provider, path, tuning) => {
  expect(sent(provider, path, { model: "ours", ...tuning }).body).toEqual({ model: "ours", ...tuning });
  expect(sent(provider, path, { model: "small", ...tuning }).body).toEqual({ model: "ours" });
});

it("does the same in Google's format, and keeps the shape of the answer", () => {
  const generationConfig = { thinkingConfig: { thinkingBudget: 0 }, responseMimeType: "application/json" };
  const to = (model) =>
    sent("OPENAI_COMPATIBLE", `/v1beta/models/${model}:generateContent`, { generationConfig }).body;
  expect(to("ours")).toEqual({ generationConfig });
  expect(to("small")).toEqual({ generationConfig: { responseMimeType: "application/json" } });
});

it("passes on Codex's lite format with its header, and without hosted tools", () => {
  const lite = { "x-openai-internal-codex-responses-lite": "true" };
  const shell = { type: "function", name: "shell" };
  const input = [{ type: "additional_tools", role: "developer", tools: [shell, { type: "web_search" }] }];
  const request = sent("OPENAI", "/v1/responses", { model: "ours", input }, { ...lite, cookie: "a=b" });
  expect(request.headers).toEqual({
    ...lite,
    "content-type": "application/json",
    authorization: "Bearer key",
  });
  expect([request.body.input[0].tools, request.offersTools]).toEqual([[shell], true]);
});
