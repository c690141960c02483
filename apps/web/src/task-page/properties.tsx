import { UserRound } from "lucide-react";
import { type ReactNode, useId } from "react";
import { ImportedFrom } from "../importing/imported-from.tsx";
import { useProject } from "../shell/project.ts";
import { useViewer } from "../shell/viewer.ts";
import { useMoveTask } from "../tasks/cancel-task.tsx";
import { actorChoices, Picker } from "../tasks/picker.tsx";
import { priorityChoices } from "../tasks/priority.tsx";
import { statusChoices } from "../tasks/status.tsx";
import { RunBadge } from "../tasks/task-badges.tsx";
import { updateTask } from "../tasks/update-task.ts";
import { workerChoices, workerInput, workerOf, workerShown } from "../tasks/workers.ts";
import { Info } from "../ui/info.tsx";
import { Time } from "../ui/time.tsx";
import { toast } from "../ui/toast.tsx";
import { useHotkeys } from "../ui/use-hotkeys.ts";
import { CodeProperties } from "./code-properties.tsx";
import { DueDate, Labels } from "./organising.tsx";
import { Property } from "./property.tsx";
import { Blockers, Parent, Schedule } from "./relations.tsx";
import type { Task } from "./task-query.ts";
import { Blocks, Cost } from "./task-reach.tsx";

export function Properties({ task }: { task: Task }): ReactNode {
  const project = useProject();
  const { reviewers } = project;
  const viewer = useViewer();
  const moveTask = useMoveTask();
  const id = useId();
  const press = (name: string) => () => document.getElementById(id + name)?.click();
  useHotkeys({ s: press("status"), p: press("priority"), a: press("assignee") });
  const take = async (): Promise<void> => {
    const { refusal } = await updateTask(task, { takenBy: viewer.handle });
    if (refusal) toast(refusal.message);
  };
  useHotkeys({ i: task.viewerCanEdit && take });
  const shared = { look: "quiet", readOnly: !task.viewerCanEdit } as const;
  const { badge, queueReasonText, assigneeLockText } = task.runState;

  return (
    <dl className="properties">
      <Property label="Status">
        {(attempt) => (
          <Picker
            {...shared}
            id={`${id}status`}
            label="Status"
            value={task.status}
            choices={statusChoices}
            onChange={(status) => attempt(moveTask(task, status))}
          />
        )}
      </Property>
      <Property label="Priority">
        {(attempt) => (
          <Picker
            {...shared}
            id={`${id}priority`}
            label="Priority"
            value={task.priority}
            choices={priorityChoices}
            onChange={(priority) => attempt(updateTask(task, { priority }))}
          />
        )}
      </Property>
      <Property label="Assignee">
        {(attempt) => (
          <>
            <Picker
              {...shared}
              id={`${id}assignee`}
              label="Assignee"
              value={workerOf(task)}
              choices={workerChoices(project)}
              onChange={(worker) =>
                attempt(updateTask(task, workerInput(worker), workerShown(project, worker)))
              }
            />
            <span className="row run-state">
              {(!task.takenBy || badge !== "IDLE") && <RunBadge badge={badge} />}
              {(queueReasonText || assigneeLockText) && (
                <Info label="About the assignee's state">
                  <div className="stack">
                    {queueReasonText && <p>{queueReasonText}</p>}
                    {assigneeLockText && <p className="muted">{assigneeLockText}</p>}
                  </div>
                </Info>
              )}
            </span>
            {task.nextAssignee && <span className="property-value faint">Then {task.nextAssignee.name}</span>}
          </>
        )}
      </Property>
      <Property label="Reviewer">
        {(attempt) => (
          <Picker
            {...shared}
            label="Reviewer"
            value={task.reviewer?.handle ?? ""}
            choices={[{ value: "", label: "Automatic", icon: <UserRound /> }, ...actorChoices(reviewers)]}
            onChange={(reviewer) =>
              attempt(updateTask(task, { reviewer: reviewer || null, version: task.reviewerVersion }))
            }
          />
        )}
      </Property>
      <Labels task={task} />
      <DueDate task={task} />
      <CodeProperties task={task} />
      <Parent task={task} />
      <Blockers task={task} />
      <Blocks task={task} />
      {!task.parent && <Schedule task={task} />}
      <Cost task={task} />
      <Property label="Created">
        <span className={`property-value muted ${task.imported ? "imported-from" : ""}`}>
          <Time at={task.createdAt} />
          {task.creator && (
            <span className="truncate faint">
              by {task.creator.name}
              {task.creator.__typename === "ImportedUser" && " (imported)"}
            </span>
          )}
        </span>
      </Property>
      <ImportedFrom imported={task.imported} />
    </dl>
  );
}
