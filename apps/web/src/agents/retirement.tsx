import Router from "next/router";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { Time } from "../ui/time.tsx";
import { useForm } from "../ui/use-form.ts";
import type { Agent } from "./agent-query.ts";

const Retired = graphql(`
  query Retired($key: String!) { project(key: $key) { id retiredAgents { __typename id handle name retiredAt } } }
`);
const RetireAgent = graphql(`
  mutation Retire($agent: ID!, $successor: String) { retireAgent(agent: $agent, successor: $successor) { id } }
`);
const RehireAgent = graphql(`
  mutation Rehire($agent: ID!, $handle: String) { rehireAgent(agent: $agent, handle: $handle) { id } }
`);

export function RetireCard({ agent }: { agent: Agent }): ReactNode {
  const { key, agents } = useProject();
  const [asking, setAsking] = useState(false);
  const form = useForm({
    initial: { successor: agent.manager?.handle ?? "" },
    submit: ({ successor }) => act(RetireAgent, { agent: agent.id, successor: successor || undefined }),
    onDone: () => Router.push(paths.agents(key)),
  });
  const others = agents
    .filter(({ id }) => id !== agent.id)
    .map(({ handle, name }) => ({ value: handle, label: name }));
  return (
    <>
      <Card
        title="Retirement"
        note="You can rehire it later"
        actions={
          <Button small onClick={() => setAsking(true)}>
            Retire
          </Button>
        }
      />
      {asking && (
        <FormDialog
          title={`Retire ${agent.name}?`}
          description="Its runs stop and its tokens are revoked. Rehiring brings back its instructions and rules."
          form={form}
          danger
          submit="Retire"
          onClose={() => setAsking(false)}
        >
          <SelectField label="Its open tasks go to" options={others} {...form.field("successor")} />
        </FormDialog>
      )}
    </>
  );
}

type Former = { id: string; handle: string; name: string };

export function RetiredAgents({ canRehire }: { canRehire: boolean }): ReactNode {
  const retired = useRead(Retired, { key: useProject().key }, { on: ["memory"] }).data?.project.retiredAgents;
  const [returning, setReturning] = useState<Former>();
  if (!retired?.length) return null;
  return (
    <Card title="Retired" flush>
      <ul className="rows">
        {retired.map((agent) => (
          <li key={agent.id}>
            <Avatar of={agent} />
            <span className="grow truncate">
              {agent.name} <span className="faint">@{agent.handle}</span>
            </span>
            <span className="faint">{agent.retiredAt && <Time at={agent.retiredAt} />}</span>
            {canRehire && (
              <Button small aria-label={`Rehire ${agent.name}`} onClick={() => setReturning(agent)}>
                Rehire
              </Button>
            )}
          </li>
        ))}
      </ul>
      {returning && <Rehire agent={returning} onClose={() => setReturning(undefined)} />}
    </Card>
  );
}

function Rehire({ agent, onClose }: { agent: Former; onClose(): void }): ReactNode {
  const form = useForm({
    initial: { handle: agent.handle },
    submit: ({ handle }) => act(RehireAgent, { agent: agent.id, handle }),
    onDone: onClose,
  });
  return (
    <FormDialog
      title={`Rehire ${agent.name}?`}
      description="It returns with its instructions and rules."
      form={form}
      submit="Rehire"
      onClose={onClose}
    >
      <TextField label="Handle" {...form.field("handle")} />
    </FormDialog>
  );
}
