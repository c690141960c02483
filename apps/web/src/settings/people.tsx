import {
  Ellipsis,
  KeyRound,
  Link2,
  Link2Off,
  Pencil,
  Plus,
  ShieldOff,
  Unlink,
  UserCheck,
  UserX,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { RemoveSecondFactor } from "../account/second-factor.tsx";
import { Tokens } from "../account/tokens.tsx";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { useViewer } from "../shell/viewer.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { CheckField, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { Waiting } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { useForm } from "../ui/use-form.ts";
import { Invite, NewSignInLink } from "./invite.tsx";
import { Person, standingOf, UpdatePerson } from "./person.ts";

const PeopleQuery = graphql(
  `query People { people(includeDeactivated: true) { ...Person account { hasSignedIn hasSecondFactor hasSingleSignOn linkExpiresAt } memberships { role project { id name } } } }`,
  [Person],
);
const Withdraw = graphql(
  `mutation WithdrawSignInLink($person: ID!) { withdrawSignInLink(person: $person) { id } }`,
);
const UnlinkSignOn = graphql(
  `mutation UnlinkSingleSignOn($person: ID!) { unlinkSingleSignOn(person: $person) { id } }`,
);

export function People(): ReactNode {
  const { data, refusal } = useRead(PeopleQuery, {});
  const [inviting, setInviting] = useState(false);
  if (!data) return <Waiting refusal={refusal} />;
  return (
    <>
      <Card
        flush
        title="People"
        note={data.people.length}
        actions={
          <Button small look="primary" icon={Plus} onClick={() => setInviting(true)}>
            Invite
          </Button>
        }
      >
        <ul className="rows">
          {data.people.map((person) => (
            <PersonRow key={person.id} person={person} />
          ))}
        </ul>
      </Card>
      <p className="muted">
        An invitation is a link that you pass on. Roles are given in each project's settings.
      </p>
      {inviting && <Invite onClose={() => setInviting(false)} />}
    </>
  );
}

function PersonRow({ person }: { person: ResultOf<typeof PeopleQuery>["people"][number] }): ReactNode {
  const [open, setOpen] = useState<
    "edit" | "link" | "withdraw" | "factor" | "unlink" | "tokens" | "active"
  >();
  const close = (): void => setOpen(undefined);
  const { id, name, handle, email, active, globalAdmin, account } = person;
  return (
    <li className="settings-row">
      <Avatar large of={person} />
      <div className="grow">
        <strong>{name}</strong>
        <p className="faint">{[`@${handle}`, email].filter(Boolean).join(" · ")}</p>
        {active && !globalAdmin && <p className="muted">{standingOf(person)}</p>}
        {account?.linkExpiresAt && (
          <p className="muted">
            {account.hasSignedIn ? "Has an unused link" : "Invited, with a link"} that expires{" "}
            <Time at={account.linkExpiresAt} />
          </p>
        )}
      </div>
      {!active ? (
        <span className="chip warn">Deactivated</span>
      ) : (
        globalAdmin && <span className="chip">Global admin</span>
      )}
      <Menu align="end" trigger={<IconButton label={`Manage ${name}`} icon={Ellipsis} />}>
        <MenuItem icon={Pencil} onClick={() => setOpen("edit")}>
          Edit
        </MenuItem>
        {active && (
          <MenuItem icon={Link2} onClick={() => setOpen("link")}>
            New sign-in link
          </MenuItem>
        )}
        {account?.linkExpiresAt && (
          <MenuItem icon={Link2Off} onClick={() => setOpen("withdraw")}>
            Withdraw the link
          </MenuItem>
        )}
        {account?.hasSecondFactor && (
          <MenuItem icon={ShieldOff} onClick={() => setOpen("factor")}>
            Remove authenticator app
          </MenuItem>
        )}
        {account?.hasSingleSignOn && (
          <MenuItem icon={Unlink} onClick={() => setOpen("unlink")}>
            Unlink single sign-on
          </MenuItem>
        )}
        {active && (
          <MenuItem icon={KeyRound} onClick={() => setOpen("tokens")}>
            Tokens
          </MenuItem>
        )}
        <MenuItem danger={active} icon={active ? UserX : UserCheck} onClick={() => setOpen("active")}>
          {active ? "Deactivate" : "Reactivate"}
        </MenuItem>
      </Menu>
      {open === "edit" && <EditPerson person={person} onClose={close} />}
      {open === "link" && <NewSignInLink person={person} onClose={close} />}
      {open === "withdraw" && (
        <Confirm
          danger
          title={`Withdraw the link of ${name}?`}
          description="It stops working at once."
          action="Withdraw"
          onConfirm={() => act(Withdraw, { person: id })}
          onClose={close}
        />
      )}
      {open === "factor" && (
        <Confirm
          danger
          title={`Remove the authenticator app of ${name}?`}
          description="Their password alone will sign them in. Make sure that it is they who ask."
          action="Remove"
          onConfirm={() => act(RemoveSecondFactor, { person: id })}
          onClose={close}
        />
      )}
      {open === "unlink" && (
        <Confirm
          danger
          title={`Unlink the single sign-on of ${name}?`}
          description="Whoever next signs in at your provider with their address gets this account and its roles. Until then a password that they have set works again."
          action="Unlink"
          onConfirm={() => act(UnlinkSignOn, { person: id })}
          onClose={close}
        />
      )}
      {open === "tokens" && (
        <Dialog title={name} onClose={close}>
          <Tokens holder={id} empty="None. A token acts as this person." />
        </Dialog>
      )}
      {open === "active" && (
        <Confirm
          danger={active}
          title={`${active ? "Deactivate" : "Reactivate"} ${name}?`}
          description={
            active
              ? "They are signed out, and their tokens are revoked. What they wrote stays."
              : "They can sign in again."
          }
          action={active ? "Deactivate" : "Reactivate"}
          onConfirm={() => act(UpdatePerson, { input: { person: id, active: !active } })}
          onClose={close}
        />
      )}
    </li>
  );
}

function EditPerson({
  person: { id, name, handle, email, globalAdmin },
  onClose,
}: {
  person: Person;
  onClose(): void;
}): ReactNode {
  const form = useForm({
    initial: { name, handle, email: email ?? "", globalAdmin },
    submit: (_, typed) =>
      act(UpdatePerson, {
        input: { person: id, ...typed, email: typed.email === (email ?? "") ? undefined : typed.email },
      }),
    onDone: onClose,
  });
  const self = useViewer().id === id;
  const [resigning, setResigning] = useState(false);
  return (
    <Dialog title={`Edit ${name}`} onClose={onClose}>
      <Form form={form}>
        <div className="form-row">
          <TextField label="Name" {...form.field("name")} />
          <TextField label="Handle" {...form.field("handle")} />
        </div>
        <TextField label="Email" type="email" {...form.field("email")} />
        <CheckField
          label="Global admin"
          hint="Runs every project, and these settings."
          {...form.field("globalAdmin")}
          onChange={(on) => (self && !on ? setResigning(true) : form.set({ globalAdmin: on }))}
        />
        <FormActions form={form} submit="Save" onCancel={onClose} />
      </Form>
      {resigning && (
        <Confirm
          danger
          title="Stop being a global admin?"
          description="Once you save, you lose these settings and every project in which you have no role. Only another global admin can undo it."
          action="Go on"
          onConfirm={async () => ({ data: form.set({ globalAdmin: false }) })}
          onClose={() => setResigning(false)}
        />
      )}
    </Dialog>
  );
}
