import { Hourglass } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act, useAction } from "../api/use-action.ts";
import { paths } from "../shell/paths.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { counted, short } from "../ui/numbers.ts";
import { Problem } from "../ui/problem.tsx";
import { Time } from "../ui/time.tsx";
import { ProgramProblem } from "./program-problem.tsx";
import { EditRunner, GiveAgents } from "./runner-dialogs.tsx";
import { type Runner, UpdateRunner } from "./runner-query.ts";

const Revoke = graphql(`mutation RevokeRunner($runner: ID!) { revokeRunner(runner: $runner) }`);
const TakeOff = graphql(
  `mutation TakeAgentOff($runner: ID!, $agent: ID!) { takeAgentOffRunner(runner: $runner, agent: $agent) { id } }`,
);

export function RunnerCard({ runner }: { runner: Runner }): ReactNode {
  const { id, name, online, programs, agents, viewerIsOwner } = runner;
  const [dialog, setDialog] = useState<"give" | "edit">();
  const close = (): void => setDialog(undefined);
  return (
    <Card
      title={name}
      note={runner.machine}
      actions={<span className={online ? "chip good" : "chip"}>{online ? "Online" : "Offline"}</span>}
    >
      <div className="stack">
        <Facts runner={runner} />
        {programs.map((program) => (
          <ProgramProblem key={program.id} program={program} />
        ))}
        <Limits runner={runner} />
        {agents.length === 0 ? (
          <p className="muted">It has no agents yet, so it takes no work.</p>
        ) : (
          <ul className="runner-agents" aria-label={`The agents on ${name}`}>
            {agents.map((agent) => (
              <li key={agent.id} className="row">
                <Avatar of={agent} />
                <span className="grow truncate">
                  <Link
                    className="link"
                    prefetch={false}
                    href={paths.agent(agent.project?.key ?? "", agent.handle)}
                  >
                    {agent.name}
                  </Link>{" "}
                  <span className="faint">
                    {[
                      agent.project?.key,
                      programs.find((each) => each.id === agent.program)?.name ?? agent.program,
                      agent.model,
                    ]
                      .filter(Boolean)
                      .join(" · ")}
                  </span>
                </span>
                {viewerIsOwner && (
                  <ConfirmButton
                    action="Take off"
                    subject={`${agent.name} of ${agent.project?.key}`}
                    title={`Take ${agent.name} off ${name}?`}
                    description="Its runs here end, and it is paused until an admin chooses where it runs."
                    onConfirm={() => act(TakeOff, { runner: id, agent: agent.id })}
                  />
                )}
              </li>
            ))}
          </ul>
        )}
        {runner.viewerCanRevoke && (
          <div className="row wrap">
            {viewerIsOwner && programs.length > 0 && (
              <Button small onClick={() => setDialog("give")}>
                Give it agents
              </Button>
            )}
            {viewerIsOwner && (
              <Button small onClick={() => setDialog("edit")}>
                Rename or offer
              </Button>
            )}
            <span className="grow" />
            <ConfirmButton
              action="Revoke"
              subject={name}
              title={`Revoke ${name}?`}
              description="Its token and its runs end at once. Its agents wait until they are given another place."
              onConfirm={() => act(Revoke, { runner: id })}
            />
          </div>
        )}
      </div>
      {dialog === "give" && <GiveAgents runner={runner} onClose={close} />}
      {dialog === "edit" && <EditRunner runner={runner} onClose={close} />}
    </Card>
  );
}

function Facts({ runner }: { runner: Runner }): ReactNode {
  const { owner, lastContactAt, programs, offeredTo, usage } = runner;
  const facts = {
    Owner: owner.name,
    "Last contact": runner.online ? "Connected now" : lastContactAt ? <Time at={lastContactAt} /> : "Never",
    Programs:
      programs.map(({ name, version }) => [name, version].filter(Boolean).join(" ")).join(", ") ||
      "None found",
    "Offered to": offeredTo.map(({ key }) => key).join(", "),
    "Last 7 days":
      usage.runs === 0
        ? "No runs"
        : `${counted(usage.runs, "run")}: ${short(usage.inputTokens)} tokens in, ${short(usage.cachedTokens)} cached, ${short(usage.outputTokens)} out`,
  };
  return (
    <dl className="runner-facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt className="faint">{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Limits({ runner }: { runner: Runner }): ReactNode {
  const lift = useAction(UpdateRunner);
  return (
    <>
      {runner.programs.map(
        ({ id, name, limitedUntil }) =>
          limitedUntil && (
            <div key={id} className="notice muted" role="status">
              <Hourglass />
              <p className="grow">
                {name} has reached its plan's usage limit. Its runs go on <Time coming at={limitedUntil} />.
              </p>
              {runner.viewerIsOwner && (
                <Button
                  small
                  pending={lift.pending}
                  onClick={() => lift.run({ input: { runner: runner.id, liftLimits: true } })}
                >
                  Try now
                </Button>
              )}
            </div>
          ),
      )}
      <Problem refusal={lift.refusal} />
    </>
  );
}
