import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { usePages } from "../api/use-pages.ts";
import { Page, Tabs } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { LinkButton } from "../ui/button.tsx";
import { ShowMore } from "../ui/show-more.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { TrialRow, useTrialNews } from "./trial-query.ts";
import { TrialLink } from "./verdict.tsx";

const TrialsQuery = graphql(
  `query Trials($key: String!, $case: ID, $after: String) {
    project(key: $key) {
      id trials(first: 20, case: $case, after: $after) { nodes { ...TrialRow } pageInfo { hasNextPage endCursor } }
    }
  }`,
  [TrialRow],
);

export function TrialsTabs({ current }: { current: "trials" | "cases" }): ReactNode {
  const { key } = useProject();
  const tabs = [
    { label: "Trials", href: paths.trials(key), current: current === "trials" },
    { label: "Cases", href: paths.cases(key), current: current === "cases" },
  ];
  return <Tabs label="Trials" tabs={tabs} />;
}

export function TrialsPage(): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  useTrialNews(key);
  return (
    <Page
      title="Trials"
      toolbar={<TrialsTabs current="trials" />}
      actions={
        viewerCanAdminister && (
          <LinkButton small href={paths.budget(key)}>
            Try every new rule
          </LinkButton>
        )
      }
    >
      <TrialList
        empty={
          <Empty
            icon={FlaskConical}
            title="No trials yet"
            action={<LinkButton href={paths.agents(key)}>Go to the agents</LinkButton>}
          >
            A trial has an agent do work that once went wrong again, with a change and without it. Press Prove
            it on a rule, or Try it on an edit or a proposal.
          </Empty>
        }
      />
    </Page>
  );
}

/** The project's trials, or those of one case. */
export function TrialList({ of, empty }: { of?: string; empty: ReactNode }): ReactNode {
  const pages = usePages(TrialsQuery, { key: useProject().key, case: of }, (data) => data.project.trials, {
    on: ["trials"],
  });
  if (!pages.data) return <Waiting refusal={pages.refusal} />;
  if (pages.nodes.length === 0) return empty;
  return (
    <>
      <nav className="card rows trial-list" aria-label="All trials">
        {pages.nodes.map((trial) => (
          <TrialLink key={trial.id} trial={trial} />
        ))}
      </nav>
      <ShowMore of={pages} />
    </>
  );
}
