import { createSignInLink, invitePerson, type PersonsLink, withdrawSignInLink } from "@dugout/core/team";
import { builder } from "../builder.ts";
import { PersonType } from "./actor.ts";
import { RoleType } from "./people.ts";

const SignInLinkType = builder.objectRef<PersonsLink>("SignInLink").implement({
  fields: (t) => ({
    url: t.exposeString("url", { description: "Relative to the server, unless DUGOUT_PUBLIC_URL is set." }),
    expiresAt: t.expose("expiresAt", { type: "DateTime" }),
    person: t.expose("person", { type: PersonType }),
  }),
});

const InvitePersonInput = builder.inputType("InvitePersonInput", {
  fields: (t) => ({
    handle: t.string({ required: true }),
    name: t.string({ required: true }),
    email: t.string({ required: true }),
    globalAdmin: t.boolean(),
    project: t.string(),
    role: t.field({ type: RoleType, description: "In `project`. MEMBER unless given." }),
  }),
});

builder.mutationFields((t) => ({
  invitePerson: t.field({
    type: SignInLinkType,
    description:
      "For global admins: makes a person, their role and their link. It can be repeated until they have signed in.",
    args: { input: t.arg({ type: InvitePersonInput, required: true }) },
    resolve: (_, { input }, caller) => invitePerson(caller, input),
  }),
  createSignInLink: t.field({
    type: SignInLinkType,
    description:
      "For global admins: a one-time link that invites a person or replaces a forgotten password. It ends their earlier link.",
    args: { person: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => createSignInLink(caller, args),
  }),
  withdrawSignInLink: t.field({
    type: PersonType,
    description: "For global admins: ends a person's unused link.",
    args: { person: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => withdrawSignInLink(caller, args),
  }),
}));
