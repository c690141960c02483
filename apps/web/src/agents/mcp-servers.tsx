import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { CheckField, SelectField, TextField } from "../ui/fields.tsx";
import { useForm } from "../ui/use-form.ts";
import { printCommand, readCommand } from "./command-line.ts";
import type { Granted } from "./grants.tsx";

const SetServer = graphql(
  `mutation SetMcpServer($input: SetMcpServerInput!) { setMcpServer(input: $input) { id } }`,
);
const RemoveServer = graphql(`
  mutation RemoveMcpServer($agent: ID!, $name: String!) { removeMcpServer(agent: $agent, name: $name) { id } }
`);

type Server = Granted["mcpServers"][number];

const blank: Server = { name: "", url: "", command: [], hasToken: false };
const kinds = [
  { value: "url", label: "At a URL" },
  { value: "command", label: "As a program, in a sandbox" },
];

export function McpServers({ agent, servers }: { agent: string; servers: readonly Server[] }): ReactNode {
  const [editing, setEditing] = useState<Server>();
  return (
    <Card
      flush
      title="MCP servers"
      actions={
        <Button small icon={Plus} onClick={() => setEditing(blank)}>
          Add a server
        </Button>
      }
    >
      <ul className="rows">
        {servers.length === 0 && <li className="faint">Add one, and the agent gets its tools.</li>}
        {servers.map((server) => (
          <li key={server.name}>
            <strong>{server.name}</strong>
            <span className="grow truncate mono faint">{server.url ?? printCommand(server.command)}</span>
            <Button small look="quiet" aria-label={`Edit ${server.name}`} onClick={() => setEditing(server)}>
              Edit
            </Button>
            <ConfirmButton
              action="Remove"
              subject={server.name}
              title={`Remove ${server.name}?`}
              description="The agent loses its tools from the next run on."
              onConfirm={() => act(RemoveServer, { agent, name: server.name })}
            />
          </li>
        ))}
      </ul>
      {editing && <ServerForm agent={agent} server={editing} onClose={() => setEditing(undefined)} />}
    </Card>
  );
}

function ServerForm({
  agent,
  server,
  onClose,
}: {
  agent: string;
  server: Server;
  onClose(): void;
}): ReactNode {
  const form = useForm({
    initial: {
      name: server.name,
      kind: server.url === null ? "command" : "url",
      url: server.url ?? "",
      command: printCommand(server.command),
      token: "",
      forget: false,
    },
    submit({ name, kind, url, command, token, forget }) {
      const place =
        kind === "url"
          ? { url, token: forget ? null : token || undefined }
          : { command: readCommand(command) };
      return act(SetServer, { input: { agent, name, ...place, replace: server.name !== "" } });
    },
    onDone: onClose,
  });
  return (
    <FormDialog
      title={server.name ? `Edit ${server.name}` : "Add an MCP server"}
      form={form}
      submit="Save"
      onClose={onClose}
    >
      {!server.name && (
        <TextField label="Name" hint="Its tools' names begin with this." {...form.field("name")} />
      )}
      <SelectField label="It runs" options={kinds} {...form.field("kind")} />
      {form.values.kind === "url" ? (
        <>
          <TextField label="URL" type="url" {...form.field("url")} />
          <TextField
            label="Bearer token"
            type="password"
            disabled={form.values.forget}
            hint={server.hasToken ? "Empty keeps the saved one." : "Only if it needs one."}
            {...form.field("token")}
          />
          {server.hasToken && <CheckField label="Remove the saved token" {...form.field("forget")} />}
        </>
      ) : (
        <TextField
          label="Command"
          className="input mono"
          hint="It gets the agent's hosts and secrets."
          {...form.field("command")}
        />
      )}
    </FormDialog>
  );
}
