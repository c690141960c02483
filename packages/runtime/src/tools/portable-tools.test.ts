import { expect, it } from "vitest";
import { asOneObject, withDistinctNames } from "./portable-tools.ts";

it("numbers tools of one name within the length that providers take", () => {
  const long = "a".repeat(50);
  const tools: any[] = [long, long, long, "b", "b", "b_2"].map((name) => ({ name }));
  expect(withDistinctNames(tools).map(({ name }) => name)).toEqual([
    long,
    `${long.slice(2)}_2`,
    `${long.slice(2)}_3`,
    "b",
    "b_3",
    "b_2",
  ]);
});

it("makes one object of a schema's branches, with all their fields", () => {
  const text = { type: "string" };
  const $defs = { byUrl: { properties: { by: { const: "url" }, url: text }, required: ["by", "url"] } };
  const schema = {
    $defs,
    allOf: [{ properties: { site: text }, required: ["site"] }],
    anyOf: [
      { properties: { by: { const: "id" }, id: text }, required: ["by", "id"] },
      { $ref: "#/$defs/byUrl" },
    ],
  };
  expect(asOneObject(schema)).toEqual({
    $defs,
    type: "object",
    properties: { site: text, by: { anyOf: [{ const: "id" }, { const: "url" }] }, id: text, url: text },
    required: ["site", "by"],
  });
});

it("ends on a schema that refers to itself", () => {
  const loop = { oneOf: [{ $ref: "#/$defs/loop" }] };
  expect(asOneObject({ ...loop, $defs: { loop } })).toMatchObject({ type: "object", properties: {} });
});
