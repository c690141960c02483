import { type Caller, permitWriting } from "@dugout/core/kernel";
import SchemaBuilder, { BasePlugin, type PothosOutputFieldConfig, type SchemaTypes } from "@pothos/core";
import type { GraphQLFieldResolver } from "graphql";

declare global {
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      readOnlyTokens: ReadOnlyTokens<Types>;
    }
  }
}

type Resolver<Types extends SchemaTypes> = GraphQLFieldResolver<unknown, Types["Context"], object>;

/** A read-only token has a viewer's role, and a viewer may still change what is their own, such as their inbox. */
class ReadOnlyTokens<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(resolve: Resolver<Types>, field: PothosOutputFieldConfig<Types>): Resolver<Types> {
    if (field.parentType !== "Mutation") return resolve;
    return (parent, args, context, info) => {
      permitWriting((context as Caller).viewer);
      return resolve(parent, args, context, info);
    };
  }
}

export const readOnlyTokens = "readOnlyTokens";

SchemaBuilder.allowPluginReRegistration = true;
SchemaBuilder.registerPlugin(readOnlyTokens, ReadOnlyTokens);
