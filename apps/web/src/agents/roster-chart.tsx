import Link from "next/link";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { RunStatusChip } from "../runs/run-status.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { Avatar } from "../ui/avatar.tsx";
import { counted } from "../ui/numbers.ts";
import { Waiting } from "../ui/states.tsx";
import { runsOn } from "./agent-query.ts";

const Roster = graphql(`
  query Roster($key: String!) {
    project(key: $key) {
      id key
      agents { __typename id handle name runtime model runner { id name } paused connected manager { id } learnedRules { id } }
      runs(status: [RUNNING, QUEUED], first: 200) { nodes { id status agent { id } task { id key } } }
    }
  }
`);

type Team = ResultOf<typeof Roster>["project"];
type Member = Team["agents"][number];

/** Who reports to whom, and what each is doing. */
export function RosterChart(): ReactNode {
  const { data, refusal } = useRead(Roster, { key: useProject().key }, { on: ["memory", "runs", "inbox"] });
  if (!data) return <Waiting refusal={refusal} />;
  const team = data.project;
  const heads = team.agents.filter(({ manager }) => !team.agents.some(({ id }) => id === manager?.id));
  return (
    <>
      <div className="roster">
        <Branches team={team} members={heads} label="Roster" />
      </div>
      {team.agents.length === 1 && (
        <p className="muted">One agent does all the work here. Hire others, and it can hand tasks to them.</p>
      )}
    </>
  );
}

function Branches({ team, members, label }: { team: Team; members: Member[]; label: string }): ReactNode {
  if (members.length === 0) return null;
  return (
    <ul aria-label={label}>
      {members.map((agent) => (
        <li key={agent.id}>
          <AgentCard team={team} agent={agent} />
          <Branches
            team={team}
            members={team.agents.filter(({ manager }) => manager?.id === agent.id)}
            label={`Reporting to ${agent.name}`}
          />
        </li>
      ))}
    </ul>
  );
}

function AgentCard({ team, agent }: { team: Team; agent: Member }): ReactNode {
  const runs = team.runs.nodes.filter((run) => run.agent.id === agent.id);
  const run = runs.find(({ status }) => status === "RUNNING") ?? runs[0];
  return (
    <Link className="card roster-card" prefetch={false} href={paths.agent(team.key, agent.handle)}>
      <span className="row">
        <Avatar large of={agent} />
        <span className="stack grow">
          <strong className="truncate">{agent.name}</strong>
          <span className="faint truncate">
            @{agent.handle} · {runsOn(agent)}
          </span>
        </span>
      </span>
      <span className="row">
        {run ? <RunStatusChip status={run.status} /> : <Readiness agent={agent} />}
        <span className="grow faint truncate">
          {run?.task?.key} {runs.length > 1 && `+${runs.length - 1}`}
        </span>
        <span className="faint">{counted(agent.learnedRules?.length ?? 0, "rule")}</span>
      </span>
    </Link>
  );
}

function Readiness({ agent }: { agent: Member }): ReactNode {
  if (agent.connected) return <span className="chip">Idle</span>;
  return <span className="chip warn">{agent.paused ? "Paused" : "Not connected"}</span>;
}
