import type { ReactNode } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import { TextArea, TextField } from "../ui/fields.tsx";
import type { FormState } from "../ui/use-form.ts";

export const CaseRow = graphql(`
  fragment CaseRow on Case {
    id criterion command state problem
    task { id key title status }
    agent { __typename id handle name }
  }
`);

const states: Record<Enum<"CaseState">, [name: string, tone: string]> = {
  UNCHECKED: ["Unchecked", ""],
  CHECKING: ["Checking", ""],
  COUNTS: ["Counts", "good"],
  UNSOUND: ["Unsound", "warn"],
  BROKEN: ["Broken", "bad"],
};

export function CaseState({ state }: { state: Enum<"CaseState"> }): ReactNode {
  const [name, tone] = states[state];
  return <span className={`chip ${tone}`}>{name}</span>;
}

export function CheckFields({
  form,
}: {
  form: FormState<{ criterion: string; command: string }>;
}): ReactNode {
  return (
    <>
      <TextArea
        label="What right work shows"
        hint="A model judges the work by this. It sees neither the correction nor the agent's prompt."
        {...form.field("criterion")}
      />
      <TextField
        label="Command"
        className="input mono"
        hint="Optional. It runs in the replay's workspace, and exits with 0 if the work is right."
        {...form.field("command")}
      />
    </>
  );
}
