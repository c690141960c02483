import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import { FileText } from "../memory/editing.ts";
import { Rule } from "./rule-row.tsx";

const AgentSettings = graphql(`
  fragment AgentSettings on Agent {
    __typename id handle name runtime model maxOutputTokens reasoningEffort monthlyCostLimit command maxConcurrentRuns paused connected disconnection
    manager { id handle name }
    credential { id }
    program
    runner { id name }
  }
`);

export const AgentQuery = graphql(
  `query Agent($key: String!, $handle: String!) {
    project(key: $key) {
      id
      agent(handle: $handle) {
        ...AgentSettings folder viewerCanEdit viewerCanRetire
        prompt { ...FileText }
        learnedRules { ...Rule }
      }
    }
  }`,
  [AgentSettings, FileText, Rule],
);

export type Agent = ResultOf<typeof AgentQuery>["project"]["agent"];

export const UpdateAgent = graphql(
  `mutation UpdateAgent($input: UpdateAgentInput!) { updateAgent(input: $input) { ...AgentSettings } }`,
  [AgentSettings],
);

export const runtimes: Record<Enum<"Runtime">, { label: string; hint: string }> = {
  MODEL: { label: "Model", hint: "Dugout calls the model and runs its tools." },
  ACP: { label: "Coding agent", hint: "Dugout starts a program such as Claude Code or Codex in a sandbox." },
  EXTERNAL: { label: "External", hint: "A program of yours claims its runs through the API, with a token." },
};

export const ON_A_RUNNER = {
  label: "Runner",
  hint: "A coding agent such as Claude Code or Codex, on a person's own machine and plan.",
};

/** In a few words, for beside its name. */
export function runsOn(agent: {
  runtime: Enum<"Runtime">;
  model: string | null;
  runner: { name: string } | null;
}): string {
  return agent.runner ? `on ${agent.runner.name}` : (agent.model ?? runtimes[agent.runtime].label);
}

export const runtimeOptions = Object.entries(runtimes).map(([value, { label }]) => ({
  value: value as Enum<"Runtime">,
  label,
}));
