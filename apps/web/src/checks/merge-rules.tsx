import type { ReactNode } from "react";
import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { useViewer } from "../shell/viewer.ts";
import { Card } from "../ui/card.tsx";
import { SelectField, TextArea } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { Waiting } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";

const Rules = graphql(`
  fragment MergeRules on Project { id repositories { name forge checkCommand checkMinutes mergeMethod } }
`);
const RulesQuery = graphql(`query MergeRules($key: String!) { project(key: $key) { ...MergeRules } }`, [
  Rules,
]);
const Save = graphql(
  `mutation SaveMergeRules(
    $key: String!, $name: String, $checkMinutes: Int, $mergeMethod: MergeMethod, $checkCommand: String, $withCommand: Boolean!
  ) {
    updateMergeRules(project: $key, repository: $name, checkMinutes: $checkMinutes, mergeMethod: $mergeMethod) { ...MergeRules }
    setCheckCommand(project: $key, repository: $name, command: $checkCommand) @include(if: $withCommand) { ...MergeRules }
  }`,
  [Rules],
);

type Method = Enum<"MergeMethod"> | "";

const methods: { value: Method; label: string }[] = [
  { value: "", label: "Automatic" },
  { value: "MERGE", label: "Merge commit" },
  { value: "SQUASH", label: "Squash" },
  { value: "REBASE", label: "Rebase" },
];

interface MergeRulesProps {
  project: string;
  /** The main one unless given. */
  repository?: string;
}

/** How one repository's branches are checked and merged. */
export function MergeRules({ project, repository }: MergeRulesProps): ReactNode {
  const { data, refusal } = useRead(RulesQuery, { key: project });
  const all = data?.project.repositories ?? [];
  const rules = all.find(({ name }) => !repository || name === repository);
  return (
    <Card title={rules && all.length > 1 ? `Checks and merging in ${rules.name}` : "Checks and merging"}>
      {rules ? <RulesForm project={project} rules={rules} /> : <Waiting refusal={refusal} />}
    </Card>
  );
}

function RulesForm({
  project,
  rules,
}: {
  project: string;
  rules: ResultOf<typeof Rules>["repositories"][number];
}): ReactNode {
  const { globalAdmin } = useViewer();
  const form = useForm({
    setting: `merge-rules:${project}:${rules.name}`,
    initial: {
      checkCommand: rules.checkCommand ?? "",
      checkMinutes: rules.checkMinutes as number | null,
      mergeMethod: (rules.mergeMethod ?? "") as Method,
    },
    submit: (_, { mergeMethod, ...typed }) =>
      act(Save, {
        key: project,
        name: rules.name,
        ...typed,
        ...(mergeMethod !== undefined && { mergeMethod: mergeMethod || null }),
        withCommand: typed.checkCommand !== undefined,
      }),
    onDone: () => toast("Saved."),
  });
  const plain = rules.forge === "PLAIN";
  return (
    <Form form={form}>
      <TextArea
        label="Check command"
        className="input mono"
        placeholder="npm test"
        hint={`It runs in a sandbox on each commit that goes to review${plain ? "" : ", besides the forge's own checks"}. A failure goes back to the assignee. A global admin sets it.`}
        disabled={!globalAdmin}
        {...form.field("checkCommand")}
      />
      <div className="form-row">
        <NumberField
          label="Minutes to wait for checks"
          hint="After that, a person is told."
          min={5}
          {...form.field("checkMinutes")}
        />
        <SelectField
          label="Merge method"
          hint={plain ? "Automatic makes a merge commit." : "Used where the branch's rules allow it."}
          options={methods.filter(
            ({ value }) =>
              value !== "REBASE" || rules.mergeMethod === value || !(plain || rules.forge === "GITLAB"),
          )}
          {...form.field("mergeMethod")}
        />
      </div>
      <FormActions form={form} submit="Save" disabled={!form.dirty} />
    </Form>
  );
}
