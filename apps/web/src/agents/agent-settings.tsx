import Router from "next/router";
import type { ReactNode } from "react";
import { Tokens } from "../account/tokens.tsx";
import { act } from "../api/use-action.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { AgentTrials } from "../trials/agent-trials.tsx";
import { Card } from "../ui/card.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";
import { type Agent, UpdateAgent } from "./agent-query.ts";
import { Grants } from "./grants.tsx";
import { RetireCard } from "./retirement.tsx";
import { RuntimeCard } from "./runtime-card.tsx";

export function AgentSettings({ agent }: { agent: Agent }): ReactNode {
  return (
    <>
      <RuntimeCard agent={agent} />
      <AgentTrials handle={agent.handle} />
      {!agent.runner && (
        <>
          <Tokens
            ofAgent
            holder={agent.id}
            empty="An external agent needs one, to claim its runs through the API or MCP."
          />
          <Grants handle={agent.handle} />
        </>
      )}
      <Profile agent={agent} />
      {agent.viewerCanRetire && <RetireCard agent={agent} />}
    </>
  );
}

function Profile({ agent }: { agent: Agent }): ReactNode {
  const { key, agents } = useProject();
  const initial = { name: agent.name, handle: agent.handle, manager: agent.manager?.handle ?? "" };
  const form = useForm({
    setting: `agent:${agent.id}`,
    initial,
    submit: (_, { name, handle, manager }) =>
      act(UpdateAgent, {
        input: { agent: agent.id, name, handle, manager: manager === initial.manager ? undefined : manager },
      }),
    onDone({ updateAgent: { handle } }) {
      toast("Saved.");
      if (handle !== agent.handle) void Router.replace(`${paths.agent(key, handle)}?tab=settings`);
    },
  });
  const managers = agents
    .filter(({ id }) => id !== agent.id)
    .map(({ handle, name }) => ({ value: handle, label: name }));
  return (
    <Card title="Profile">
      <Form form={form}>
        <div className="form-row">
          <TextField label="Name" {...form.field("name")} />
          <TextField label="Handle" disabled={!agent.viewerCanRetire} {...form.field("handle")} />
          {agent.viewerCanRetire && (
            <SelectField label="Reports to" options={managers} {...form.field("manager")} />
          )}
        </div>
        <FormActions form={form} submit="Save" disabled={!form.dirty} />
      </Form>
    </Card>
  );
}
