import { expect, it } from "vitest";
import { providerFault } from "./provider-fault.ts";

const read = (status, body) => providerFault({ status, body: JSON.stringify(body, null, 2) }, "sk-secret");

it("reads Gemini's array, and its delay", () => {
  const details = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "37.5s" }];
  expect(read(429, [{ error: { code: 429, message: "Resource exhausted", details } }])).toMatchObject({
    kind: "rateLimit",
    message: expect.stringContaining("Resource exhausted"),
    retryAfterSeconds: 37.5,
  });
});

it.each([
  {
    error: { message: "Provider returned error", metadata: { raw: '{"error":{"message":"Odd sk-secret"}}' } },
  },
  { error: { message: "Provider returned error", metadata: { raw: "Odd sk-secret" } } },
  { type: "response.failed", response: { error: { message: "Odd sk-secret" } } },
  { error: "Odd sk-secret" },
  { detail: "Odd sk-secret" },
])("keeps the provider's words, without the key, from %j", (body) => {
  expect(read(400, body).message).toContain("Odd ***");
});

it("asks for another key only where a 403 is about the key", () => {
  const said = (message) => read(403, { error: { message } }).message;
  expect(said("Country, region, or territory not supported")).toMatch(
    /^The provider denies access.*territory not supported/,
  );
  expect(said("Key limit exceeded")).toContain("quota");
  expect(said("Your API key was reported as leaked.")).toContain("paste a valid one");
});
