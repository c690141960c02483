import { storableDeep } from "@dugout/core/kernel";
import SchemaBuilder, { BasePlugin, type PothosOutputFieldConfig, type SchemaTypes } from "@pothos/core";
import type { GraphQLFieldResolver } from "graphql";

declare global {
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      storableArguments: StorableArguments<Types>;
    }
  }
}

type Resolver<Types extends SchemaTypes> = GraphQLFieldResolver<unknown, Types["Context"], object>;

/** No resolver sees a NUL or half a surrogate pair, which the database would refuse even to look for. */
class StorableArguments<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(resolve: Resolver<Types>, field: PothosOutputFieldConfig<Types>): Resolver<Types> {
    if (Object.keys(field.args).length === 0) return resolve;
    return (parent, args, context, info) => resolve(parent, storableDeep(args), context, info);
  }

  override wrapSubscribe(
    subscribe: Resolver<Types> | undefined,
    field: PothosOutputFieldConfig<Types>,
  ): Resolver<Types> | undefined {
    return subscribe && this.wrapResolve(subscribe, field);
  }
}

export const storableArguments = "storableArguments";

SchemaBuilder.allowPluginReRegistration = true;
SchemaBuilder.registerPlugin(storableArguments, StorableArguments);
