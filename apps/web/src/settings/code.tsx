import { FolderGit2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act, useAction } from "../api/use-action.ts";
import { MergeRules } from "../checks/merge-rules.tsx";
import { useViewer } from "../shell/viewer.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { CheckField, TextArea } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Empty } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";
import { Settings, UpdateProject } from "./project-query.ts";
import { forges, RepositoryForm } from "./repository-form.tsx";

const Disconnect = graphql(
  `mutation RemoveRepository($key: String!) { removeRepository(project: $key) { ...ProjectSettings } }`,
  [Settings],
);
const AllowMerges = graphql(
  `mutation AllowMerges($key: String!, $allowed: Boolean!) { setAgentsMayMerge(project: $key, allowed: $allowed) { ...ProjectSettings } }`,
  [Settings],
);
const SetCommand = graphql(
  `mutation SetSetupCommand($key: String!, $command: String) { setSetupCommand(project: $key, command: $command) { ...ProjectSettings } }`,
  [Settings],
);

export function Code({ project }: { project: Settings }): ReactNode {
  const { key, repository } = project;
  const { globalAdmin } = useViewer();
  const [editing, setEditing] = useState(false);
  const allow = useAction(AllowMerges);
  const update = useAction(UpdateProject);
  const actions = repository && globalAdmin && (
    <>
      <Button small aria-label="Edit the repository" onClick={() => setEditing(true)}>
        Edit
      </Button>
      <ConfirmButton
        action="Disconnect"
        subject="the repository"
        title="Disconnect the repository?"
        description="Dugout forgets its token and its tasks' branches. Nothing is deleted on the remote."
        onConfirm={() => act(Disconnect, { key })}
      />
    </>
  );
  return (
    <>
      <Card title="Code repository" actions={actions}>
        {repository ? (
          <div className="stack">
            <div>
              <strong className="mono">{repository.url}</strong>
              <p className="faint">
                {forges[repository.forge]} · merges into {repository.defaultBranch}
              </p>
            </div>
            <CheckField
              label={`Agents may merge into ${repository.defaultBranch}`}
              hint="Otherwise a person merges each task's branch."
              value={repository.agentsMayMerge}
              refusal={allow.refusal}
              onChange={(allowed) => allow.run({ key, allowed })}
            />
            <CheckField
              label="Require a review"
              hint="No agent merges its own commits until a person or another agent has approved them."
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
                <Button look="primary" onClick={() => setEditing(true)}>
                  Connect a repository
                </Button>
              )
            }
          >
            Once a global admin connects one, each task gets a branch of its own and ends in a pull request.
          </Empty>
        )}
      </Card>
      <SetupCommand project={project} editable={globalAdmin} />
      {repository && <MergeRules project={key} />}
      {editing && <RepositoryForm project={project} onClose={() => setEditing(false)} />}
    </>
  );
}

function SetupCommand({
  project: { key, setupCommand },
  editable,
}: {
  project: Settings;
  editable: boolean;
}): ReactNode {
  const form = useForm({
    setting: `setup:${key}`,
    initial: { command: setupCommand ?? "" },
    submit: ({ command }) => act(SetCommand, { key, command: command.trim() || null }),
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
