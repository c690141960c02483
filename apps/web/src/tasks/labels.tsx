import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Refusal } from "../api/refusal.ts";
import { Chooser } from "../ui/chooser.tsx";
import type { Choice } from "../ui/menu.tsx";
import type { TaskRow } from "./task-row.ts";

export type Label = Pick<TaskRow["labels"][number], "name" | "colour">;

export function LabelDot({ colour }: Pick<Label, "colour">): ReactNode {
  return <span className="label-dot" data-colour={colour} />;
}

/** Beyond `most`, the others are counted. */
export function LabelChips({
  labels,
  most = labels.length,
}: {
  labels: readonly Label[];
  most?: number;
}): ReactNode {
  const others = labels.slice(most);
  return (
    <>
      {labels.slice(0, most).map(({ name, colour }) => (
        <span key={name} className="chip label-chip">
          <LabelDot colour={colour} />
          <span className="truncate">{name}</span>{" "}
        </span>
      ))}
      {others.length > 0 && (
        <span className="chip" title={others.map(({ name }) => name).join(", ")}>
          +{others.length}
        </span>
      )}
    </>
  );
}

export function labelChoices(labels: readonly Label[]): Choice<string>[] {
  return labels.map(({ name, colour }) => ({ value: name, label: name, icon: <LabelDot colour={colour} /> }));
}

interface LabelChooserProps {
  labels: readonly Label[];
  /** The labels' names, for each task that is being labelled. */
  on: readonly (readonly string[])[];
  onChange(name: string, add: boolean): unknown;
  refusal?: Refusal;
  onClose(): void;
}

export function LabelChooser({ labels, on, onChange, ...rest }: LabelChooserProps): ReactNode {
  const stateOf = (name: string): boolean | "some" => {
    const having = on.filter((names) => names.includes(name)).length;
    return having === on.length || (having > 0 && "some");
  };
  return (
    <Chooser
      {...rest}
      label="Find or create a label"
      empty="This project has no labels yet. Type a name to create one."
      choices={labelChoices(labels).map((choice) => ({ ...choice, chosen: stateOf(choice.value) }))}
      typedChoice={(name) => ({ value: name, label: `Create “${name}”`, icon: <Plus /> })}
      onPick={(name) => onChange(name, stateOf(name) !== true)}
    />
  );
}
