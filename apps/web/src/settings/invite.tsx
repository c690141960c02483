import { type ReactNode, useState } from "react";
import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { homeProject } from "../shell/project.ts";
import { useViewer } from "../shell/viewer.ts";
import { ShownOnce } from "../ui/copyable.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { CheckField, SelectField, TextField } from "../ui/fields.tsx";
import { slug } from "../ui/slug.ts";
import { useForm } from "../ui/use-form.ts";
import { roleOptions, roles, standingOf } from "./person.ts";

const Link = graphql(`
  fragment Link on SignInLink @_unmask {
    url expiresAt
    person { id name globalAdmin memberships { role project { id name } } }
  }
`);
const InvitePerson = graphql(
  `mutation InvitePerson($input: InvitePersonInput!) { link: invitePerson(input: $input) { ...Link } }`,
  [Link],
);
const CreateLink = graphql(
  `mutation CreateLink($person: ID!) { link: createSignInLink(person: $person) { ...Link } }`,
  [Link],
);

type Made = { link: ResultOf<typeof Link> };

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Invite({ onClose }: { onClose(): void }): ReactNode {
  const projects = useViewer().projects.filter(({ key }) => key !== "HQ");
  const [made, setMade] = useState<Made>();
  // No draft: a right that was ticked and then cancelled must not come back in the next invitation.
  const form = useForm({
    initial: {
      name: "",
      handle: "",
      email: "",
      globalAdmin: false,
      project: homeProject(projects)?.key ?? "",
      role: "MEMBER" as Enum<"Role">,
    },
    submit({ project, role, ...fields }) {
      const place = project && !fields.globalAdmin ? { project, role } : {};
      return act(InvitePerson, {
        input: { ...fields, ...place, handle: fields.handle || slug(fields.name) },
      });
    },
    onDone: setMade,
  });
  if (made) return <SignInLink {...made} onClose={onClose} />;
  return (
    <FormDialog
      title="Invite someone"
      description="You get a link to pass on. No mail is sent."
      form={form}
      submit="Create the link"
      onClose={onClose}
    >
      <div className="form-row">
        <TextField label="Name" {...form.field("name")} />
        <TextField label="Handle" placeholder={slug(form.values.name)} {...form.field("handle")} />
      </div>
      <TextField label="Email" type="email" {...form.field("email")} />
      <CheckField
        label="Global admin"
        hint="Runs every project, and these settings."
        {...form.field("globalAdmin")}
      />
      {!form.values.globalAdmin && (
        <div className="form-row">
          <SelectField
            label="Project"
            options={[
              { value: "", label: "None yet" },
              ...projects.map(({ key, name }) => ({ value: key, label: name })),
            ]}
            {...form.field("project")}
          />
          {form.values.project && (
            <SelectField
              label="Role"
              options={roleOptions}
              hint={roles[form.values.role].hint}
              {...form.field("role")}
            />
          )}
        </div>
      )}
    </FormDialog>
  );
}

export function NewSignInLink({
  person,
  onClose,
}: {
  person: { id: string; name: string };
  onClose(): void;
}): ReactNode {
  const [made, setMade] = useState<Made>();
  const form = useForm({
    initial: {},
    submit: () => act(CreateLink, { person: person.id }),
    onDone: setMade,
  });
  if (made) return <SignInLink {...made} onClose={onClose} />;
  return (
    <FormDialog
      title={`A new link for ${person.name}?`}
      description="It replaces an expired invitation or a forgotten password. Their earlier link stops working."
      form={form}
      submit="Create the link"
      onClose={onClose}
    />
  );
}

function SignInLink({ link: { url, expiresAt, person }, onClose }: Made & { onClose(): void }): ReactNode {
  return (
    <ShownOnce title="Sign-in link" secret={new URL(url, location.origin).href} onClose={onClose}>
      Whoever opens it is signed in as {person.name} (<strong>{standingOf(person)}</strong>). It works once,
      until {moment.format(new Date(expiresAt))}.
    </ShownOnce>
  );
}
