import type { ReactNode } from "react";
import { useRead } from "../api/use-read.ts";
import { Page } from "../shell/page.tsx";
import { Card } from "../ui/card.tsx";
import { Waiting } from "../ui/states.tsx";
import { AddRunner } from "./add-runner.tsx";
import { RunnerCard } from "./runner-card.tsx";
import { RunnersQuery } from "./runner-query.ts";

export function RunnersPage(): ReactNode {
  const { data, refusal } = useRead(RunnersQuery, {});
  return (
    <Page title="Runners" width="narrow">
      <p className="muted">
        A runner lets agents work with the coding agent that you already have, such as Claude Code or Codex,
        on your own machine. It takes only work that its owner filed, woke or approved.
      </p>
      {!data && <Waiting refusal={refusal} />}
      {data?.runners.map((runner) => (
        <RunnerCard key={runner.id} runner={runner} />
      ))}
      {data && (
        <Card title="Add a runner">
          <AddRunner serverHasOne={data.runners.some(({ onServer }) => onServer)} />
        </Card>
      )}
    </Page>
  );
}
