// Turns schema.graphql into the types against which the SDK's documents are checked.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { minifyIntrospection, outputIntrospectionFile } from "@gql.tada/internal";
import {
  buildSchema,
  getNamedType,
  introspectionFromSchema,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isNonNullType,
} from "graphql";

const schema = buildSchema(readFileSync(new URL("../../../schema.graphql", import.meta.url), "utf8"));
const types = outputIntrospectionFile(minifyIntrospection(introspectionFromSchema(schema)), {
  fileType: ".d.ts",
  shouldPreprocess: true,
});
const folder = new URL("../src/generated/", import.meta.url);
mkdirSync(folder, { recursive: true });
// The file ends by making itself gql.tada's global schema, which is the web client's to choose.
writeFileSync(new URL("schema.d.ts", folder), types.split("import * as gqlTada")[0]);

// The types that the SDK publishes are plain ones, so that its users need no gql.tada.
const scalars = { Int: "number", Float: "number", Boolean: "boolean" };

function typeText(type, nullable = " | null") {
  if (isNonNullType(type)) return typeText(type.ofType, "");
  if (isListType(type)) return `Array<${typeText(type.ofType)}>${nullable}`;
  return (
    (isEnumType(type) || isInputObjectType(type) ? type.name : (scalars[type.name] ?? "string")) + nullable
  );
}

function declaration(type) {
  if (isEnumType(type)) {
    return `export type ${type.name} = ${type
      .getValues()
      .map(({ name }) => `"${name}"`)
      .join(" | ")};`;
  }
  const isInput = isInputObjectType(type);
  const fields = Object.values(type.getFields())
    .filter((field) => isInput || isLeafType(getNamedType(field.type)))
    .map(({ name, type, description }) => {
      const comment = description ? `  /** ${description.replaceAll("*/", "*\\/")} */\n` : "";
      return `${comment}  ${name}${isInput && !isNonNullType(type) ? "?" : ""}: ${typeText(type)};\n`;
    });
  return `export interface ${type.name} {\n${fields.join("")}}`;
}

const published = Object.values(schema.getTypeMap()).filter(
  (type) =>
    !type.name.startsWith("__") && (isEnumType(type) || isInputObjectType(type) || type.name === "Task"),
);
writeFileSync(new URL("plain-types.ts", folder), `${published.map(declaration).join("\n")}\n`);
