import type { ReactNode } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import type { Outcome } from "../api/refusal.ts";
import { act } from "../api/use-action.ts";
import { CheckField, SelectField, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { type Repository, Settings } from "./project-query.ts";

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

const NAME_TAKEN = {
  field: "name",
  message: "Another repository of this project has this name. Choose another.",
};

interface RepositoryFormProps {
  /** Its key. */
  project: string;
  /** The one to change. Without it, one is added. */
  repository?: Repository | undefined;
  /** The names of the project's repositories. With any, a new one needs a name too. */
  taken?: string[];
  cancel?: string;
  onCancel(): void;
  /** With the name that was given to a new one. */
  onDone(name: string): void;
}

export function RepositoryForm({
  project,
  repository,
  taken = [],
  cancel,
  onCancel,
  onDone,
}: RepositoryFormProps): ReactNode {
  const named = taken.length > 0 && !repository;
  // No draft: an address may hold a password.
  const form = useForm({
    initial: {
      url: repository?.url ?? "",
      name: null as string | null,
      token: "",
      forget: false,
      forge: (repository?.forge ?? "") as Enum<"Forge"> | "",
      defaultBranch: repository?.defaultBranch ?? "",
      username: repository?.username ?? "",
      apiUrl: repository?.apiUrl ?? "",
    },
    submit: ({ url, token, forget, forge, defaultBranch, username, apiUrl }): Promise<Outcome> =>
      // The server takes a name that it knows as an order to change that repository.
      named && taken.includes(name)
        ? Promise.resolve({ refusal: NAME_TAKEN })
        : act(Connect, {
            input: {
              project,
              name: named ? name : repository?.isMain ? undefined : repository?.name,
              url,
              token: forget ? null : token || undefined,
              forge: forge || undefined,
              defaultBranch: defaultBranch || undefined,
              // Left out, the server takes the one in the address.
              username: username || (repository?.username ? null : undefined),
              apiUrl: apiUrl || undefined,
            },
          }),
    onDone: () => onDone(named ? name : ""),
  });
  const name: string = (
    form.values.name ??
    /([\w.-]+?)(\.git)?\/*$/.exec(form.values.url.trim())?.[1] ??
    ""
  ).toLowerCase();
  return (
    <Form form={form}>
      <TextField
        label="Address"
        placeholder="https://github.com/team/app.git"
        hint="https, ssh, or a folder on the server, such as the one that you work in."
        {...form.field("url")}
      />
      {named && <TextField label="Name" hint="What tasks call it." {...form.field("name")} value={name} />}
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
      <FormActions form={form} submit="Test and save" cancel={cancel} onCancel={onCancel} />
    </Form>
  );
}
