import type { ReactNode } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { Dialog } from "../ui/dialog.tsx";
import { CheckField, SelectField, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { Settings } from "./project-query.ts";

const Connect = graphql(
  `mutation SetRepository($input: SetRepositoryInput!) { setRepository(input: $input) { ...ProjectSettings } }`,
  [Settings],
);

export const forges: Record<Enum<"Forge">, string> = {
  GITHUB: "GitHub",
  GITLAB: "GitLab",
  GITEA: "Gitea or Forgejo",
  PLAIN: "Plain Git",
};

const tokenAdvice: Record<Enum<"Forge">, string> = {
  GITHUB: "It needs to write Contents, Pull requests and Workflows, and to read Actions and Commit statuses.",
  GITLAB: "It needs the scope api, and a role that may merge.",
  GITEA: "It needs the scopes write:repository and read:issue.",
  PLAIN: "It must be able to push. On a forge, it also opens pull requests and reads their checks.",
};

/** Only for the advice: the server decides what an address is. */
function forgeIn(url: string): Enum<"Forge"> {
  return /github/i.test(url)
    ? "GITHUB"
    : /gitlab/i.test(url)
      ? "GITLAB"
      : /gitea|forgejo|codeberg/i.test(url)
        ? "GITEA"
        : "PLAIN";
}

const forgeOptions = [["", "Automatic"], ...Object.entries(forges)].map(([value, label = ""]) => ({
  value: value as Enum<"Forge"> | "",
  label,
}));

export function RepositoryForm({
  project: { key, repository },
  onClose,
}: {
  project: Settings;
  onClose(): void;
}): ReactNode {
  // No draft: an address may hold a password.
  const form = useForm({
    initial: {
      url: repository?.url ?? "",
      token: "",
      forget: false,
      forge: (repository?.forge ?? "") as Enum<"Forge"> | "",
      defaultBranch: repository?.defaultBranch ?? "",
      username: repository?.username ?? "",
      apiUrl: repository?.apiUrl ?? "",
    },
    submit: ({ url, token, forget, forge, defaultBranch, username, apiUrl }) =>
      act(Connect, {
        input: {
          project: key,
          url,
          token: forget ? null : token || undefined,
          forge: forge || undefined,
          defaultBranch: defaultBranch || undefined,
          // Left out, the server takes the one in the address.
          username: username || (repository?.username ? null : undefined),
          apiUrl: apiUrl || undefined,
        },
      }),
    onDone: onClose,
  });
  return (
    <Dialog
      title="Code repository"
      description="The address and the token are tried before they are saved."
      onClose={onClose}
    >
      <Form form={form}>
        <TextField
          label="Address"
          placeholder="https://github.com/team/app.git"
          hint="https, ssh, or a folder on the server."
          {...form.field("url")}
        />
        <TextField
          label="Token"
          type="password"
          disabled={form.values.forget}
          hint={
            repository?.hasToken
              ? "Empty keeps the saved one, while the host stays the same."
              : `${tokenAdvice[form.values.forge || forgeIn(form.values.url)]} Agents never see it.`
          }
          {...form.field("token")}
        />
        {repository?.hasToken && <CheckField label="Remove the saved token" {...form.field("forget")} />}
        <div className="form-row">
          <SelectField label="Forge" options={forgeOptions} {...form.field("forge")} />
          <TextField label="Default branch" placeholder="The remote's own" {...form.field("defaultBranch")} />
        </div>
        <div className="form-row">
          <TextField label="User name" placeholder="If it wants one" {...form.field("username")} />
          <TextField label="API URL" placeholder="At its usual place" {...form.field("apiUrl")} />
        </div>
        <FormActions form={form} submit="Test and save" onCancel={onClose} />
      </Form>
    </Dialog>
  );
}
