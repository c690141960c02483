import type { AuditArea, AuditEntry } from "@dugout/core/kernel";
import { readAuditLog } from "@dugout/core/team";
import { builder } from "../builder.ts";
import { connection, forwardArgs } from "../connections.ts";

const areas = {
  SIGN_IN: { description: "Sign-ins and failed ones, passwords, sessions and authenticator apps." },
  PEOPLE: { description: "People, global admins and sign-in links." },
  ROLES: { description: "People's roles in projects." },
  TOKENS: { description: "People's and agents' tokens." },
  CREDENTIALS: { description: "Model providers and their keys." },
  AGENTS: { description: "The roster, and each agent's settings." },
  GRANTS: { description: "What an agent may reach: hosts, secrets and MCP servers." },
  REPOSITORIES: { description: "Repositories, who may merge, and their commands." },
  PROJECTS: { description: "Projects, with their budgets and limits." },
  WEBHOOKS: { description: "Webhooks." },
} satisfies Record<AuditArea, unknown>;

const AuditAreaType = builder.enumType("AuditArea", { values: areas });

const AuditEntryType = builder.objectRef<AuditEntry>("AuditEntry").implement({
  description: "It names things as they were called then.",
  fields: (t) => ({
    id: t.exposeID("id"),
    at: t.expose("at", { type: "DateTime" }),
    area: t.expose("area", { type: AuditAreaType }),
    actor: t.exposeString("actor", { nullable: true, description: "A handle. Null where the server acted." }),
    token: t.exposeString("token", { nullable: true, description: "The name of the token that they used." }),
    project: t.exposeString("project", { nullable: true, description: "A key." }),
    text: t.exposeString("text"),
  }),
});

const AuditConnection = connection<AuditEntry>("AuditEntry", AuditEntryType);

builder.queryField("auditLog", (t) =>
  t.field({
    type: AuditConnection,
    description: "For global admins, newest first. `GET /audit.csv` takes the same filters.",
    args: {
      area: t.arg({ type: AuditAreaType }),
      actor: t.arg.string(),
      project: t.arg.string(),
      text: t.arg.string(),
      since: t.arg({ type: "DateTime" }),
      until: t.arg({ type: "DateTime" }),
      ...forwardArgs,
    },
    resolve: (_, args, caller) => readAuditLog(caller, args),
  }),
);
