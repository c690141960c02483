import {
  CalendarClock,
  CircleDashed,
  Eye,
  type LucideIcon,
  SignalHigh,
  Tag,
  UserRound,
  X,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql, type VariablesOf } from "../api/graphql.ts";
import type { Outcome, Refusal } from "../api/refusal.ts";
import { act } from "../api/use-action.ts";
import { useProject } from "../shell/project.ts";
import { DueDialog } from "../tasks/due-date.tsx";
import { LabelChooser } from "../tasks/labels.tsx";
import { actorChoices } from "../tasks/picker.tsx";
import { type Priority, priorityChoices } from "../tasks/priority.tsx";
import { type Status, statusChoices } from "../tasks/status.tsx";
import { TaskRow } from "../tasks/task-row.ts";
import { workerChoices, workerInput } from "../tasks/workers.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Chooser } from "../ui/chooser.tsx";
import { Confirm } from "../ui/dialog.tsx";
import type { Choice } from "../ui/menu.tsx";
import { counted } from "../ui/numbers.ts";
import { useHotkeys } from "../ui/use-hotkeys.ts";
import { MOST_SELECTED, type Selection } from "./use-selection.ts";

const UpdateTasks = graphql(
  "mutation UpdateTasks($input: UpdateTasksInput!) { updateTasks(input: $input) { ...TaskRow } }",
  [TaskRow],
);

type Changes = Omit<VariablesOf<typeof UpdateTasks>["input"], "tasks">;

const actions = {
  Status: { icon: CircleDashed, key: "s" },
  Priority: { icon: SignalHigh, key: "p" },
  Assignee: { icon: UserRound, key: "a" },
  Reviewer: { icon: Eye, key: "r" },
  Labels: { icon: Tag, key: "l" },
  "Due date": { icon: CalendarClock, key: "d" },
} satisfies Record<string, { icon: LucideIcon; key: string }>;

type Action = keyof typeof actions;

/** Changes all the selected tasks at once. Render it only while there are some. */
export function SelectionBar({ selection: { tasks, clear } }: { selection: Selection }): ReactNode {
  const project = useProject();
  const [open, setOpen] = useState<{ action: Action | "Cancel"; refusal?: Refusal }>();
  const [said, say] = useState("");
  const close = (): void => setOpen(undefined);
  const entries = Object.entries(actions) as [Action, (typeof actions)[Action]][];
  useHotkeys({
    escape: clear,
    ...Object.fromEntries(entries.map(([action, { key }]) => [key, () => setOpen({ action })])),
  });
  const these = counted(tasks.length, "task");

  const change = async (changes: Changes): Promise<Outcome> => {
    const outcome = await act(UpdateTasks, { input: { tasks: tasks.map(({ id }) => id), ...changes } });
    setOpen((still) => still && { ...still, refusal: outcome.refusal });
    say(outcome.refusal ? "" : `${these} changed.`);
    return outcome;
  };
  const single: Partial<Record<Action | "Cancel", [Choice<string>[], (value: string) => Changes]>> = {
    Status: [statusChoices, (status) => ({ status: status as Status })],
    Priority: [priorityChoices, (priority) => ({ priority: priority as Priority })],
    Assignee: [workerChoices(project), workerInput],
    Reviewer: [
      [{ value: "", label: "Automatic", icon: <UserRound /> }, ...actorChoices(project.reviewers)],
      (reviewer) => ({ reviewer: reviewer || null }),
    ],
  };
  const [choices, changesFor] = (open && single[open.action]) ?? [];

  return (
    <section className="selection-bar" aria-label="Selected tasks">
      <b aria-live="polite">
        {tasks.length} selected{tasks.length === MOST_SELECTED && ", the most at once"}
      </b>
      {entries.map(([action, { icon, key }]) => (
        <Button
          key={action}
          small
          look="quiet"
          icon={icon}
          title={`${action} (${key.toUpperCase()})`}
          onClick={() => setOpen({ action })}
        >
          {action}
        </Button>
      ))}
      <IconButton small label="Clear the selection (Esc)" icon={X} onClick={clear} />
      <span className="sr-only" aria-live="polite">
        {said}
      </span>
      {choices && changesFor && (
        <Chooser
          label={`${open?.action} of ${these}`}
          choices={choices}
          refusal={open?.refusal}
          onClose={close}
          onPick={async (value) => {
            const changes = changesFor(value);
            if (changes.status === "CANCELLED") setOpen({ action: "Cancel" });
            else if (!(await change(changes)).refusal) close();
          }}
        />
      )}
      {open?.action === "Cancel" && (
        <Confirm
          title={`Cancel ${these}?`}
          description="Work stops at once, and nothing is cleared up. You can reopen each task later."
          action="Cancel tasks"
          dismiss="Keep them"
          danger
          onConfirm={() => change({ status: "CANCELLED" })}
          onClose={close}
        />
      )}
      {open?.action === "Labels" && (
        <LabelChooser
          labels={project.labels}
          on={tasks.map((task) => task.labels.map(({ name }) => name))}
          refusal={open.refusal}
          onChange={(name, add) => change(add ? { addLabels: [name] } : { removeLabels: [name] })}
          onClose={close}
        />
      )}
      {open?.action === "Due date" && (
        <DueDialog
          value={null}
          removable={tasks.some(({ dueOn }) => dueOn)}
          timeZone={project.timeZone}
          onSave={(dueOn) => change({ dueOn })}
          onClose={close}
        />
      )}
    </section>
  );
}
