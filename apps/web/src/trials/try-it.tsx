import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { useProject } from "../shell/project.ts";
import { useDraft } from "../ui/drafts.ts";
import { TrialButton } from "./start-trial.tsx";
import { TrialNote } from "./trial-note.tsx";

const ProposalTrials = graphql(`
  query ProposalTrials($key: String!, $proposal: ID!) {
    project(key: $key) { id viewerCanSteer trials(first: 1, proposal: $proposal) { nodes { id } } }
  }
`);

export function ProveRule({ rule }: { rule: string }): ReactNode {
  const { key, viewerCanSteer } = useProject();
  return (
    viewerCanSteer && (
      <TrialButton
        small
        look="quiet"
        icon={undefined}
        input={{ project: key, rule }}
        title="Does this rule help?"
        description="Its agent does its cases again, with the rule and without it. Nothing on the board changes."
      >
        Prove it
      </TrialButton>
    )
  );
}

interface EditProps {
  path: string;
  /** The commit that the edit began from. */
  base: string;
  content: string;
}

/** For the editor: its button, and the result of the last try, which outlasts a look at the trial's page. */
export function useTryEdit({ path, base, content }: EditProps): { button: ReactNode; result: ReactNode } {
  const { key, viewerCanSteer } = useProject();
  const tried = useDraft<{ id: string; base: string; content: string }>(`tried:${path}`);
  const last = tried.value?.base === base ? tried.value : undefined;
  return {
    button: viewerCanSteer && path.split("/")[2] !== "cases" && (
      <TrialButton
        input={{ project: key, candidate: { files: [{ path, content }] } }}
        title="Does this edit break anything?"
        description="The agents that it affects do their cases again, with the file as it is and as you have it. Nothing is committed."
        onStarted={(id) => tried.set({ id, base, content })}
      >
        Try it
      </TrialButton>
    ),
    result: last && (
      <TrialNote id={last.id} stale={last.content === content ? [] : ["You have edited the text since."]} />
    ),
  };
}

/** A proposal's latest trial, and the button for one while it waits. */
export function useTryProposal(
  proposal: string,
  key: string | undefined,
): { button: ReactNode; result: ReactNode } {
  const project = useRead(ProposalTrials, { key: key ?? "", proposal }, { pause: !key }).data?.project;
  const last = project?.trials.nodes[0];
  return {
    button: key && project?.viewerCanSteer && (
      <TrialButton
        input={{ project: key, proposal }}
        title="Does this proposal help?"
        description="The agents that it affects do their cases again, with the memory as it is and as proposed. Nothing is committed."
        onStarted={() => {}}
      >
        Try it
      </TrialButton>
    ),
    result: last && <TrialNote id={last.id} />,
  };
}
