// A tool's definition is paid for in every request. Those that a run will hardly use are therefore folded into one,
// which lists only their names and fields. The list of tools stays the same throughout the run, as caches need.
import { quoted, refuse } from "@dugout/core/kernel";
import type { Turn } from "../runtime.ts";
import type { Tool } from "./tool.ts";
import { REGEX } from "./tool-schema.ts";

const USE_TOOL = "use_tool";

const ALWAYS = [
  "finish_run",
  "submit_review",
  "submit_retrospective",
  "submit_lessons",
  "shell",
  "read_file",
];
const MAKING = ["write_file", "edit_file"];
const PLANNING = ["create_task", "update_task", "search"];
const OVERSEEING = ["read_task", "list_projects", "list_tasks", "count_work"];
const WITHOUT_WORKSPACE = ["search", "read_memory", "write_memory", "read_diff"];

/** A result says when one of these is needed. */
const UNLISTED = ["task", "offset", "before", "after", "base", "orderBy"];
/** Of a tool with more fields than this, only the usual ones are listed. */
const LONG_LIST = 6;
const USUAL = ["title", "description", "assignee", "parent"];

export class Toolbox {
  /** What the model is sent. */
  readonly offered: Tool[];
  /** What it can call: a folded tool by its own name too. */
  readonly callable: Tool[];
  private readonly folded: Tool[];

  /** A tool that the run's prompt or briefing names is offered whole, as are the agent's outside tools. */
  constructor({
    tools,
    claim,
    agent,
    task,
    access,
  }: Pick<Turn, "tools" | "claim" | "agent" | "task" | "access">) {
    const named = `${claim.systemPrompt}\n${claim.briefing}`.match(/\b[a-z]+(?:_[a-z]+)+\b/g) ?? [];
    const writes =
      !tools.some(({ name }) => name === "shell") && !["captain", "ceo", "coach"].includes(agent.handle);
    const whole = new Set([
      ...ALWAYS,
      ...named,
      ...(task?.status === "IN_REVIEW" && task.assigneeId !== agent.id ? [] : MAKING),
      ...(agent.handle === "captain" || agent.handle === "ceo" ? PLANNING : []),
      ...(agent.handle === "ceo" ? OVERSEEING : []),
      ...(writes ? WITHOUT_WORKSPACE : []),
      ...(claim.briefing.includes("\nAttachments:") ? ["read_attachment"] : []),
    ]);
    this.folded = tools.filter(({ name, outside }) => !outside && !whole.has(name));
    const more =
      this.folded.length > 0 ? [useTool(this.folded, tools, /gem(?:ini|ma)/i.test(access.model))] : [];
    this.offered = [...tools.filter((tool) => !this.folded.includes(tool)), ...more];
    this.callable = [...tools, ...more];
  }

  /** The call that a call of `use_tool` stands for. Weaker models put the fields beside the name, or into a string. */
  unfold<Call extends { name: string; input: unknown }>(call: Call): Call {
    if (call.name !== USE_TOOL || typeof call.input !== "object") return call;
    const { name, input, ...beside } = { ...call.input } as { name?: unknown; input?: unknown };
    const given = input ?? (Object.keys(beside).length > 0 ? beside : null);
    return typeof name === "string" && given !== null ? { ...call, name, input: parsed(given) } : call;
  }

  /** What a model that has got a folded tool's input wrong has not been shown. */
  helpFor(name: string): string | undefined {
    const tool = this.folded.find((each) => each.name === name);
    return tool && definitionOf(tool);
  }
}

/** Google's models take no object whose fields are not declared, so for them the input comes `asText`. */
function useTool(folded: Tool[], all: Tool[], asText: boolean): Tool {
  const signatures = folded.map(({ name, inputSchema: { properties = {} } }) => {
    const fields = Object.entries(properties).filter(([field]) => !UNLISTED.includes(field));
    const listed = fields.length > LONG_LIST ? fields.filter(([field]) => USUAL.includes(field)) : fields;
    const names = listed.map(([field, { type, description }]) =>
      type === "array" ? `${field}[]` : description === REGEX ? `${field}:${REGEX}` : field,
    );
    return `${name}(${[...names, ...(listed === fields ? [] : ["…"])].join(" ")})`;
  });
  return {
    name: USE_TOOL,
    description: `Calls one of these; without \`input\`, explains it. Most take a \`task\` key, by default yours. ${signatures.join(" ")}`,
    inputSchema: {
      type: "object",
      properties: {
        name: { type: "string" },
        input: asText ? { type: "string", description: "A JSON object" } : { type: "object" },
      },
      required: ["name"],
    },
    readOnly: true,
    async call(given) {
      const { name } = { ...(given as object) } as { name?: unknown };
      const tool =
        all.find((each) => each.name === name) ??
        refuse(
          "NOT_FOUND",
          `You have no tool ${quoted(String(name))}. Use one of ${folded.map((each) => each.name).join(", ")}.`,
        );
      // An error, so that a run whose model took this for the call itself does not end on it.
      return {
        text: `Not called, since you gave no \`input\`; {} will do where nothing is required. ${definitionOf(tool)}`,
        isError: true,
      };
    },
  };
}

function definitionOf({ name, description, inputSchema }: Tool): string {
  return `${name}: ${description} Its input: ${JSON.stringify(inputSchema)}`;
}

function parsed(input: unknown): unknown {
  try {
    return typeof input === "string" ? JSON.parse(input) : input;
  } catch {
    return input;
  }
}
