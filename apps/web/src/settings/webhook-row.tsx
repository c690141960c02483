import { type ReactNode, useState } from "react";
import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import { act, useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Problem } from "../ui/problem.tsx";
import { Time } from "../ui/time.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";

export const WebhookFields = graphql(`
  fragment WebhookRow on Webhook {
    id name origin format inbox taskEvents project { id name }
    backlog { count lastError }
    recentDeliveries { id at type error }
  }
`);
const Test = graphql(`mutation TestWebhook($id: ID!) { testWebhook(id: $id) { error } }`);
const Rename = graphql(
  `mutation RenameWebhook($id: ID!, $name: String!) { renameWebhook(id: $id, name: $name) { id name } }`,
);
const Delete = graphql(`mutation DeleteWebhook($id: ID!) { deleteWebhook(id: $id) }`);

export const formats: Record<Enum<"WebhookFormat">, string> = { JSON: "Signed JSON", SLACK: "Slack message" };

type Props = { webhook: ResultOf<typeof WebhookFields> };

export function WebhookRow({ webhook }: Props): ReactNode {
  const { id, name, origin, format, inbox, taskEvents, project, backlog } = webhook;
  const title = name ?? origin;
  const test = useAction(Test);
  const [open, setOpen] = useState(false);
  const sendTest = async (): Promise<void> => {
    const { data, refusal } = await test.run({ id });
    toast(refusal?.message ?? data?.testWebhook.error ?? "The receiver took the test.");
  };
  const facts = [
    name && origin,
    project?.name ?? "All projects",
    inbox && "Inbox items",
    taskEvents && "Task events",
    formats[format],
  ];
  return (
    <li className="settings-row wrap">
      <div className="stack tight grow">
        <strong>{title}</strong>
        <p className="faint">{facts.filter(Boolean).join(" · ")}</p>
        {backlog.lastError && <Problem refusal={{ message: backlog.lastError }} />}
      </div>
      {backlog.count > 0 && <span className="chip warn">{backlog.count} waiting</span>}
      <Button small aria-label={`Test ${title}`} pending={test.pending} onClick={sendTest}>
        Test
      </Button>
      <Button small look="quiet" aria-label={`Details of ${title}`} onClick={() => setOpen(true)}>
        Details
      </Button>
      <ConfirmButton
        action="Delete"
        subject={title}
        title="Delete this webhook?"
        description={`Nothing more is sent to ${origin}, not even what is waiting.`}
        onConfirm={() => act(Delete, { id })}
      />
      {open && <Details webhook={webhook} onClose={() => setOpen(false)} />}
    </li>
  );
}

function Details({
  webhook: { id, name, origin, recentDeliveries },
  onClose,
}: Props & { onClose(): void }): ReactNode {
  const form = useForm({ initial: { name: name ?? "" }, submit: (values) => act(Rename, { id, ...values }) });
  return (
    <Dialog title={name ?? origin} onClose={onClose}>
      <Form form={form}>
        <TextField label="Name" {...form.field("name")} />
        <FormActions form={form} submit="Rename" disabled={!form.dirty} />
      </Form>
      <h3>Recent deliveries</h3>
      <ul className="stack tight">
        {recentDeliveries.length === 0 && <li className="faint">None yet.</li>}
        {recentDeliveries.map(({ id, at, type, error }) => (
          <li key={id} className="row wrap">
            <span className={error ? "chip warn" : "chip"}>{error ? "Failed" : "Delivered"}</span>
            <code>{type ?? "message"}</code>
            <span className="muted grow">{error}</span>
            <span className="faint">
              <Time at={at} />
            </span>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
