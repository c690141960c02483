import type { Actor } from "@dugout/core/kernel";
import { builder } from "../builder.ts";

export const ActorType = builder.interfaceRef<Actor>("Actor").implement({
  resolveType: (actor) => (actor.kind === "PERSON" ? "Person" : "Agent"),
  fields: (t) => ({
    id: t.exposeID("id"),
    handle: t.exposeString("handle"),
    name: t.exposeString("name"),
  }),
});

export const PersonType = builder.objectRef<Actor>("Person").implement({
  interfaces: [ActorType],
  fields: (t) => ({ globalAdmin: t.exposeBoolean("globalAdmin") }),
});

builder.queryField("viewer", (t) =>
  t.field({ type: ActorType, resolve: (_, __, { viewer }) => viewer.actor }),
);
