import { graphql, type ResultOf } from "../api/graphql.ts";

export const Program = graphql(`fragment Program on Program { id name version problem limitedUntil }`);
export type Program = ResultOf<typeof Program>;

export const RunnersQuery = graphql(
  `query Runners {
    runners {
      id name machine online onServer lastContactAt viewerIsOwner viewerCanRevoke
      owner { __typename id handle name }
      programs { ...Program }
      agents { __typename id handle name program model project { id key } }
      offeredTo { id key }
      usage { runs inputTokens cachedTokens outputTokens }
    }
  }`,
  [Program],
);
export type Runner = ResultOf<typeof RunnersQuery>["runners"][number];

export const GiveAgent = graphql(`
  mutation GiveAgent($input: GiveAgentInput!) {
    giveAgentToRunner(input: $input) { id runtime model program connected disconnection runner { id name } }
  }
`);

export const UpdateRunner = graphql(
  `mutation UpdateRunner($input: UpdateRunnerInput!) { updateRunner(input: $input) { id name } }`,
);

/** The first that can run. */
export function usualProgram(programs: readonly Pick<Program, "id" | "problem">[]): string {
  return (programs.find(({ problem }) => !problem) ?? programs[0])?.id ?? "";
}

export function programOptions(
  programs: readonly Pick<Program, "id" | "name">[],
): { value: string; label: string }[] {
  return programs.map(({ id, name }) => ({ value: id, label: name }));
}
