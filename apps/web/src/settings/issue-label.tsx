import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { Card } from "../ui/card.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Warning } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";

const Labels = graphql(
  "fragment IssueLabels on Project { id repositories { name issueLabel issuesProblem } }",
);
const LabelsQuery = graphql("query IssueLabels($key: String!) { project(key: $key) { ...IssueLabels } }", [
  Labels,
]);
const Save = graphql(
  `mutation SetIssueLabel($key: String!, $name: String, $label: String) {
    setIssueLabel(project: $key, repository: $name, label: $label) { ...IssueLabels }
  }`,
  [Labels],
);

interface Props {
  project: string;
  repository: string;
}

export function IssueLabel({ project, repository }: Props): ReactNode {
  const { data, refusal } = useRead(LabelsQuery, { key: project });
  const watched = data?.project.repositories.find(({ name }) => name === repository);
  return (
    <Card title="Issues">
      {watched ? (
        <div className="stack">
          {watched.issuesProblem && <Warning>{watched.issuesProblem}</Warning>}
          <LabelForm
            project={project}
            repository={repository}
            label={watched.issueLabel ?? ""}
            failing={Boolean(watched.issuesProblem)}
          />
        </div>
      ) : (
        <Waiting refusal={refusal} />
      )}
    </Card>
  );
}

function LabelForm({
  project,
  repository,
  label,
  failing,
}: Props & { label: string; failing: boolean }): ReactNode {
  const form = useForm({
    setting: `issue-label:${project}:${repository}`,
    initial: { label },
    submit: (values) => act(Save, { key: project, name: repository, label: values.label.trim() || null }),
    onDone: () => toast("Saved."),
  });
  return (
    <Form form={form}>
      <TextField
        label="Label that makes an issue a task"
        hint="It counts when somebody with write access applies it. The issue is closed when the task is done. Leave it empty to take no issues."
        {...form.field("label")}
      />
      <FormActions
        form={form}
        submit={failing && !form.dirty ? "Try again" : "Save"}
        disabled={!form.dirty && !failing}
      />
    </Form>
  );
}
