import { Activity } from "lucide-react";
import type { ReactNode } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import { usePages } from "../api/use-pages.ts";
import { useActivity } from "../home/use-activity.ts";
import { Page, Tabs } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useParam, useSetParams } from "../shell/use-param.ts";
import { useViewer } from "../shell/viewer.ts";
import { SelectField } from "../ui/fields.tsx";
import { ShowMore } from "../ui/show-more.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { RunList, RunRow } from "./run-list.tsx";

const Runs = graphql(
  `query Runs($status: [RunStatus!], $project: String, $after: String) {
    runs(status: $status, project: $project, after: $after) { pageInfo { hasNextPage endCursor } nodes { ...RunRow } }
  }`,
  [RunRow],
);

const views: { name: string; label: string; status: Enum<"RunStatus">[] | null; none: string }[] = [
  { name: "", label: "All", status: null, none: "No runs yet" },
  { name: "live", label: "Running and queued", status: ["RUNNING", "QUEUED"], none: "No agent is at work" },
  { name: "failed", label: "Failed", status: ["FAILED"], none: "No run has failed" },
];

export function RunsPage(): ReactNode {
  const { projects } = useViewer();
  const [show, project] = [useParam("show"), useParam("in")];
  const setParams = useSetParams();
  const view = views.find(({ name }) => name === show) ?? (views[0] as (typeof views)[number]);
  const runs = usePages(Runs, { status: view.status, project: project || null }, (data) => data.runs, {
    on: ["activity"],
  });
  useActivity();

  const tabs = views.map(({ name, label }) => {
    const query = new URLSearchParams({ ...(name && { show: name }), ...(project && { in: project }) });
    return {
      label,
      href: query.size > 0 ? `${paths.runs}?${query}` : paths.runs,
      current: name === view.name,
    };
  });
  const options = [
    { value: "", label: "All projects" },
    ...projects.map(({ key, name }) => ({ value: key, label: name })),
  ];
  return (
    <Page
      title="Runs"
      toolbar={<Tabs label="Runs" tabs={tabs} />}
      actions={
        <SelectField
          label="Project"
          hideLabel
          options={options}
          value={project}
          onChange={(key) => setParams({ in: key })}
        />
      }
    >
      {!runs.data && <Waiting refusal={runs.refusal} />}
      {runs.data && runs.nodes.length === 0 && (
        <Empty icon={Activity} title={view.none}>
          A run is one turn of an agent on a task. Each shows here with what it cost.
        </Empty>
      )}
      {runs.nodes.length > 0 && (
        <>
          <div className="card clipped">
            <RunList runs={runs.nodes} />
          </div>
          <ShowMore of={runs} />
        </>
      )}
    </Page>
  );
}
