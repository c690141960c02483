import { FolderGit2 } from "lucide-react";
import type { ReactNode } from "react";
import { Avatar, type Someone } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { type Choice, Menu, MenuChoices } from "../ui/menu.tsx";

interface PickerProps<Value> {
  label: string;
  value: Value;
  choices: readonly Choice<Value>[];
  onChange(value: Value): void;
  look?: "plain" | "quiet";
  readOnly?: boolean;
  /** Lets a key press the button. */
  id?: string;
}

/** A button that shows a property's value and opens the others. */
export function Picker<Value extends string>(props: PickerProps<Value>): ReactNode {
  const { label, value, choices, onChange, look = "plain", readOnly, id } = props;
  const chosen = choices.find((choice) => choice.value === value);
  const text = chosen?.label ?? value;
  const shown = (
    <>
      {chosen?.icon}
      <span className="truncate">{text}</span>
    </>
  );
  if (readOnly) return <span className="property-value">{shown}</span>;
  return (
    <Menu
      trigger={
        <Button id={id} small look={look} className="picker" aria-label={`${label}: ${text}`}>
          {shown}
        </Button>
      }
    >
      <MenuChoices value={value} choices={choices} onChange={onChange} />
    </Menu>
  );
}

export function actorChoices(actors: readonly (Someone & { connected?: boolean })[]): Choice<string>[] {
  return actors.map((actor) => ({
    value: actor.handle,
    label: actor.name,
    icon: <Avatar of={actor} />,
    note: actor.connected === false ? "Not connected" : undefined,
  }));
}

export function repositoryChoices(repositories: readonly { name: string }[]): Choice<string>[] {
  return repositories.map(({ name }) => ({ value: name, label: name, icon: <FolderGit2 /> }));
}
