import { ListChecks } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { useParam } from "../shell/use-param.ts";
import { LinkButton } from "../ui/button.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { CasePage } from "./case-page.tsx";
import { CaseRow, CaseState } from "./case-query.tsx";
import { useTrialNews } from "./trial-query.ts";
import { TrialsTabs } from "./trials-page.tsx";

const CasesQuery = graphql(`query Cases($key: String!) { project(key: $key) { id cases { ...CaseRow } } }`, [
  CaseRow,
]);

export function CasesPage(): ReactNode {
  const path = useParam("path");
  useTrialNews(useProject().key);
  return path ? <CasePage id={path} /> : <CaseList />;
}

function CaseList(): ReactNode {
  const { key } = useProject();
  const { data, refusal } = useRead(CasesQuery, { key }, { on: ["memory", "trials"] });
  const cases = data?.project.cases.toSorted((a, b) => b.id.localeCompare(a.id, "en", { numeric: true }));
  return (
    <Page title="Trials" tabTitle="Cases" toolbar={<TrialsTabs current="cases" />}>
      {!cases && <Waiting refusal={refusal} />}
      {cases?.length === 0 && (
        <Empty
          icon={ListChecks}
          title="No cases yet"
          action={<LinkButton href={paths.board(key)}>Go to the board</LinkButton>}
        >
          A case is a run that went wrong, with a check of what right work shows. The Coach writes one with
          each rule, and you can make one from any send-back in a thread.
        </Empty>
      )}
      {cases && cases.length > 0 && (
        <nav className="card rows trial-list" aria-label="All cases">
          {cases.map(({ id, state, task, agent, criterion, command }) => (
            <Link key={id} className="trial-link" prefetch={false} href={paths.case(id)}>
              <span className="trial-standing">
                <CaseState state={state} />
              </span>
              <span className="faint">{task?.key}</span>
              <span className={criterion ? "grow truncate" : "grow truncate mono"} dir="auto">
                {criterion ?? command}
              </span>
              <span className="muted wide-only">{agent?.name}</span>
            </Link>
          ))}
        </nav>
      )}
    </Page>
  );
}
