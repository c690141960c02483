import { Pencil, Plus, Repeat, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { cadenceName } from "../tasks/cadence.ts";
import { CadenceField } from "../tasks/cadence-field.tsx";
import { TaskLink } from "../tasks/task-link.tsx";
import { updateTask } from "../tasks/update-task.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Time } from "../ui/time.tsx";

import { Property } from "./property.tsx";
import { TaskFinder } from "./task-finder.tsx";
import type { Task } from "./task-query.ts";
import { Overtaken, useTextEdit } from "./text-edit.tsx";

const none = <span className="property-value faint">None</span>;

export function Parent({ task }: { task: Task }): ReactNode {
  const [finding, setFinding] = useState<{ version: number }>();
  const find = (): void => setFinding({ version: task.parentVersion });
  return (
    <Property label="Parent">
      {(attempt) => (
        <>
          {task.parent && (
            <span className="property-value related">
              <TaskLink task={task.parent} />
              {task.viewerCanEdit && (
                <>
                  <IconButton small label="Change the parent" icon={Pencil} onClick={find} />
                  <IconButton
                    small
                    label="Remove the parent"
                    icon={X}
                    onClick={() => attempt(updateTask(task, { parent: null, version: task.parentVersion }))}
                  />
                </>
              )}
            </span>
          )}
          {!task.parent &&
            (task.viewerCanEdit ? (
              <Button small look="quiet" icon={Plus} onClick={find}>
                Set parent
              </Button>
            ) : (
              none
            ))}
          {finding && (
            <TaskFinder
              label="Choose the parent"
              except={[task.id]}
              onPick={(parent) => attempt(updateTask(task, { parent, version: finding.version }))}
              onClose={() => setFinding(undefined)}
            />
          )}
        </>
      )}
    </Property>
  );
}

export function Blockers({ task }: { task: Task }): ReactNode {
  const [finding, setFinding] = useState(false);
  const ids = task.blockedBy.map(({ id }) => id);
  return (
    <Property label="Blocked by">
      {(attempt) => (
        <>
          {task.blockedBy.map((blocker) => (
            <span key={blocker.id} className="property-value related">
              <TaskLink task={blocker} />
              {task.viewerCanEdit && (
                <IconButton
                  small
                  label={`Remove blocker ${blocker.key}`}
                  icon={X}
                  onClick={() => attempt(updateTask(task, { removeBlockers: [blocker.id] }))}
                />
              )}
            </span>
          ))}
          {task.viewerCanEdit ? (
            <Button small look="quiet" icon={Plus} onClick={() => setFinding(true)}>
              Add blocker
            </Button>
          ) : (
            ids.length === 0 && none
          )}
          {finding && (
            <TaskFinder
              label="Choose a blocker"
              except={[task.id, ...ids]}
              onPick={(id) => attempt(updateTask(task, { addBlockers: [id] }))}
              onClose={() => setFinding(false)}
            />
          )}
        </>
      )}
    </Property>
  );
}

export function Schedule({ task }: { task: Task }): ReactNode {
  const [editing, setEditing] = useState(false);
  const close = (): void => setEditing(false);
  const name = task.cadence ? cadenceName(task.cadence) : "Never";
  const edit = useTextEdit({
    saved: task.cadence ?? "",
    version: task.version,
    save: (cadence, version) => updateTask(task, { cadence: cadence || null, version }),
    onDone: close,
  });
  const { form } = edit;
  return (
    <Property label="Repeats">
      {task.viewerCanEdit ? (
        <Button
          small
          look="quiet"
          icon={Repeat}
          className={task.cadence ? "picker" : ""}
          aria-label={`Repeats: ${name}`}
          onClick={() => {
            edit.begin();
            setEditing(true);
          }}
        >
          {name}
        </Button>
      ) : (
        <span className="property-value">{name}</span>
      )}
      {task.nextRoundAt && (
        <span className="property-value faint">
          Next <Time coming at={task.nextRoundAt} />
        </span>
      )}
      {editing && (
        <FormDialog
          title="Repeat this task"
          description="It stays open, and each round becomes a sub-task with a thread of its own."
          form={form}
          submit="Save"
          onClose={close}
        >
          <CadenceField {...form.field("text")} />
          <Overtaken edit={edit} shown={name} />
        </FormDialog>
      )}
    </Property>
  );
}
