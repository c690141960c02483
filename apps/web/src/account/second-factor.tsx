import { type ReactNode, useState } from "react";
import { encode } from "uqr";
import { graphql } from "../api/graphql.ts";
import { checkSession, session } from "../api/session.ts";
import { useStore } from "../api/store.ts";
import { act, useAction } from "../api/use-action.ts";
import { useViewer } from "../shell/viewer.ts";
import { CodeField } from "../sign-in/code-field.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Copyable, ShownOnce } from "../ui/copyable.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Problem } from "../ui/problem.tsx";
import { useForm } from "../ui/use-form.ts";

const Begin = graphql(`mutation BeginSecondFactor { beginSecondFactor }`);
const ConfirmCode = graphql(
  `mutation ConfirmSecondFactor($code: String!) { confirmSecondFactor(code: $code) }`,
);
export const RemoveSecondFactor = graphql(
  `mutation RemoveSecondFactor($person: ID!, $code: String) { removeSecondFactor(person: $person, code: $code) { id } }`,
);

export function SecondFactor(): ReactNode {
  const on = useStore(session)?.hasSecondFactor;
  const begin = useAction(Begin);
  const [address, setAddress] = useState<string>();
  const [removing, setRemoving] = useState(false);
  const close = (): void => {
    setAddress(undefined);
    setRemoving(false);
    void checkSession();
  };
  const action = on ? (
    <Button small onClick={() => setRemoving(true)}>
      Turn off
    </Button>
  ) : (
    <Button
      small
      pending={begin.pending}
      onClick={async () => setAddress((await begin.run({})).data?.beginSecondFactor)}
    >
      Set up
    </Button>
  );
  return (
    <Card title="Authenticator app" note={on ? "On" : "Off"} actions={action}>
      <p className="muted">With one, signing in takes a code from your phone as well as your password.</p>
      <Problem refusal={begin.refusal} />
      {address && <SetUp address={address} onClose={close} />}
      {removing && <TurnOff onClose={close} />}
    </Card>
  );
}

function SetUp({ address, onClose }: { address: string; onClose(): void }): ReactNode {
  const [codes, setCodes] = useState<string[]>();
  const form = useForm({
    initial: { code: "" },
    submit: (values) => act(ConfirmCode, values),
    onDone: (data) => setCodes(data.confirmSecondFactor),
  });
  if (codes) {
    return (
      <ShownOnce title="Recovery codes" secret={codes.join(" ")} onClose={onClose}>
        If you lose your phone, each of these {codes.length} codes stands in for it once. Keep the list
        somewhere else.
      </ShownOnce>
    );
  }
  return (
    <FormDialog
      title="Set up an authenticator app"
      description="Scan this with the app, or give it the key."
      form={form}
      submit="Turn on"
      onClose={onClose}
    >
      <QrCode text={address} />
      <Copyable label="Key" text={new URL(address).searchParams.get("secret") ?? ""} />
      <CodeField hint="The six digits that the app then shows." {...form.field("code")} />
    </FormDialog>
  );
}

function TurnOff({ onClose }: { onClose(): void }): ReactNode {
  const person = useViewer().id;
  const form = useForm({
    initial: { code: "" },
    submit: ({ code }) => act(RemoveSecondFactor, { person, code }),
    onDone: onClose,
  });
  return (
    <FormDialog
      title="Turn off the authenticator app?"
      description="Your password alone will sign you in."
      form={form}
      danger
      submit="Turn off"
      onClose={onClose}
    >
      <CodeField hint="From the app, or a recovery code." {...form.field("code")} />
    </FormDialog>
  );
}

/** Black on white in either theme, as scanners expect. */
function QrCode({ text }: { text: string }): ReactNode {
  const { size, data } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg className="qr-code" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code of the key">
      <rect width={size} height={size} fill="white" />
      <path d={squares.join("")} fill="black" shapeRendering="crispEdges" />
    </svg>
  );
}
