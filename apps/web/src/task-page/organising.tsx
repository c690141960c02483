import { Plus } from "lucide-react";
import Router from "next/router";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import type { Refusal } from "../api/refusal.ts";
import { act } from "../api/use-action.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { DueChip, DueDialog } from "../tasks/due-date.tsx";
import { LabelChips, LabelChooser } from "../tasks/labels.tsx";
import { updateTask } from "../tasks/update-task.ts";
import { Button } from "../ui/button.tsx";
import { ConfirmByKey } from "../ui/confirm-by-key.tsx";
import { counted } from "../ui/numbers.ts";
import { Problem } from "../ui/problem.tsx";
import { toast } from "../ui/toast.tsx";
import { useHotkeys } from "../ui/use-hotkeys.ts";
import { Property } from "./property.tsx";
import type { Task } from "./task-query.ts";

const none = <span className="property-value faint">None</span>;

export function Labels({ task }: { task: Task }): ReactNode {
  const { labels } = useProject();
  const [choosing, setChoosing] = useState<{ refusal?: Refusal }>();
  useHotkeys({ l: task.viewerCanEdit && (() => setChoosing({})) });
  const names = task.labels.map(({ name }) => name);
  const chips = names.length > 0 && <LabelChips labels={task.labels} />;
  const change = async (name: string, add: boolean): Promise<void> => {
    const shown = labels.filter((label) => (label.name === name ? add : names.includes(label.name)));
    const { refusal } = await updateTask(
      task,
      { [add ? "addLabels" : "removeLabels"]: [name] },
      { labels: shown },
    );
    setChoosing((open) => open && { refusal });
  };
  return (
    <Property label="Labels">
      {task.viewerCanEdit ? (
        <Button
          small
          look="quiet"
          className={chips ? "chips" : ""}
          icon={chips ? undefined : Plus}
          aria-label={chips ? `Labels: ${names.join(", ")}` : undefined}
          onClick={() => setChoosing({})}
        >
          {chips || "Add label"}
        </Button>
      ) : chips ? (
        <span className="property-value chips">{chips}</span>
      ) : (
        none
      )}
      {choosing && (
        <LabelChooser
          labels={labels}
          on={[names]}
          refusal={choosing.refusal}
          onChange={change}
          onClose={() => setChoosing(undefined)}
        />
      )}
    </Property>
  );
}

export function DueDate({ task }: { task: Task }): ReactNode {
  const [editing, setEditing] = useState(false);
  useHotkeys({ d: task.viewerCanEdit && (() => setEditing(true)) });
  const chip = task.dueOn && <DueChip task={task} />;
  return (
    <Property label="Due">
      {task.viewerCanEdit ? (
        <Button
          small
          look="quiet"
          className={chip ? "chips" : ""}
          icon={chip ? undefined : Plus}
          onClick={() => setEditing(true)}
        >
          {chip || "Set due date"}
        </Button>
      ) : chip ? (
        <span className="property-value">{chip}</span>
      ) : (
        none
      )}
      {editing && (
        <DueDialog
          value={task.dueOn}
          timeZone={task.project.timeZone}
          onSave={(dueOn) => updateTask(task, { dueOn })}
          onClose={() => setEditing(false)}
        />
      )}
    </Property>
  );
}

export function HandOver({ task }: { task: Task }): ReactNode {
  const [refusal, setRefusal] = useState<Refusal>();
  return (
    <>
      <Button small onClick={async () => setRefusal((await updateTask(task, { takenBy: null })).refusal)}>
        Hand over
      </Button>
      <Problem refusal={refusal} />
    </>
  );
}

const DeleteTask = graphql(
  "mutation DeleteTask($task: ID!, $confirm: String!) { deleteTask(task: $task, confirm: $confirm) { id } }",
);

export function DeleteTaskDialog({ task, onClose }: { task: Task; onClose(): void }): ReactNode {
  const subtasks = task.subtaskCount > 0 ? ` and its ${counted(task.subtaskCount, "sub-task")}` : "";
  return (
    <ConfirmByKey
      title={`Delete ${task.key}${subtasks}?`}
      description={`The thread, files and runs go too, and this cannot be undone. ${task.branch && !task.branch.deleted ? "Its branch and pull request stay on the remote. " : ""}To keep the record, cancel the task instead.`}
      action="Delete task"
      expected={task.key}
      onClose={onClose}
      onConfirm={async (confirm) => {
        const outcome = await act(DeleteTask, { task: task.id, confirm });
        if (outcome.refusal) return outcome;
        toast(`${task.key} deleted.`);
        void Router.replace(paths.board(task.project.key));
        return outcome;
      }}
    />
  );
}
