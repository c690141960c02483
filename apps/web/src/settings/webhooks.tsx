import { Plus, Webhook } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { useViewer } from "../shell/viewer.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ShownOnce } from "../ui/copyable.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { CheckField, SelectField, TextField } from "../ui/fields.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";
import { formats, WebhookFields, WebhookRow } from "./webhook-row.tsx";

const WebhooksQuery = graphql(`query Webhooks { webhooks { ...WebhookRow } }`, [WebhookFields]);
const Create = graphql(
  `mutation CreateWebhook($input: CreateWebhookInput!) { createWebhook(input: $input) { secret } }`,
);

export function Webhooks(): ReactNode {
  const { data, refusal } = useRead(WebhooksQuery, {}, { on: ["inbox"] });
  const [adding, setAdding] = useState(false);
  if (!data) return <Waiting refusal={refusal} />;
  const add = (
    <Button small look="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add a webhook
    </Button>
  );
  return (
    <>
      {data.webhooks.length === 0 ? (
        <Empty icon={Webhook} title="No webhooks" action={add}>
          Add one to hear in Slack, or in a program of yours, when something needs a person.
        </Empty>
      ) : (
        <Card flush title="Webhooks" actions={add}>
          <ul className="rows">
            {data.webhooks.map((webhook) => (
              <WebhookRow key={webhook.id} webhook={webhook} />
            ))}
          </ul>
        </Card>
      )}
      {adding && <NewWebhook onClose={() => setAdding(false)} />}
    </>
  );
}

function NewWebhook({ onClose }: { onClose(): void }): ReactNode {
  const projects = useViewer().projects.map(({ key, name }) => ({ value: key, label: name }));
  const [secret, setSecret] = useState<string>();
  // No draft: the address may be a secret.
  const form = useForm({
    initial: {
      name: "",
      url: "",
      project: "",
      format: "JSON" as Enum<"WebhookFormat">,
      inbox: true,
      taskEvents: false,
    },
    submit: (values) =>
      act(Create, {
        input: { ...values, name: values.name || undefined, project: values.project || undefined },
      }),
    onDone: ({ createWebhook }): void =>
      form.values.format === "JSON" ? setSecret(createWebhook.secret) : onClose(),
  });
  if (secret) {
    return (
      <ShownOnce title="Signing secret" secret={secret} onClose={onClose}>
        With it, the receiver verifies that a message came from Dugout.
      </ShownOnce>
    );
  }
  return (
    <FormDialog title="Add a webhook" form={form} submit="Add webhook" onClose={onClose}>
      <TextField label="Name" placeholder="Team channel" {...form.field("name")} />
      <TextField label="URL" type="url" hint="Only its host is shown afterwards." {...form.field("url")} />
      <div className="form-row">
        <SelectField
          label="Project"
          options={[{ value: "", label: "All projects" }, ...projects]}
          {...form.field("project")}
        />
        <SelectField
          label="Format"
          options={Object.entries(formats).map(([value, label]) => ({
            value: value as Enum<"WebhookFormat">,
            label,
          }))}
          {...form.field("format")}
        />
      </div>
      <CheckField
        label="Inbox items"
        hint="Questions, holds, proposals and whatever else needs a person."
        {...form.field("inbox")}
      />
      <CheckField label="Task events" hint="Every change, comment and run." {...form.field("taskEvents")} />
    </FormDialog>
  );
}
