import { FolderGit2, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act, useAction } from "../api/use-action.ts";
import { MergeRules } from "../checks/merge-rules.tsx";
import { Tabs } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useParam, useSetParams } from "../shell/use-param.ts";
import { useViewer } from "../shell/viewer.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { CheckField, TextArea } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Empty } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";
import { IssueLabel } from "./issue-label.tsx";
import { type Repository, Settings, UpdateProject } from "./project-query.ts";
import { forges, RepositoryForm } from "./repository-form.tsx";

const Disconnect = graphql(
  `mutation RemoveRepository($key: String!, $name: String) { removeRepository(project: $key, repository: $name) { ...ProjectSettings } }`,
  [Settings],
);
const AllowMerges = graphql(
  `mutation AllowMerges($key: String!, $name: String, $allowed: Boolean!) { setAgentsMayMerge(project: $key, repository: $name, allowed: $allowed) { ...ProjectSettings } }`,
  [Settings],
);
const SetCommand = graphql(
  `mutation SetSetupCommand($key: String!, $name: String, $command: String) { setSetupCommand(project: $key, repository: $name, command: $command) { ...ProjectSettings } }`,
  [Settings],
);

export function Code({ project }: { project: Settings }): ReactNode {
  const { key, repositories } = project;
  const [chosen, setParams] = [useParam("repository"), useSetParams()];
  const repository = repositories.find(({ name }) => name === chosen) ?? repositories[0];
  const name = repository?.name;
  const { globalAdmin } = useViewer();
  const [editing, setEditing] = useState<{ repository?: Repository }>();
  const allow = useAction(AllowMerges);
  const update = useAction(UpdateProject);
  const actions = repository && globalAdmin && (
    <>
      <Button small aria-label="Edit the repository" onClick={() => setEditing({ repository })}>
        Edit
      </Button>
      <ConfirmButton
        action="Disconnect"
        subject="the repository"
        title="Disconnect the repository?"
        description="Dugout forgets its token and its tasks' branches. Nothing is deleted on the remote."
        onConfirm={() => act(Disconnect, { key, name })}
      />
    </>
  );
  return (
    <>
      {repository && (repositories.length > 1 || globalAdmin) && (
        <div className="row">
          <div className="grow">
            <Tabs
              label="Repositories"
              tabs={repositories.map((each) => ({
                label: each.name,
                href: `${paths.projectSettings(key)}?${new URLSearchParams({ tab: "code", repository: each.name })}`,
                current: each === repository,
              }))}
            />
          </div>
          {globalAdmin && (
            <Button small icon={Plus} onClick={() => setEditing({})}>
              Add a repository
            </Button>
          )}
        </div>
      )}
      <Card title="Code repository" actions={actions}>
        {repository ? (
          <div className="stack">
            <div>
              <strong className="mono">{repository.url}</strong>
              <p className="faint">
                {forges[repository.forge]} · merges into {repository.defaultBranch}
                {repository.isMain &&
                  repositories.length > 1 &&
                  " · a task that names no repository is in this one"}
              </p>
            </div>
            <CheckField
              label={`Agents may merge into ${repository.defaultBranch}`}
              hint="Otherwise a person merges each task's branch."
              value={repository.agentsMayMerge}
              refusal={allow.refusal}
              onChange={(allowed) => allow.run({ key, name, allowed })}
            />
            <CheckField
              label="Require a review"
              hint={`No agent merges its own commits until a person or another agent has approved them.${repositories.length > 1 ? " This holds in all the repositories." : ""}`}
              value={project.requireReview}
              refusal={update.refusal}
              onChange={(requireReview) => update.run({ input: { project: key, requireReview } })}
            />
          </div>
        ) : (
          <Empty
            icon={FolderGit2}
            title="No repository"
            action={
              globalAdmin && (
                <Button look="primary" onClick={() => setEditing({})}>
                  Connect a repository
                </Button>
              )
            }
          >
            Once a global admin connects one, each task gets a branch of its own and ends in a pull request.
          </Empty>
        )}
      </Card>
      <SetupCommand key={name} project={project} repository={repository} editable={globalAdmin} />
      {repository && <MergeRules key={`rules ${name}`} project={key} repository={name} />}
      {repository && repository.forge !== "PLAIN" && (
        <IssueLabel key={`issues ${name}`} project={key} repository={repository.name} />
      )}
      {editing && (
        <Dialog
          title="Code repository"
          description="The address and the token are tried before they are saved."
          onClose={() => setEditing(undefined)}
        >
          <RepositoryForm
            project={key}
            repository={editing.repository}
            taken={repositories.map((each) => each.name)}
            onCancel={() => setEditing(undefined)}
            onDone={(saved) => {
              setEditing(undefined);
              if (saved) setParams({ repository: saved });
            }}
          />
        </Dialog>
      )}
    </>
  );
}

function SetupCommand({
  project: { key, setupCommand },
  repository,
  editable,
}: {
  project: Settings;
  repository: Repository | undefined;
  editable: boolean;
}): ReactNode {
  const form = useForm({
    setting: `setup:${key}:${repository?.name}`,
    initial: { command: (repository ? repository.setupCommand : setupCommand) ?? "" },
    submit: ({ command }) =>
      act(SetCommand, { key, name: repository?.name, command: command.trim() || null }),
    onDone: () => toast("Saved."),
  });
  return (
    <Card title="Set-up">
      <Form form={form}>
        <TextArea
          label="Set-up command"
          className="input mono"
          placeholder="npm ci"
          hint="It runs in the sandbox before an agent first works on a task. A global admin sets it."
          disabled={!editable}
          {...form.field("command")}
        />
        {editable && <FormActions form={form} submit="Save" disabled={!form.dirty} />}
      </Form>
    </Card>
  );
}
