import { initGraphQLTada } from "gql.tada";
import type { introspection } from "./generated/schema.d.ts";

/** Parses a document, and gives it the types of its result and variables from schema.graphql. */
export const graphql = initGraphQLTada<{
  introspection: introspection;
  scalars: { ID: string; DateTime: string };
}>();

export type { ResultOf, VariablesOf } from "gql.tada";
