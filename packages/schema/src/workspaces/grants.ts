import type { Actor } from "@dugout/core/kernel";
import {
  type AcpPreset,
  acpPresets,
  type Grants,
  hasWorkspace,
  type McpServer,
  machineOf,
  noGrants,
  removeMcpServer,
  setAgentSecret,
  setMcpServer,
  storedGrants,
  updateGrants,
} from "@dugout/core/workspaces";
import { AgentType } from "../agents/agent.ts";
import { asInput, builder } from "../builder.ts";
import { ProviderType } from "../credentials/credential.ts";
import { batched } from "../loaders.ts";

const REPLACE = "With false, a name that is taken is a `CONFLICT`. Otherwise what has that name is replaced.";

const McpServerType = builder.objectRef<McpServer>("McpServer").implement({
  description: "An outside MCP server. The agent gets its tools as `<name>_<tool>`.",
  fields: (t) => ({
    name: t.exposeString("name"),
    url: t.exposeString("url", { nullable: true }),
    command: t.exposeStringList("command", { description: "Empty where it has a `url`." }),
    hasToken: t.boolean({ resolve: (server) => server.sealedToken !== null }),
  }),
});

const GrantsType = builder.objectRef<Grants & { agent: Actor }>("Grants").implement({
  description: "What an agent may reach outside the server. A change applies from its next run on.",
  fields: (t) => ({
    workspace: t.boolean({
      description: "A folder for each task, with shell and file tools. An ACP agent always has one.",
      resolve: (grants, _, { core }) => hasWorkspace(core, grants.agent, grants),
    }),
    hosts: t.exposeStringList("hosts"),
    inTrials: t.exposeBoolean("inTrials", {
      description:
        "Its replays get the secrets, the MCP servers and all the hosts too, and so can act outside.",
    }),
    downloadOnlyHosts: t.exposeStringList("downloadOnlyHosts", {
      description:
        "Those of its hosts from which it may only download. They begin as the package registries.",
    }),
    secrets: t.stringList({
      description: "The names of the variables. Their values cannot be read.",
      resolve: (grants) => Object.keys(grants.secrets).sort(),
    }),
    mcpServers: t.expose("mcpServers", { type: [McpServerType] }),
  }),
});

const loadGrants = batched(async ({ core }, ids: readonly string[]) => {
  const stored = await storedGrants(core, ids);
  return ids.map((id) => stored.get(id) ?? noGrants(id));
});

builder.objectField(AgentType, "grants", (t) =>
  t.field({
    type: GrantsType,
    nullable: true,
    description: "Null unless the viewer is a global admin.",
    resolve: async (agent, _, context) =>
      context.viewer.actor.globalAdmin ? { ...(await loadGrants(context, agent.id)), agent } : null,
  }),
);

const AcpPresetType = builder.objectRef<AcpPreset>("AcpPreset").implement({
  description: "A coding agent that Dugout knows how to set up. Give an ACP agent its `command`.",
  fields: (t) => ({
    name: t.exposeString("name"),
    title: t.exposeString("title"),
    command: t.exposeStringList("command"),
    providers: t.expose("providers", { type: [ProviderType] }),
    install: t.exposeString("install", { description: "The command that installs it on the server." }),
    installed: t.boolean({
      resolve: async (preset, _, { core }) => (await machineOf(core)).isInstalled(preset.command[0]),
    }),
    note: t.exposeString("note", { nullable: true }),
  }),
});

builder.queryFields((t) => ({
  acpPresets: t.field({ type: [AcpPresetType], resolve: () => acpPresets }),
  sandboxProblem: t.string({
    nullable: true,
    description: "Why no sandbox works on this server, with the fix. Null where one does.",
    resolve: async (_, __, { core }) => (await machineOf(core)).sandboxProblem(),
  }),
}));

const UpdateGrantsInput = builder.inputType("UpdateGrantsInput", {
  fields: (t) => ({
    agent: t.id({ required: true }),
    workspace: t.boolean(),
    inTrials: t.boolean(),
    hosts: t.stringList({
      description:
        "The whole list: `example.com`, `*.example.com` or an address, with a port unless that is 80 or 443. Null brings the package registries back.",
    }),
    downloadOnlyHosts: t.stringList({
      description:
        "The whole list, written as `hosts`. Leave a registry out to let the agent publish there. Null brings the package registries back.",
    }),
  }),
});

const SetMcpServerInput = builder.inputType("SetMcpServerInput", {
  description: "Adds a server, or replaces the one of this name. It has a `url` or a `command`.",
  fields: (t) => ({
    agent: t.id({ required: true }),
    replace: t.boolean({ description: REPLACE }),
    name: t.string({ required: true }),
    url: t.string({ description: "Streamable HTTP." }),
    token: t.string({ description: "A bearer token for `url`. Absent keeps it, and null removes it." }),
    command: t.stringList({
      description: "Runs in a sandbox of its own, with the agent's hosts and secrets.",
    }),
  }),
});

builder.mutationFields((t) => ({
  updateGrants: t.field({
    type: AgentType,
    description: "Says whether an agent has a workspace, and which hosts it may reach. For global admins.",
    args: { input: t.arg({ type: UpdateGrantsInput, required: true }) },
    resolve: (_, { input }, caller) => updateGrants(caller, asInput(input)),
  }),
  setAgentSecret: t.field({
    type: AgentType,
    description: "An environment variable in the agent's sandbox. A null value removes it.",
    args: {
      agent: t.arg.id({ required: true }),
      name: t.arg.string({ required: true }),
      value: t.arg.string(),
      replace: t.arg.boolean({ description: REPLACE }),
    },
    resolve: (_, args, caller) => setAgentSecret(caller, args),
  }),
  setMcpServer: t.field({
    type: AgentType,
    description: "Gives an agent the tools of an MCP server. For global admins.",
    args: { input: t.arg({ type: SetMcpServerInput, required: true }) },
    resolve: (_, { input }, caller) => setMcpServer(caller, input),
  }),
  removeMcpServer: t.field({
    type: AgentType,
    description: "Takes an MCP server from an agent. For global admins.",
    args: { agent: t.arg.id({ required: true }), name: t.arg.string({ required: true }) },
    resolve: (_, args, caller) => removeMcpServer(caller, args),
  }),
}));
