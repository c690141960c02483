import { type ReactNode, useState } from "react";
import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import type { Outcome } from "../api/refusal.ts";
import { act, useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { CheckField, SelectField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Problem } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";

const NotificationsQuery = graphql(`
  query Notifications { notifications { mail digestHour muted hasMailAddress hasMailServer mailError pushKey pushes } }
`);
const Update = graphql(
  `mutation UpdateNotifications($input: UpdateNotificationsInput!) { updateNotifications(input: $input) { mail } }`,
);
const TestMail = graphql(`mutation SendTestMail { sendTestMail }`);
const StartPush = graphql(
  `mutation StartPush($endpoint: String!, $p256dh: String!, $auth: String!) { startPush(endpoint: $endpoint, p256dh: $p256dh, auth: $auth) }`,
);
const StopPush = graphql(`mutation StopPush { stopPush }`);

type Settings = ResultOf<typeof NotificationsQuery>["notifications"];

/** A kind that is in none of these, such as a question, is always sent. */
const topics: Record<string, Enum<"InboxKind">[]> = {
  "Reviews and approvals": ["REVIEW", "APPROVAL"],
  "Work that is stuck": ["HOLD", "PROBLEM", "CONNECTION", "NOTHING_TO_DO", "CHECKS"],
  "Due dates": ["DUE", "OVERDUE"],
  Budgets: ["BUDGET", "BUDGET_WARNING"],
  "Finished tasks": ["DONE"],
  "The Coach's findings": ["FINDING"],
  "The Coach's lessons": ["LESSON"],
};
const mailChoices: { value: Enum<"MailChoice">; label: string }[] = [
  { value: "SOON", label: "When unread for two minutes" },
  { value: "DAILY", label: "One digest a day" },
  { value: "NEVER", label: "Never" },
];
const hours = Array.from({ length: 24 }, (_, hour) => ({
  value: String(hour),
  label: new Date(2030, 0, 1, hour).toLocaleTimeString(undefined, { timeStyle: "short" }),
}));

export function Notifications(): ReactNode {
  const { data, refusal } = useRead(NotificationsQuery, {});
  return (
    <Card title="Notifications" actions={data && <PushButton {...data.notifications} />}>
      {data ? <Choices settings={data.notifications} /> : <Waiting refusal={refusal} />}
    </Card>
  );
}

function Choices({ settings: { mail, digestHour, muted, ...server } }: { settings: Settings }): ReactNode {
  const test = useAction(TestMail);
  const form = useForm({
    initial: { mail, digestHour: String(digestHour), muted },
    submit: (values) => {
      const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
      return act(Update, { input: { ...values, digestHour: Number(values.digestHour), timeZone } });
    },
    onDone: () => toast("Saved."),
  });
  const mails = server.hasMailServer && server.hasMailAddress;
  const sendTest = async (): Promise<unknown> => (await test.run({})).data && toast("Sent.");
  return (
    <Form form={form}>
      {mails ? (
        <div className="form-row">
          <SelectField label="Mail" options={mailChoices} {...form.field("mail")} />
          {form.values.mail === "DAILY" && (
            <SelectField label="At" options={hours} {...form.field("digestHour")} />
          )}
        </div>
      ) : (
        <p className="muted">
          {server.hasMailServer
            ? "You get no mail, since your account has no address."
            : "This Dugout sends no mail until an admin names a mail server."}
        </p>
      )}
      <Problem
        refusal={
          test.refusal ??
          (server.mailError ? { message: `The last mail failed: ${server.mailError}` } : undefined)
        }
      />
      <fieldset className="notification-topics">
        <legend>Besides questions and mentions, tell me of</legend>
        {Object.entries(topics).map(([label, kinds]) => {
          const others = form.values.muted.filter((kind) => !kinds.includes(kind));
          const wanted = others.length === form.values.muted.length;
          return (
            <CheckField
              key={label}
              label={label}
              value={wanted}
              onChange={(on) => form.set({ muted: on ? others : [...others, ...kinds] })}
            />
          );
        })}
      </fieldset>
      <FormActions form={form} submit="Save choices" disabled={!form.dirty}>
        {mails && (
          <Button pending={test.pending} onClick={sendTest}>
            Send a test mail
          </Button>
        )}
      </FormActions>
    </Form>
  );
}

function PushButton({ pushes, pushKey }: Settings): ReactNode {
  const [pending, setPending] = useState(false);
  const toggle = async (): Promise<void> => {
    setPending(true);
    const { refusal } = await (pushes ? act(StopPush, {}) : subscribe(pushKey));
    setPending(false);
    if (refusal) toast(refusal.message);
  };
  return (
    <Button small pending={pending} onClick={toggle}>
      {pushes ? "Stop notifying this browser" : "Notify this browser"}
    </Button>
  );
}

async function subscribe(applicationServerKey: string): Promise<Outcome> {
  const failed = (message: string): Outcome => ({ refusal: { message } });
  if (!("PushManager" in window)) return failed("This browser takes no notifications here. They need HTTPS.");
  if ((await Notification.requestPermission()) !== "granted")
    return failed("Allow notifications for this site in the browser's settings.");
  try {
    await navigator.serviceWorker.register("/push-worker.js");
    const { pushManager } = await navigator.serviceWorker.ready;
    // One from an earlier session may be somebody else's.
    await (await pushManager.getSubscription())?.unsubscribe();
    const { endpoint = "", keys } = (
      await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey })
    ).toJSON();
    return await act(StartPush, { endpoint, p256dh: keys?.p256dh ?? "", auth: keys?.auth ?? "" });
  } catch (error) {
    return failed(`The browser could not subscribe: ${(error as Error).message}`);
  }
}
