import type { ReactNode } from "react";
import type { Selection } from "./use-selection.ts";

interface SelectAllProps {
  selection: Selection | undefined;
  group: number;
  label: string;
}

export function SelectAll({ selection, group, label }: SelectAllProps): ReactNode {
  return (
    selection && (
      <input
        type="checkbox"
        className="select-all"
        aria-label={label}
        title={label}
        checked={selection.hasGroup(group)}
        onChange={() => selection.toggleGroup(group)}
      />
    )
  );
}
