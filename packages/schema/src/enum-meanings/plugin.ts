import SchemaBuilder, { BasePlugin, type PothosTypeConfig, type SchemaTypes } from "@pothos/core";
import { boardMeanings } from "./board.ts";
import { memoryMeanings } from "./memory.ts";
import { runMeanings } from "./runs.ts";

declare global {
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      enumMeanings: EnumMeanings<Types>;
    }
  }
}

export const meanings: Record<string, Record<string, string>> = {
  ...boardMeanings,
  ...runMeanings,
  ...memoryMeanings,
};

/** Most enums take their values from Prisma or from core, as bare names. This gives those their descriptions. */
class EnumMeanings<Types extends SchemaTypes> extends BasePlugin<Types> {
  override onTypeConfig(type: PothosTypeConfig): PothosTypeConfig {
    if (type.kind !== "Enum") return type;
    const described = Object.entries(type.values).map(([name, value]) => [
      name,
      { ...value, description: value.description ?? meanings[type.name]?.[name] },
    ]);
    return { ...type, values: Object.fromEntries(described) };
  }
}

export const enumMeanings = "enumMeanings";

SchemaBuilder.allowPluginReRegistration = true;
SchemaBuilder.registerPlugin(enumMeanings, EnumMeanings);
