import { KeyRound, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { ShownOnce } from "../ui/copyable.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Waiting } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { useForm } from "../ui/use-form.ts";
import { LimitFields, limitVariables } from "./token-limits.tsx";

const TokensQuery = graphql(
  `query Tokens($holder: ID!) { tokens(actor: $holder) { id name createdAt expiresAt lastUsedAt readOnly oneProject project { id name } } }`,
);
const Create = graphql(`
  mutation CreateToken($holder: ID!, $name: String!, $expiresAt: DateTime, $project: String, $readOnly: Boolean) {
    createToken(actor: $holder, name: $name, expiresAt: $expiresAt, project: $project, readOnly: $readOnly) { secret }
  }
`);
const Revoke = graphql(`mutation RevokeToken($id: ID!) { revokeToken(id: $id) }`);

interface TokensProps {
  holder: string;
  ofAgent?: boolean;
  /** Says what one would be for. */
  empty: string;
}

export function Tokens({ holder, ofAgent, empty }: TokensProps): ReactNode {
  const { data, refusal } = useRead(TokensQuery, { holder });
  const [naming, setNaming] = useState(false);
  return (
    <Card
      flush
      title="Tokens"
      actions={
        <Button small icon={Plus} onClick={() => setNaming(true)}>
          New token
        </Button>
      }
    >
      {!data && <Waiting refusal={refusal} />}
      <ul className="rows">
        {data?.tokens.length === 0 && <li className="faint">{empty}</li>}
        {data?.tokens.map(({ id, name, ...token }) => (
          <li key={id} className="settings-row">
            <KeyRound className="faint" />
            <div className="grow">
              {name}
              <p className="faint">
                {token.oneProject && `${token.project?.name ?? "One project"} only · `}
                {token.readOnly && "Read-only · "}
                {token.lastUsedAt ? (
                  <>
                    Used <Time at={token.lastUsedAt} />
                  </>
                ) : (
                  <>
                    Made <Time at={token.createdAt} />, not used since
                  </>
                )}
                {token.expiresAt && (
                  <>
                    {" · "}
                    {new Date(token.expiresAt) > new Date() ? "Expires" : <strong>Expired</strong>}{" "}
                    <Time at={token.expiresAt} />
                  </>
                )}
              </p>
            </div>
            <ConfirmButton
              action="Revoke"
              subject={name}
              title={`Revoke “${name}”?`}
              description="Whatever uses it is cut off at once."
              onConfirm={() => act(Revoke, { id })}
            />
          </li>
        ))}
      </ul>
      {naming && <NewToken holder={holder} ofAgent={ofAgent} onClose={() => setNaming(false)} />}
    </Card>
  );
}

function NewToken({ holder, ofAgent, onClose }: Omit<TokensProps, "empty"> & { onClose(): void }): ReactNode {
  const [secret, setSecret] = useState<string>();
  const form = useForm({
    initial: { name: "", days: ofAgent ? "" : "90", project: "", readOnly: false },
    submit: ({ name, ...limits }) => act(Create, { holder, name, ...limitVariables(limits) }),
    onDone: ({ createToken }) => setSecret(createToken.secret),
  });
  if (secret) {
    return (
      <ShownOnce title="Token" secret={secret} onClose={onClose}>
        Send it as a bearer token to <code>{location.origin}/graphql</code>.
      </ShownOnce>
    );
  }
  return (
    <FormDialog title="New token" form={form} submit="Create token" onClose={onClose}>
      <TextField
        label="Name"
        hint="Where it will be used, so that you know which to revoke."
        {...form.field("name")}
      />
      <LimitFields form={form} ofAgent={ofAgent} />
    </FormDialog>
  );
}
