import { type Pairing, standingIn } from "@dugout/core/kernel";
import {
  answerPairing,
  createToken,
  findPairing,
  listTokens,
  type NewToken,
  revokeToken,
} from "@dugout/core/team";
import { builder } from "../builder.ts";
import { ProjectType } from "../projects/project.ts";

const TokenType = builder.prismaObject("Token", {
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name"),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    expiresAt: t.expose("expiresAt", { type: "DateTime", nullable: true }),
    lastUsedAt: t.expose("lastUsedAt", { type: "DateTime", nullable: true }),
    readOnly: t.exposeBoolean("readOnly"),
    oneProject: t.boolean({
      description: "It reaches only one project, which is `project` if you can see that.",
      resolve: ({ projectId }) => projectId !== null,
    }),
    project: t.field({
      type: ProjectType,
      nullable: true,
      resolve: ({ projectId }, _, { viewer }) =>
        projectId && standingIn(viewer, projectId) ? viewer.directory.projects.get(projectId) : null,
    }),
  }),
});

const NewTokenType = builder.objectRef<NewToken>("NewToken").implement({
  fields: (t) => ({
    id: t.exposeID("id"),
    secret: t.exposeString("secret", { description: "Shown this once." }),
  }),
});

export const PairingType = builder.objectRef<Pairing>("Pairing").implement({
  description: "A program that waits for a token.",
  fields: (t) => ({
    code: t.exposeString("code"),
    name: t.exposeString("name", { description: "What the program calls itself. Nothing vouches for it." }),
    origin: t.exposeString("origin", { nullable: true, description: "Of the web page that asked." }),
    project: t.exposeString("project", {
      nullable: true,
      description: "The key of the one project that it asks for.",
    }),
    readOnly: t.exposeBoolean("readOnly"),
  }),
});

const limitArgs = builder.args((t) => ({
  expiresAt: t.field({
    type: "DateTime",
    description: "By default when the caller's own token does, if ever.",
  }),
  project: t.string({ description: "A person's token then reaches only this project." }),
  readOnly: t.boolean({ description: "A person's token then changes nothing." }),
}));

builder.queryFields((t) => ({
  tokens: t.field({
    type: [TokenType],
    description: "Your own, or those of a person or an agent whose tokens you look after.",
    args: { actor: t.arg.id() },
    resolve: (_, { actor }, caller) => listTokens(caller, actor ?? caller.viewer.actor.id),
  }),
  viewerToken: t.field({
    type: TokenType,
    nullable: true,
    description: "The token that you sent. Null for a session, a run's token and DUGOUT_ADMIN_TOKEN.",
    resolve: (_, __, { viewer }) => viewer.token,
  }),
  pairing: t.field({
    type: PairingType,
    description: "For a person in a browser.",
    args: { code: t.arg.string({ required: true }) },
    resolve: (_, { code }, caller) => findPairing(caller, code),
  }),
}));

builder.mutationFields((t) => ({
  createToken: t.field({
    type: NewTokenType,
    description: "Makes a bearer token that acts as a person or an agent.",
    args: { actor: t.arg.id({ required: true }), name: t.arg.string({ required: true }), ...limitArgs },
    resolve: (_, args, caller) => createToken(caller, args),
  }),
  revokeToken: t.boolean({
    description: "Ends a token at once, and closes its sockets.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => revokeToken(caller, args),
  }),
  answerPairing: t.boolean({
    description:
      "For a person in a browser: gives the waiting program a token that acts as them, or declines.",
    args: {
      code: t.arg.string({ required: true }),
      approve: t.arg.boolean({ required: true }),
      ...limitArgs,
    },
    resolve: (_, args, caller) => answerPairing(caller, args),
  }),
}));
