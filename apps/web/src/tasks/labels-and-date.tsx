import { CalendarClock, Tag } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Project } from "../shell/project.ts";
import { Button } from "../ui/button.tsx";
import { dayName } from "./days.ts";
import { DueDialog } from "./due-date.tsx";
import { type Label, LabelChooser } from "./labels.tsx";

interface Values {
  labels: string[];
  dueOn: string | null;
}

interface LabelsAndDateProps {
  project: Project;
  values: Values;
  onChange(changes: Partial<Values>): void;
}

/** For a task that does not exist yet, nor any label that is new with it. */
export function LabelsAndDate({
  project,
  values: { labels, dueOn },
  onChange,
}: LabelsAndDateProps): ReactNode {
  const [open, setOpen] = useState<"labels" | "date">();
  const close = (): void => setOpen(undefined);
  const unknown = labels.filter((name) => !project.labels.some((label) => label.name === name));
  return (
    <>
      <Button
        small
        icon={Tag}
        aria-label={`Labels: ${labels.join(", ") || "none"}`}
        onClick={() => setOpen("labels")}
      >
        {labels.length > 2 ? `${labels.length} labels` : labels.join(", ") || "Labels"}
      </Button>
      <Button
        small
        icon={CalendarClock}
        aria-label={`Due: ${dueOn ? dayName(dueOn) : "none"}`}
        onClick={() => setOpen("date")}
      >
        {dueOn ? dayName(dueOn) : "Due"}
      </Button>
      {open === "labels" && (
        <LabelChooser
          labels={[...project.labels, ...unknown.map((name): Label => ({ name, colour: "GREY" }))]}
          on={[labels]}
          onChange={(name, add) =>
            onChange({ labels: add ? [...labels, name] : labels.filter((each) => each !== name) })
          }
          onClose={close}
        />
      )}
      {open === "date" && (
        <DueDialog
          value={dueOn}
          timeZone={project.timeZone}
          onSave={async (day) => ({ data: onChange({ dueOn: day }) })}
          onClose={close}
        />
      )}
    </>
  );
}
