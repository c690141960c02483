import { z } from "zod";
import {
  type Actor,
  type CallerDraft,
  filledText,
  findActor,
  globalOperation,
  notFound,
  reference,
  refuse,
  seal,
  text,
} from "../kernel/index.ts";
import { type Grants, noGrants } from "./grants.ts";
import { defaultHosts, grantedHost } from "./hosts.ts";
import { token } from "./repository-input.ts";

const MOST_OF_A_KIND = 50;
/** The sandbox sets these itself, or they would change how the program that builds it behaves. */
const RESERVED = /^(PATH|HOME|TMPDIR|NODE_OPTIONS|GCONV_PATH|(HTTPS?|ALL|NO)_PROXY|(LD|DYLD|DUGOUT)_.*)$/i;

const replace = z.boolean().nullish();

function requireFreeName(taken: boolean, what: string, name: string): void {
  if (taken)
    refuse(
      "CONFLICT",
      `This agent has ${what} named ${name} already. Choose another name, or change that one.`,
      { field: "name" },
    );
}

export const updateGrants = globalOperation({
  input: z.object({
    agent: reference,
    workspace: z.boolean().optional(),
    /** Null brings the package registries back. */
    hosts: z.array(grantedHost).max(200).nullish(),
    inTrials: z.boolean().optional(),
    /** Null stands for the registries. A host here that is not granted is not reached at all. */
    downloadOnlyHosts: z.array(grantedHost).max(200).nullish(),
  }),
  handle: (draft, { agent, workspace, hosts, downloadOnlyHosts, inTrials }) =>
    changeGrants(draft, agent, (grants) => ({
      workspace: workspace ?? grants.workspace,
      inTrials: inTrials ?? grants.inTrials,
      hosts: hosts === undefined ? grants.hosts : [...new Set(hosts ?? defaultHosts)],
      downloadOnlyHosts:
        downloadOnlyHosts === undefined
          ? grants.downloadOnlyHosts
          : [...new Set(downloadOnlyHosts ?? defaultHosts)],
    })),
});

export const setAgentSecret = globalOperation({
  input: z.object({
    agent: reference,
    name: text(100)
      .trim()
      .regex(/^[A-Za-z]\w*$/, "must suit an environment variable: letters, digits and _, a letter first")
      .refine((name) => !RESERVED.test(name), "is a variable that the sandbox sets itself. Choose another"),
    /** Null removes it. */
    value: filledText(16_000)
      .trim()
      .min(6, "is under 6 characters, too short to be masked in logs. Put what is no secret in the prompt")
      .nullish(),
    replace,
  }),
  handle: (draft, { agent, name, value, replace }) =>
    changeGrants(draft, agent, (grants) => {
      if (replace === false) requireFreeName(Object.hasOwn(grants.secrets, name), "a secret", name);
      const { [name]: _, ...others } = grants.secrets;
      return { secrets: value ? { ...others, [name]: seal(draft.core, value) } : others };
    }),
});

const serverName = reference
  .toLowerCase()
  .regex(/^[a-z][a-z0-9-]{0,19}$/, "must be up to 20 letters, digits and -, a letter first");

export const setMcpServer = globalOperation({
  input: z.object({
    agent: reference,
    name: serverName,
    url: z.url({ protocol: /^https?$/, error: "is not an http or https address" }).nullish(),
    command: z.array(text(4000)).max(100).nullish(),
    /** Absent keeps the stored one, as long as it goes to the same origin. */
    token: token.nullish(),
    replace,
  }),
  handle: (draft, { agent, name, url = null, command, token, replace }) =>
    changeGrants(draft, agent, ({ mcpServers }) => {
      if (Boolean(url) === Boolean(command?.[0]?.trim()))
        refuse("BAD_INPUT", "An MCP server has either a `url` or a `command`. Give one of them.");
      if (url && (new URL(url).username || new URL(url).password))
        refuse("BAD_INPUT", "The `url` holds a credential. Take it out, and give it as `token`.");
      if (token && !url)
        refuse("BAD_INPUT", "A `token` goes with a `url`. A command gets the agent's secrets as variables.");
      const earlier = mcpServers.find((server) => server.name === name);
      if (replace === false) requireFreeName(earlier !== undefined, "an MCP server", name);
      const kept =
        token === undefined && url && earlier?.url && new URL(url).origin === new URL(earlier.url).origin;
      const sealedToken = token ? seal(draft.core, token) : kept ? earlier.sealedToken : null;
      const server = { name, url, command: url ? [] : (command ?? []), sealedToken };
      return { mcpServers: [...mcpServers.filter((each) => each !== earlier), server] };
    }),
});

export const removeMcpServer = globalOperation({
  input: z.object({ agent: reference, name: serverName }),
  handle: (draft, { agent, name }) =>
    changeGrants(draft, agent, ({ mcpServers }) => ({
      mcpServers: mcpServers.filter((server) => server.name !== name),
    })),
});

async function changeGrants(
  draft: CallerDraft,
  id: string,
  change: (grants: Grants) => Partial<Grants>,
): Promise<Actor> {
  const agent = findActor(draft.viewer, id);
  if (agent.kind !== "AGENT") notFound("agent", id);
  const stored = (await draft.row("Grant", agent.id)) as Grants | undefined;
  const grants = stored ?? noGrants(agent.id);
  const changed = { ...grants, ...change(grants) };
  if (Math.max(Object.keys(changed.secrets).length, changed.mcpServers.length) > MOST_OF_A_KIND) {
    const message = `An agent has at most ${MOST_OF_A_KIND} secrets and as many MCP servers. Remove one first.`;
    refuse("TOO_LARGE", message, { limit: MOST_OF_A_KIND });
  }
  if (stored) draft.update("Grant", stored, changed);
  else draft.insert("Grant", changed);
  return agent;
}
