import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import { act, useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { useProject } from "../shell/project.ts";
import { useViewer } from "../shell/viewer.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { SelectField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Problem } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";
import { Invite } from "./invite.tsx";
import { roleOptions, roles, SetRole } from "./person.ts";

const MembersQuery = graphql(`
  query Members($key: String!) { project(key: $key) { id members { role person { __typename id handle name globalAdmin } } } }
`);
const Everyone = graphql(`query Everyone { people { id handle name } }`);

type Member = ResultOf<typeof MembersQuery>["project"]["members"][number];

export function Members(): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  const { globalAdmin } = useViewer();
  const { data, refusal } = useRead(MembersQuery, { key });
  const [inviting, setInviting] = useState(false);
  if (!data) return <Waiting refusal={refusal} />;
  const { members } = data.project;
  const takesMembers = key !== "HQ";
  return (
    <>
      <Card
        flush
        title="Members"
        note={takesMembers ? members.length : "HQ is for global admins, and takes no other members"}
        actions={
          globalAdmin &&
          takesMembers && (
            <Button small icon={Plus} onClick={() => setInviting(true)}>
              Invite someone new
            </Button>
          )
        }
      >
        <ul className="rows">
          {members.map((member) => (
            <MemberRow key={member.person.id} member={member} />
          ))}
        </ul>
      </Card>
      {viewerCanAdminister && takesMembers && <AddMember members={members} />}
      {inviting && <Invite onClose={() => setInviting(false)} />}
    </>
  );
}

function MemberRow({ member: { person, role } }: { member: Member }): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  const change = useAction(SetRole);
  const who = { project: key, person: person.id };
  const self = useViewer().id === person.id;
  const [lowered, setLowered] = useState<Enum<"Role">>();
  return (
    <li className="settings-row">
      <Avatar large of={person} />
      <div className="grow">
        <strong>{person.name}</strong>
        <p className="faint">@{person.handle}</p>
        <Problem refusal={change.refusal} />
      </div>
      {person.globalAdmin || !viewerCanAdminister ? (
        <span className="chip">{person.globalAdmin ? "Global admin" : roles[role].label}</span>
      ) : (
        <>
          <SelectField
            hideLabel
            label={`Role of ${person.name}`}
            options={roleOptions}
            value={role}
            onChange={(role) => (self ? setLowered(role) : change.run({ ...who, role }))}
          />
          <ConfirmButton
            action="Remove"
            subject={person.name}
            title={self ? "Leave this project?" : `Remove ${person.name}?`}
            description={
              self
                ? "You no longer see it, until another admin adds you again."
                : "They no longer see this project. What they wrote stays."
            }
            onConfirm={() => act(SetRole, { ...who, role: null })}
          />
        </>
      )}
      {lowered && (
        <Confirm
          danger
          title={`Make yourself a ${roles[lowered].label.toLowerCase()}?`}
          description="You can no longer change this project's settings or roles. Only another admin can undo it."
          action="Change my role"
          onConfirm={() => act(SetRole, { ...who, role: lowered })}
          onClose={() => setLowered(undefined)}
        />
      )}
    </li>
  );
}

function AddMember({ members }: { members: readonly Member[] }): ReactNode {
  const { key } = useProject();
  const others = useRead(Everyone, {}).data?.people.filter(
    ({ id }) => !members.some(({ person }) => person.id === id),
  );
  const form = useForm({
    initial: { person: "", role: "MEMBER" as Enum<"Role"> },
    submit: (values) => act(SetRole, { project: key, ...values }),
  });
  if (!others?.length) return null;
  const options = others.map(({ id, name, handle }) => ({ value: id, label: `${name} (@${handle})` }));
  return (
    <Card title="Add a member">
      <Form form={form}>
        <div className="form-row">
          <SelectField
            label="Person"
            options={[{ value: "", label: "Choose someone" }, ...options]}
            {...form.field("person")}
          />
          <SelectField
            label="Role"
            options={roleOptions}
            hint={roles[form.values.role].hint}
            {...form.field("role")}
          />
        </div>
        <FormActions form={form} submit="Add" disabled={!form.values.person} />
      </Form>
    </Card>
  );
}
