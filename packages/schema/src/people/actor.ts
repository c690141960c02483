import type { Actor } from "@dugout/core/kernel";
import { builder } from "../builder.ts";

/** Somebody who has written on the forge, and need have no account here. */
export interface ForgeUser extends Pick<Actor, "id" | "handle" | "name"> {
  kind: "FORGE";
}

/** A name that an import has brought. */
export interface ImportedUser extends Pick<Actor, "id" | "handle" | "name"> {
  kind: "IMPORTED";
}

export function importedUser(name: string | null): ImportedUser {
  return { kind: "IMPORTED", id: `imported:${name ?? ""}`, handle: "", name: name ?? "Unknown author" };
}

export const ActorType = builder.interfaceRef<Actor | ForgeUser | ImportedUser>("Actor").implement({
  resolveType: (actor) =>
    ({ PERSON: "Person", AGENT: "Agent", FORGE: "ForgeUser", IMPORTED: "ImportedUser" })[actor.kind],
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

builder.objectRef<ForgeUser>("ForgeUser").implement({
  description:
    "The author of what was written on a forge. Its handle is the forge's, and no mention reaches it.",
  interfaces: [ActorType],
});

builder.objectRef<ImportedUser>("ImportedUser").implement({
  description:
    "The author of what was imported. It is only a name, whoever has the same one here, and its handle is empty.",
  interfaces: [ActorType],
});

builder.queryField("viewer", (t) =>
  t.field({ type: ActorType, resolve: (_, __, { viewer }) => viewer.actor }),
);
