import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { CheckField } from "../ui/fields.tsx";

const Teams = graphql(`
  query TeamsToGive {
    projects {
      id key name viewerCanAdminister
      agents { __typename id handle name runtime paused connected runner { id name revoked } }
    }
  }
`);

export type Team = ResultOf<typeof Teams>["projects"][number];

/** The projects whose agents the viewer may give to a runner. */
export function useTeams(): Team[] | undefined {
  return useRead(Teams, {}).data?.projects.filter(({ viewerCanAdminister }) => viewerCanAdminister);
}

/** The agents that nothing runs yet, or any longer. */
export function unservedAgents(teams: readonly Team[]): string[] {
  return teams
    .flatMap(({ agents }) => agents)
    .filter(
      ({ connected, paused, runtime, runner }) =>
        runner?.revoked ?? (!connected && !paused && runtime !== "EXTERNAL"),
    )
    .map(({ id }) => id);
}

interface AgentChoiceProps {
  teams: readonly Team[];
  value: string[];
  onChange(value: string[]): void;
}

export function AgentChoice({ teams, value, onChange }: AgentChoiceProps): ReactNode {
  return teams.map(({ id, name, agents }) => (
    <fieldset key={id} className="runner-choice">
      <legend>{name}</legend>
      {agents.map((agent) => (
        <CheckField
          key={agent.id}
          label={agent.name}
          hint={
            agent.runner?.revoked === false
              ? `Now on ${agent.runner.name}`
              : agent.connected && "Now runs elsewhere"
          }
          value={value.includes(agent.id)}
          onChange={(chosen) =>
            onChange(chosen ? [...value, agent.id] : value.filter((each) => each !== agent.id))
          }
        />
      ))}
    </fieldset>
  ));
}
