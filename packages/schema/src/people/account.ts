import type { SignInSession } from "@dugout/core/kernel";
import {
  type AccountState,
  accountStates,
  beginSecondFactor,
  confirmSecondFactor,
  endSession,
  listSessions,
  removeSecondFactor,
  unlinkSingleSignOn,
} from "@dugout/core/team";
import { builder } from "../builder.ts";
import { batched } from "../loaders.ts";
import { PersonType } from "./actor.ts";

const AccountType = builder.objectRef<AccountState>("Account").implement({
  fields: (t) => ({
    hasSignedIn: t.exposeBoolean("hasSignedIn"),
    hasSecondFactor: t.exposeBoolean("hasSecondFactor"),
    hasSingleSignOn: t.exposeBoolean("hasSingleSignOn", {
      description: "An account of the company's provider is linked to them.",
    }),
    linkExpiresAt: t.expose("linkExpiresAt", {
      type: "DateTime",
      nullable: true,
      description: "When their unused sign-in link ends, if they have one.",
    }),
  }),
});

const SessionType = builder.objectRef<SignInSession>("Session").implement({
  fields: (t) => ({
    id: t.exposeID("id"),
    userAgent: t.string({ nullable: true, resolve: ({ userAgent }) => userAgent || null }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    lastUsedAt: t.expose("updatedAt", { type: "DateTime", description: "To within a day." }),
    current: t.boolean({ resolve: ({ id }, _, { viewer }) => id === viewer.sessionId }),
  }),
});

const loadAccount = batched(({ core }, ids: readonly string[]) => accountStates(core, ids));

builder.objectField(PersonType, "account", (t) =>
  t.field({
    type: AccountType,
    nullable: true,
    description: "Shown to global admins only.",
    resolve: ({ id }, _, context) => (context.viewer.actor.globalAdmin ? loadAccount(context, id) : null),
  }),
);

builder.queryField("sessions", (t) =>
  t.field({
    type: [SessionType],
    description: "The browsers in which you are signed in, newest first.",
    resolve: (_, __, caller) => listSessions(caller),
  }),
);

builder.mutationFields((t) => ({
  endSession: t.boolean({
    description: "Signs one of your browsers out.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => endSession(caller, args),
  }),
  beginSecondFactor: t.string({
    description: "For a person in a browser: the `otpauth:` address for their authenticator app.",
    resolve: (_, __, caller) => beginSecondFactor(caller, {}),
  }),
  confirmSecondFactor: t.stringList({
    description: "With a code from the app, turns it on and gives the recovery codes, this once.",
    args: { code: t.arg.string({ required: true }) },
    resolve: (_, args, caller) => confirmSecondFactor(caller, args),
  }),
  removeSecondFactor: t.field({
    type: PersonType,
    description: "Your own takes a code. A global admin removes anybody's without one.",
    args: { person: t.arg.id({ required: true }), code: t.arg.string() },
    resolve: (_, args, caller) => removeSecondFactor(caller, args),
  }),
  unlinkSingleSignOn: t.field({
    type: PersonType,
    description:
      "For global admins. The provider's next account that signs in with their address is linked instead.",
    args: { person: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => unlinkSingleSignOn(caller, args),
  }),
}));
