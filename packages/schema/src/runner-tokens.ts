import { type Caller, permitBoard } from "@dugout/core/kernel";
import SchemaBuilder, { BasePlugin, type PothosOutputFieldConfig, type SchemaTypes } from "@pothos/core";
import type { GraphQLFieldResolver } from "graphql";

declare global {
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      runnerTokens: RunnerTokens<Types>;
    }
  }
}

type Resolver<Types extends SchemaTypes> = GraphQLFieldResolver<unknown, Types["Context"], object>;

/** Core admits callers to its operations and subscriptions. Its reads are plain functions, so queries ask it here. */
class RunnerTokens<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(resolve: Resolver<Types>, field: PothosOutputFieldConfig<Types>): Resolver<Types> {
    if (field.parentType !== "Query") return resolve;
    return (parent, args, context, info) => {
      permitBoard((context as Caller).viewer);
      return resolve(parent, args, context, info);
    };
  }
}

export const runnerTokens = "runnerTokens";

SchemaBuilder.allowPluginReRegistration = true;
SchemaBuilder.registerPlugin(runnerTokens, RunnerTokens);
