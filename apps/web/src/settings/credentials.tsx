import { Check, PlugZap, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act, useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { ConnectProvider, providerNames } from "../providers/connect-provider.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Problem } from "../ui/problem.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { Credential, EditCredential } from "./edit-credential.tsx";

const CredentialsQuery = graphql(`query Credentials { credentials { ...Credential } }`, [Credential]);
const Test = graphql(
  `mutation TestCredential($id: ID!) { checkCredential(input: { credential: $id }) { ok message } }`,
);
const MakeDefault = graphql(
  `mutation MakeDefault($id: ID!) { updateCredential(input: { credential: $id, isDefault: true }) { id } }`,
);
const Delete = graphql(`mutation DeleteCredential($id: ID!) { deleteCredential(id: $id) }`);

export function Credentials(): ReactNode {
  const { data, refusal } = useRead(CredentialsQuery, {}, { on: ["inbox"] });
  const [adding, setAdding] = useState(false);
  if (!data) return <Waiting refusal={refusal} />;
  const connect = (
    <Button small look="primary" icon={Plus} onClick={() => setAdding(true)}>
      Connect a provider
    </Button>
  );
  return (
    <>
      {data.credentials.length === 0 ? (
        <Empty icon={PlugZap} title="No provider is connected" action={connect}>
          Agents need a model. Connect Anthropic, OpenAI or any compatible server, and they start on their
          tasks.
        </Empty>
      ) : (
        <Card flush title="Credentials" actions={connect}>
          <ul className="rows">
            {data.credentials.map((each) => (
              <CredentialRow
                key={each.id}
                credential={each}
                others={data.credentials.filter(({ id }) => id !== each.id)}
              />
            ))}
          </ul>
        </Card>
      )}
      {adding && (
        <Dialog title="Connect a provider" onClose={() => setAdding(false)}>
          <ConnectProvider onDone={() => setAdding(false)} />
        </Dialog>
      )}
    </>
  );
}

function CredentialRow({ credential, others }: { credential: Credential; others: Credential[] }): ReactNode {
  const { id, name, provider, model, baseUrl, isDefault, fault, rateLimitedUntil } = credential;
  const [editing, setEditing] = useState(false);
  const [result, setResult] = useState<{ ok: boolean; message: string }>();
  const test = useAction(Test);
  const makeDefault = useAction(MakeDefault);
  const run = async (): Promise<void> => {
    setResult(undefined);
    setResult((await test.run({ id })).data?.checkCredential);
  };
  const problem =
    (test.refusal ?? makeDefault.refusal)?.message ?? (result?.ok === false ? result.message : fault);
  return (
    <li className="settings-row wrap">
      <div className="stack tight grow">
        <div className="row wrap">
          <strong>{name}</strong>
          {isDefault && (
            <span className="chip" title="It serves every agent that names no other">
              Default
            </span>
          )}
          {rateLimitedUntil && new Date(rateLimitedUntil) > new Date() && (
            <span className="chip warn">Paused until {new Date(rateLimitedUntil).toLocaleTimeString()}</span>
          )}
        </div>
        <p className="faint">
          {model} · {baseUrl ?? providerNames[provider]}
          {credential.fallback && ` · falls back on ${credential.fallback.name}`}
        </p>
        <Problem refusal={problem ? { message: problem } : undefined} />
        {result?.ok && !problem && (
          <p className="row good" role="status">
            <Check />
            {result.message}
          </p>
        )}
      </div>
      <div className="row wrap">
        {!isDefault && (
          <Button
            small
            look="quiet"
            aria-label={`Make default: ${name}`}
            pending={makeDefault.pending}
            onClick={() => makeDefault.run({ id })}
          >
            Make default
          </Button>
        )}
        <Button small aria-label={`Test ${name}`} pending={test.pending} onClick={run}>
          Test
        </Button>
        <Button
          small
          look="quiet"
          aria-label={`Edit ${name}`}
          onClick={() => {
            setResult(undefined);
            setEditing(true);
          }}
        >
          Edit
        </Button>
        <ConfirmButton
          action="Delete"
          subject={name}
          title={`Delete ${name}?`}
          description={
            isDefault
              ? "Its key is erased. The oldest remaining credential, if there is one, becomes the default."
              : "Its key is erased."
          }
          onConfirm={() => act(Delete, { id })}
        />
      </div>
      {editing && (
        <EditCredential credential={credential} others={others} onClose={() => setEditing(false)} />
      )}
    </li>
  );
}
