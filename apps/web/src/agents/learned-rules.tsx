import { GraduationCap, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { isWithin } from "../memory/places.ts";
import { SharedRules } from "../memory/sharing.tsx";
import { Change, createFile, told } from "../memory/write-files.ts";
import { useProject } from "../shell/project.ts";
import { rejections } from "../threads/lessons.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Confirm, FormDialog } from "../ui/dialog.tsx";
import { TextArea } from "../ui/fields.tsx";
import { slug } from "../ui/slug.ts";
import { Empty } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { useForm } from "../ui/use-form.ts";
import { type Rule, RuleRow, VanishedRule } from "./rule-row.tsx";

// Two wordings of a rejected rule share an id, and under that name the cache would merge them.
const RuleBook = graphql(
  `query RuleBook($key: String!) {
    project(key: $key) {
      id viewerCanChangeRules memory { ruleLimit }
      rejectedRules { path: id text how at by { __typename id name } retiredAgent { id } }
    }
  }`,
);

const BringBack = graphql(
  `mutation BringBack($rule: ID!, $text: String!) { change: bringBackRule(rule: $rule, text: $text) { ...MemoryChange } }`,
  [Change],
);

type Rejected = ResultOf<typeof RuleBook>["project"]["rejectedRules"][number];

/** `owner` is the folder of the agent or the project whose rules these are. */
export function LearnedRules({ rules, owner }: { rules: readonly Rule[]; owner: string }): ReactNode {
  const project = useRead(RuleBook, { key: useProject().key }, { on: ["memory", "inbox"] }).data?.project;
  const [adding, setAdding] = useState(false);
  const [seen] = useState(() => new Set<string>());
  const present = rules.map(({ id }) => id);
  for (const path of present) seen.add(path);
  const folder = `${owner}/rules`;
  const rejected =
    project?.rejectedRules.filter(({ path, retiredAgent }) => !retiredAgent && isWithin(path, folder)) ?? [];
  const canChange = Boolean(project?.viewerCanChangeRules);
  return (
    <>
      <Card
        flush
        title="Learned Rules"
        note={project && `${rules.length} of ${project.memory.ruleLimit}`}
        actions={
          canChange && (
            <Button small icon={Plus} onClick={() => setAdding(true)}>
              Add a rule
            </Button>
          )
        }
      >
        {rules.length > 0 ? (
          <ul className="rows">
            {rules.map((rule) => (
              <RuleRow key={rule.id} rule={rule} />
            ))}
          </ul>
        ) : (
          <Empty icon={GraduationCap} title="Nothing learned yet">
            Correct the work on a task's thread. Once the task is done, the Coach turns the lesson into a
            rule.
          </Empty>
        )}
      </Card>
      {[...seen].map((path) => !present.includes(path) && <VanishedRule key={path} path={path} />)}
      <SharedRules owner={owner} />
      {rejected.length > 0 && (
        <Card flush title="Rejected rules" note="The Coach may not write these again">
          <ul className="rows">
            {rejected.map((rule) => (
              <RejectedRow key={rule.path + rule.text} rule={rule} canChange={canChange} />
            ))}
          </ul>
        </Card>
      )}
      {adding && <AddRule folder={folder} taken={present} onClose={() => setAdding(false)} />}
    </>
  );
}

function RejectedRow({ rule, canChange }: { rule: Rejected; canChange: boolean }): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <li className="rule">
      <div className="stack tight grow">
        <p className="rule-text muted" dir="auto">
          {rule.text}
        </p>
        <p className="rule-facts">
          {rejections[rule.how]} by {rule.by.name} <Time at={rule.at} />
        </p>
      </div>
      {canChange && (
        <Button small onClick={() => setAsking(true)}>
          Bring back
        </Button>
      )}
      {asking && (
        <Confirm
          title="Bring this rule back?"
          description={`“${rule.text}” It returns with its cost and evidence, in the place of any later wording, and applies from the next run on.`}
          action="Bring back"
          onConfirm={async () =>
            told(await act(BringBack, { rule: rule.path, text: rule.text }), "Brought back.")
          }
          onClose={() => setAsking(false)}
        />
      )}
    </li>
  );
}

interface AddRuleProps {
  folder: string;
  taken: string[];
  onClose(): void;
}

function AddRule({ folder, taken, onClose }: AddRuleProps): ReactNode {
  const form = useForm({
    draft: `new-rule:${folder}:`,
    initial: { text: "" },
    submit(values) {
      const stem = `${folder}/${slug(values.text) || "rule"}`;
      let path = `${stem}.md`;
      for (let count = 2; taken.includes(path); count++) path = `${stem}-${count}.md`;
      return createFile(path, `${values.text.trim()}\n`);
    },
    onDone: onClose,
  });
  return (
    <FormDialog title="Add a rule" form={form} submit="Add rule" onClose={onClose}>
      <TextArea
        label="Rule"
        hint="Short, general and durable. It applies from the next run on."
        {...form.field("text")}
      />
    </FormDialog>
  );
}
