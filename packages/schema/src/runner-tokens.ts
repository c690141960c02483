import { type Caller, refuseRunner } from "@dugout/core/kernel";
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

const ROOTS = ["Query", "Mutation", "Subscription"];
/** Their types hold only scalars and each other, so nothing else can be reached through them. */
const FOR_RUNNERS = ["connectRunner", "disconnectRunner", "claimRunnerRun", "runnerOffers"];

/** A runner's token opens no root field but these, whatever the others would check for themselves. */
class RunnerTokens<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(resolve: Resolver<Types>, field: PothosOutputFieldConfig<Types>): Resolver<Types> {
    if (!ROOTS.includes(field.parentType) || FOR_RUNNERS.includes(field.name)) return resolve;
    return (parent, args, context, info) =>
      (context as Caller).viewer.runner ? refuseRunner() : resolve(parent, args, context, info);
  }

  override wrapSubscribe(
    subscribe: Resolver<Types> | undefined,
    field: PothosOutputFieldConfig<Types>,
  ): Resolver<Types> | undefined {
    return subscribe && this.wrapResolve(subscribe, field);
  }
}

export const runnerTokens = "runnerTokens";

SchemaBuilder.allowPluginReRegistration = true;
SchemaBuilder.registerPlugin(runnerTokens, RunnerTokens);
