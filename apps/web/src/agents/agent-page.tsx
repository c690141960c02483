import { Pause, Play, Unplug } from "lucide-react";
import Link from "next/link";
import Router from "next/router";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { History } from "../memory/history.tsx";
import { MovedDrafts } from "../memory/moved-drafts.tsx";
import { PromptCard } from "../memory/prompt-card.tsx";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { useParam } from "../shell/use-param.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { HeaderProblem } from "../ui/header-problem.tsx";
import { Sentence } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";
import { useTab } from "../ui/use-tab.tsx";
import { type Agent, AgentQuery, runsOn, UpdateAgent } from "./agent-query.ts";
import { AgentRuns } from "./agent-runs.tsx";
import { AgentSettings } from "./agent-settings.tsx";
import { AgentSkills } from "./agent-skills.tsx";
import { LearnedRules } from "./learned-rules.tsx";

const SystemPrompt = graphql(`
  query SystemPrompt($key: String!, $handle: String!) { project(key: $key) { id agent(handle: $handle) { id systemPrompt } } }
`);

export function AgentPage(): ReactNode {
  const { key } = useProject();
  const handle = useParam("agent");
  const { data, refusal } = useRead(AgentQuery, { key, handle }, { on: ["memory", "runs", "inbox"] });
  const agent = data?.project.agent;
  const [tab, tabs] = useTab("Agent", paths.agent(key, handle), {
    prompt: "Prompt",
    skills: "Skills",
    history: "History",
    runs: "Runs",
    whole: "Full prompt",
    settings: Boolean(agent?.viewerCanEdit) && "Settings",
  });
  const followRename = (from: string, to: string): void => {
    const [earlier, present] = [from, to].map(
      (path) => /^projects\/[^/]+\/agents\/([^/]+)\//.exec(path)?.[1],
    );
    if (earlier === handle && present && present !== handle) void Router.replace(paths.agent(key, present));
  };
  return (
    <Page
      title={agent?.name ?? `@${handle}`}
      crumbs={[{ label: "Agents", href: paths.agents(key) }]}
      toolbar={agent && tabs}
      width={tab === "history" ? "wide" : "narrow"}
      actions={agent?.viewerCanEdit && <PauseButton agent={agent} />}
    >
      <MovedDrafts onMoved={followRename} />
      {agent?.prompt && agent.folder ? (
        <>
          <Summary agent={agent} offerSettings={agent.viewerCanEdit && tab !== "settings"} />
          {tab === "prompt" && (
            <>
              <LearnedRules rules={agent.learnedRules ?? []} owner={agent.folder} />
              <PromptCard title="Instructions" note="Its own prompt" file={agent.prompt} />
            </>
          )}
          {tab === "skills" && <AgentSkills key={handle} handle={handle} />}
          {tab === "history" && <History filter={{ path: agent.folder }} revertLabel="Roll back" />}
          {tab === "runs" && <AgentRuns handle={handle} />}
          {tab === "whole" && <WholePrompt handle={handle} />}
          {tab === "settings" && <AgentSettings agent={agent} />}
        </>
      ) : (
        <Waiting
          refusal={
            agent
              ? { code: "NOT_FOUND", message: `@${agent.handle} belongs to HQ, which you cannot see.` }
              : refusal
          }
        />
      )}
    </Page>
  );
}

function Summary({ agent, offerSettings }: { agent: Agent; offerSettings: boolean }): ReactNode {
  const { key } = useProject();
  const facts = [`@${agent.handle}`, runsOn(agent), agent.manager && `reports to ${agent.manager.name}`];
  return (
    <>
      <div className="row agent-summary">
        <Avatar large of={agent} />
        <div className="grow">
          <strong>{agent.name}</strong>
          <p className="faint">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        {agent.connected && <span className="chip good">Connected</span>}
      </div>
      {agent.disconnection && (
        <p className="notice warn">
          <Unplug />
          <span className="grow">
            <Sentence text={`@${agent.handle} ${agent.disconnection.replace(/\.?$/, ".")}`} />
          </span>
          {offerSettings && !agent.paused && (
            <Link className="link" href={`${paths.agent(key, agent.handle)}?tab=settings`}>
              Settings
            </Link>
          )}
        </p>
      )}
    </>
  );
}

function PauseButton({ agent: { id, paused } }: { agent: Agent }): ReactNode {
  const update = useAction(UpdateAgent);
  return (
    <>
      <Button
        small
        icon={paused ? Play : Pause}
        pending={update.pending}
        onClick={() => update.run({ input: { agent: id, paused: !paused } })}
      >
        {paused ? "Resume" : "Pause"}
      </Button>
      <HeaderProblem action={update} />
    </>
  );
}

function WholePrompt({ handle }: { handle: string }): ReactNode {
  const { data, refusal } = useRead(SystemPrompt, { key: useProject().key, handle }, { on: ["memory"] });
  if (!data) return <Waiting refusal={refusal} />;
  return (
    <Card title="System prompt" note="Exactly what its next run would get">
      <pre className="plain-text">{data.project.agent.systemPrompt}</pre>
    </Card>
  );
}
