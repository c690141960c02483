import { readFileSync } from "node:fs";
import { useDugout } from "@dugout/testkit/dugout";
import { buildClientSchema, getIntrospectionQuery, isEnumType, printSchema } from "graphql";
import { expect, it } from "vitest";
import { meanings } from "./enum-meanings/plugin.ts";

const dugout = useDugout();

it("serves the schema that is checked in (run `npm run print-schema` after changing it)", async () => {
  const { data } = await dugout.admin.raw(
    getIntrospectionQuery({ oneOf: true, inputValueDeprecation: true }),
  );
  const checkedIn = readFileSync(new URL("../../../schema.graphql", import.meta.url), "utf8");
  expect(`${printSchema(buildClientSchema(data))}\n`).toBe(checkedIn);
});

it("describes every mutation and enum value (the values in enum-meanings/), and no value that is gone", async () => {
  const served = buildClientSchema((await dugout.admin.raw(getIntrospectionQuery())).data);
  const values = Object.values(served.getTypeMap())
    .filter(isEnumType)
    .flatMap((type) => type.getValues().map((value) => ({ ...value, name: `${type}.${value.name}` })));
  const all = [...Object.values(served.getMutationType().getFields()), ...values];
  expect(all.filter(({ description }) => !description).map(({ name }) => name)).toEqual([]);
  const meant = Object.entries(meanings).flatMap(([type, each]) =>
    Object.keys(each).map((value) => `${type}.${value}`),
  );
  expect(meant.filter((name) => !values.some((value) => value.name === name))).toEqual([]);
});
