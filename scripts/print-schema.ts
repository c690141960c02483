import { writeFileSync } from "node:fs";
import { schema } from "@dugout/schema";
import { printSchema } from "graphql";

writeFileSync(new URL("../schema.graphql", import.meta.url), `${printSchema(schema)}\n`);
await import(new URL("../packages/client/scripts/generate-types.js", import.meta.url).href);
