import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { act, useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { useProject } from "../shell/project.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { CheckField, TextArea } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Problem, Sentence, Warning } from "../ui/problem.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";
import { McpServers } from "./mcp-servers.tsx";
import { Secrets } from "./secrets.tsx";

const GrantsQuery = graphql(`
  query Grants($key: String!, $handle: String!) {
    sandboxProblem
    project(key: $key) {
      id agent(handle: $handle) { id grants { workspace hosts downloadOnlyHosts inTrials secrets mcpServers { name url command hasToken } } }
    }
  }
`);

const Update = graphql(`
  mutation UpdateGrants($input: UpdateGrantsInput!) { updateGrants(input: $input) { id grants { workspace hosts downloadOnlyHosts inTrials } } }
`);

export type Granted = NonNullable<ResultOf<typeof GrantsQuery>["project"]["agent"]["grants"]>;

/** What an agent may reach outside the server. The server shows it only to those who may change it. */
export function Grants({ handle }: { handle: string }): ReactNode {
  const { data, refusal } = useRead(GrantsQuery, { key: useProject().key, handle });
  const { id, grants } = data?.project.agent ?? {};
  if (!id || !grants) return <Problem refusal={refusal} />;
  return (
    <>
      <Workspace agent={id} grants={grants} problem={data?.sandboxProblem} />
      <Secrets agent={id} names={grants.secrets} />
      <McpServers agent={id} servers={grants.mcpServers} />
      <InTrials agent={id} inTrials={grants.inTrials} />
    </>
  );
}

function Workspace({
  agent,
  grants,
  problem,
}: {
  agent: string;
  grants: Granted;
  problem?: string | null;
}): ReactNode {
  const initial = {
    workspace: grants.workspace,
    hosts: grants.hosts.join("\n"),
    downloadOnlyHosts: grants.downloadOnlyHosts.join("\n"),
  };
  const listed = (text: string, before: string): string[] | undefined =>
    text === before ? undefined : (text.match(/[^\s,]+/g) ?? []);
  const restore = useAction(Update);
  const form = useForm({
    setting: `grants:${agent}`,
    initial,
    submit: ({ hosts, downloadOnlyHosts }, { workspace }) =>
      act(Update, {
        input: {
          agent,
          workspace,
          hosts: listed(hosts, initial.hosts),
          downloadOnlyHosts: listed(downloadOnlyHosts, initial.downloadOnlyHosts),
        },
      }),
    onDone: () => toast("Saved. It applies from the next run."),
  });
  return (
    <Card title="Workspace">
      <Form form={form}>
        {problem && (
          <Warning>
            <Sentence text={problem} />
          </Warning>
        )}
        <CheckField
          label="A folder and a shell for each task"
          hint="In a sandbox. A coding agent always has one."
          {...form.field("workspace")}
        />
        <TextArea
          label="Hosts it may reach"
          className="input mono agent-hosts"
          hint="One to a line: example.com, *.example.com, or with a port."
          {...form.field("hosts")}
        />
        <TextArea
          label="Of those, for downloads only"
          className="input mono agent-hosts"
          hint="Take a registry out to let it publish there. It can send your code to any host that is not listed here."
          {...form.field("downloadOnlyHosts")}
        />
        <Problem refusal={restore.refusal} />
        <FormActions form={form} submit="Save" disabled={!form.dirty}>
          <Button
            look="quiet"
            disabled={form.dirty}
            pending={restore.pending}
            onClick={() => restore.run({ input: { agent, hosts: null, downloadOnlyHosts: null } })}
          >
            Reset to the package registries
          </Button>
        </FormActions>
      </Form>
    </Card>
  );
}

function InTrials({ agent, inTrials }: { agent: string; inTrials: boolean }): ReactNode {
  const form = useForm({
    initial: { inTrials },
    submit: (values) => act(Update, { input: { agent, ...values } }),
    onDone: () => toast("Saved. It applies from the next replay."),
  });
  return (
    <Card title="In trials">
      <Form form={form}>
        <CheckField
          label="Give its replays the secrets, MCP servers and hosts too"
          hint="Dugout cannot hold back what a replay does with them: it may send the same email ten times."
          {...form.field("inTrials")}
        />
        <FormActions form={form} submit="Save" disabled={!form.dirty} />
      </Form>
    </Card>
  );
}
