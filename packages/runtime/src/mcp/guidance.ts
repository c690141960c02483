import { activeProjects, asRefusal, type Caller, notFound } from "@dugout/core/kernel";
import { promptForSession, rulesText, starterText } from "@dugout/core/memory";
import { ProtocolError, ProtocolErrorCode, type Server } from "@modelcontextprotocol/server";

/** What MCP offers a person beside tools. */
export interface Guidance {
  instructions: string;
  attach(server: Server): void;
}

const RULES = /^dugout:\/\/projects\/(\w+)\/rules$/;

/** Each agent's prompt is an MCP prompt, named as `web-engineer`, and each project's rules are a resource. */
export async function guidanceFor(caller: Caller): Promise<Guidance> {
  const { core, viewer } = caller;
  const { directory } = viewer;
  return {
    instructions: await starterText(core, "own-session/instructions.md"),
    attach(server) {
      server.registerCapabilities({ prompts: {}, resources: {} });
      server.setRequestHandler("prompts/list", () => ({
        prompts: activeProjects(viewer).flatMap((project) =>
          directory.roster(project).map(({ handle, name }) => ({
            name: `${project.key.toLowerCase()}-${handle}`,
            description: `Work as ${name} of ${project.name}, by its instructions and learned rules`,
          })),
        ),
      }));
      server.setRequestHandler("prompts/get", ({ params: { name } }) =>
        answering(caller, async () => {
          const [, key = "", handle = ""] = /^([^-]+)-(.+)$/.exec(name) ?? notFound("prompt", name);
          const text = await promptForSession(caller, key, handle);
          return { messages: [{ role: "user" as const, content: { type: "text" as const, text } }] };
        }),
      );
      server.setRequestHandler("resources/list", () => ({
        resources: activeProjects(viewer).map(({ key, name }) => ({
          uri: `dugout://projects/${key}/rules`,
          name: `${key} rules`,
          description: `What the team of ${name} has learned`,
          mimeType: "text/markdown",
        })),
      }));
      server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
      server.setRequestHandler("resources/read", ({ params: { uri } }) =>
        answering(caller, async () => {
          const project = RULES.exec(uri)?.[1] ?? notFound("resource", uri);
          return {
            contents: [{ uri, mimeType: "text/markdown", text: await rulesText(caller, { project }) }],
          };
        }),
      );
    },
  };
}

/** The library would send any error's own words. */
async function answering<Result>({ core }: Caller, answer: () => Promise<Result>): Promise<Result> {
  try {
    return await answer();
  } catch (error) {
    const { code, message } = asRefusal(error, core.log);
    const kind = code === "UNAVAILABLE" ? ProtocolErrorCode.InternalError : ProtocolErrorCode.InvalidParams;
    throw new ProtocolError(kind, `${code}: ${message}`);
  }
}
