import { type ReactNode, useState } from "react";
import type { Refusal } from "../api/refusal.ts";
import { changeSession, session } from "../api/session.ts";
import { useStore } from "../api/store.ts";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { Problem } from "../ui/problem.tsx";
import { useForm } from "../ui/use-form.ts";
import { CodeField } from "./code-field.tsx";
import { goOn } from "./go-on.ts";

/** `problem` is why a link or the company's provider has just not signed them in. */
export function PasswordSignIn({ problem }: { problem?: Refusal }): ReactNode {
  const singleSignOn = useStore(session)?.singleSignOn;
  const [needsCode, setNeedsCode] = useState(false);
  const form = useForm({
    initial: { login: "", password: "", code: "" },
    async submit(values) {
      const outcome = await changeSession("sign-in", values);
      if (outcome.refusal?.field === "code") setNeedsCode(true);
      return outcome;
    },
    onDone: goOn,
  });
  const code = form.field("code");
  return (
    <>
      <h1>Sign in to Dugout</h1>
      {!form.refusal && <Problem refusal={problem} />}
      {singleSignOn && (
        <a className="button primary" href={`/auth/sso${location.search}`}>
          Continue with single sign-on
        </a>
      )}
      <Form form={form}>
        <TextField
          label="Handle or email"
          autoComplete="username"
          autoCapitalize="none"
          autoFocus={!singleSignOn}
          {...form.field("login")}
        />
        <TextField
          label="Password"
          type="password"
          autoComplete="current-password"
          {...form.field("password")}
        />
        {needsCode && (
          <CodeField
            autoFocus
            hint="From your authenticator app, or a recovery code."
            {...code}
            refusal={code.value ? code.refusal : undefined}
          />
        )}
        <Problem refusal={form.generalRefusal} />
        <Button type="submit" look={singleSignOn ? undefined : "primary"} pending={form.pending}>
          Sign in
        </Button>
      </Form>
      <p className="faint">
        No password yet, or forgotten it? Ask an admin for a sign-in link, or run <code>dugout link</code> on
        the server (<code>npx dugout link</code> in a checkout).
      </p>
    </>
  );
}
