import { CalendarClock } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Outcome, Refusal } from "../api/refusal.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Problem } from "../ui/problem.tsx";
import { useMinute } from "../ui/time.tsx";
import { useForm } from "../ui/use-form.ts";
import { dayIn, dayName, daysBetween } from "./days.ts";
import { isClosed } from "./status.tsx";
import type { TaskRow } from "./task-row.ts";

/** Amber from the day before, and red once it has passed. */
export function DueChip({ task }: { task: Pick<TaskRow, "dueOn" | "status" | "project"> }): ReactNode {
  useMinute();
  if (!task.dueOn) return null;
  const left = isClosed(task.status) ? Number.NaN : daysBetween(dayIn(task.project.timeZone), task.dueOn);
  return (
    <span className={`chip ${left < 0 ? "bad" : left <= 1 ? "warn" : ""}`} title={`Due on ${task.dueOn}`}>
      <CalendarClock />
      <span className="sr-only">{left < 0 ? "Overdue since" : "Due"} </span>
      {["Today", "Tomorrow"][left] ?? dayName(task.dueOn)}
    </span>
  );
}

const presets = { Today: 0, Tomorrow: 1, "In a week": 7, "In two weeks": 14 };

interface DueDialogProps {
  value: string | null;
  timeZone: string;
  /** Whether there may be a date to remove, where `value` does not tell. */
  removable?: boolean;
  onSave(dueOn: string | null): Promise<Outcome>;
  onClose(): void;
}

export function DueDialog({
  value,
  timeZone,
  removable = value !== null,
  onSave,
  onClose,
}: DueDialogProps): ReactNode {
  const form = useForm({
    initial: { dueOn: value ?? "" },
    submit: ({ dueOn }) => onSave(dueOn),
    onDone: onClose,
  });
  const [refusal, setRefusal] = useState<Refusal>();
  const choose = async (dueOn: string | null): Promise<void> => {
    const outcome = await onSave(dueOn);
    if (outcome.refusal) setRefusal(outcome.refusal);
    else onClose();
  };
  return (
    <Dialog
      title="Due date"
      description="A reminder comes the day before, and another once it is overdue."
      onClose={onClose}
    >
      <Form form={form}>
        <TextField label="Day" type="date" {...form.field("dueOn")} />
        <div className="row wrap">
          {Object.entries(presets).map(([label, days]) => (
            <Button key={label} small onClick={() => choose(dayIn(timeZone, days))}>
              {label}
            </Button>
          ))}
        </div>
        <Problem refusal={refusal} />
        <FormActions form={form} submit="Save" disabled={!form.values.dueOn} onCancel={onClose}>
          {removable && (
            <Button look="quiet" onClick={() => choose(null)}>
              Remove the date
            </Button>
          )}
        </FormActions>
      </Form>
    </Dialog>
  );
}
