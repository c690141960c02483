import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { TextArea, TextField } from "../ui/fields.tsx";
import { useForm } from "../ui/use-form.ts";

const SetSecret = graphql(`
  mutation SetSecret($agent: ID!, $name: String!, $value: String, $replace: Boolean) {
    setAgentSecret(agent: $agent, name: $name, value: $value, replace: $replace) { id }
  }
`);

export function Secrets({ agent, names }: { agent: string; names: readonly string[] }): ReactNode {
  const [editing, setEditing] = useState<string>();
  return (
    <Card
      flush
      title="Secrets"
      actions={
        <Button small icon={Plus} onClick={() => setEditing("")}>
          Add a secret
        </Button>
      }
    >
      <ul className="rows">
        {names.length === 0 && (
          <li className="faint">Add one, and its sandbox gets it as an environment variable.</li>
        )}
        {names.map((name) => (
          <li key={name}>
            <span className="grow mono">{name}</span>
            <Button small look="quiet" aria-label={`Replace ${name}`} onClick={() => setEditing(name)}>
              Replace
            </Button>
            <ConfirmButton
              action="Remove"
              subject={name}
              title={`Remove ${name}?`}
              description="Its value cannot be brought back."
              onConfirm={() => act(SetSecret, { agent, name, value: null })}
            />
          </li>
        ))}
      </ul>
      {editing !== undefined && (
        <SecretForm agent={agent} name={editing} onClose={() => setEditing(undefined)} />
      )}
    </Card>
  );
}

function SecretForm({ agent, name, onClose }: { agent: string; name: string; onClose(): void }): ReactNode {
  const form = useForm({
    initial: { name, value: "" },
    submit: (values) => act(SetSecret, { agent, ...values, replace: name !== "" }),
    onDone: onClose,
  });
  return (
    <FormDialog title={name ? `Replace ${name}` : "Add a secret"} form={form} submit="Save" onClose={onClose}>
      {!name && <TextField label="Name" placeholder="NPM_TOKEN" {...form.field("name")} />}
      {/* A password field would drop the line breaks of a private key. */}
      <TextArea
        label="Value"
        className="input mono"
        spellCheck={false}
        autoComplete="off"
        hint="It cannot be read back, and is masked in logs."
        {...form.field("value")}
      />
    </FormDialog>
  );
}
