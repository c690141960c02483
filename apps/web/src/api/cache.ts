import { cacheExchange, type Data, type KeyingConfig } from "@urql/exchange-graphcache";
import possibleTypes from "../generated/possible-types.json";

/** A type without an id is stored inside its parent. So is a program, whose id is its own only on its runner. */
const keys: KeyingConfig = new Proxy(
  {},
  {
    get: (_, type) => (data: Data) =>
      type === "Program" ? null : ((data.id ?? data.oid ?? null) as string | null),
  },
);

export const cache = cacheExchange({
  keys,
  possibleTypes,
  optimistic: {
    // Shown in the next frame, and taken back if the server refuses. A field left undefined keeps its value.
    updateTask(args, _cache, { variables }) {
      const { task, title, status, priority, dueOn } = args.input as Record<string, string | undefined>;
      return {
        __typename: "Task",
        id: task,
        title,
        status,
        priority,
        dueOn,
        ...(variables.shown as Partial<Data>),
      };
    },
  },
});
