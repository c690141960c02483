import type { SignInLink } from "@dugout/core/kernel";
import { createSignInLink } from "@dugout/core/team";
import { builder } from "../builder.ts";

const SignInLinkType = builder.objectRef<SignInLink>("SignInLink").implement({
  fields: (t) => ({
    url: t.exposeString("url", { description: "Relative to the server, unless DUGOUT_PUBLIC_URL is set." }),
    expiresAt: t.expose("expiresAt", { type: "DateTime" }),
  }),
});

builder.mutationField("createSignInLink", (t) =>
  t.field({
    type: SignInLinkType,
    description: "For global admins: a one-time link that invites a person or replaces a forgotten password.",
    args: { person: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => createSignInLink(caller, args),
  }),
);
