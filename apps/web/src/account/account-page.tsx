import type { ReactNode } from "react";
import { session } from "../api/session.ts";
import { useStore } from "../api/store.ts";
import { act } from "../api/use-action.ts";
import { UpdatePerson } from "../settings/person.ts";
import { Page } from "../shell/page.tsx";
import { useViewer } from "../shell/viewer.ts";
import { PasswordForm } from "../sign-in/password-form.tsx";
import { Card } from "../ui/card.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";
import { Notifications } from "./notifications.tsx";
import { SecondFactor } from "./second-factor.tsx";
import { Sessions } from "./sessions.tsx";
import { Tokens } from "./tokens.tsx";

export function AccountPage(): ReactNode {
  const { id, name, handle } = useViewer();
  const { singleSignOn, hasPassword } = useStore(session) ?? {};
  const form = useForm({
    setting: "account",
    initial: { name },
    submit: (values) => act(UpdatePerson, { input: { person: id, ...values } }),
    onDone: () => toast("Saved."),
  });
  return (
    <Page title="Your account" width="narrow">
      <Card title="Profile" note={`@${handle}`}>
        <Form form={form}>
          <TextField label="Your name" {...form.field("name")} />
          <FormActions form={form} submit="Save" disabled={!form.dirty} />
        </Form>
      </Card>
      <Notifications />
      <Card title="Password">
        {singleSignOn ? (
          <p className="muted">You sign in through your company, and need none here.</p>
        ) : (
          <PasswordForm />
        )}
      </Card>
      {hasPassword && !singleSignOn && <SecondFactor />}
      <Sessions />
      <Tokens holder={id} empty="Make one for a script, an MCP client or Git. It acts as you." />
    </Page>
  );
}
