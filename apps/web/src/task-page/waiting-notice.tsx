import { CircleHelp, CirclePause, Hourglass, RotateCw, Undo2, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../api/use-action.ts";
import { RequestNotice } from "../runners/request-notice.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { HandBackActions } from "../tasks/hand-back-actions.tsx";
import { RunNow } from "../tasks/run-now.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { Problem } from "../ui/problem.tsx";
import { Time } from "../ui/time.tsx";
import { HandOver } from "./organising.tsx";
import type { Task } from "./task-query.ts";

/** Why the task is not being worked, in the server's words. Amber where it takes a person. */
export function WaitingNotice({ task }: { task: Task }): ReactNode {
  const project = useProject();
  const release = useAction(RunNow);
  const { waitingOn, handBack, runState } = task;
  const Icon = waitingOn === "HOLD" ? CirclePause : waitingOn === "QUESTION" ? CircleHelp : Hourglass;
  const needsPerson = waitingOn && ["HOLD", "QUESTION", "BUDGET", "MERGE", "CONNECTION"].includes(waitingOn);
  return (
    <>
      {task.runnerRequests.map((request) => (
        <RequestNotice key={request.id} task={task.id} request={request} />
      ))}
      {waitingOn &&
        waitingOn !== "HAND_BACK" &&
        !(waitingOn === "CONSENT" && task.runnerRequests.length > 0) && (
          <div className={needsPerson ? "notice warn" : "notice muted"} role="status">
            <Icon />
            <p className="grow">{task.holdText ?? task.waitingOnText}</p>
            {task.hold && task.viewerCanReleaseHold && (
              <Button small pending={release.pending} onClick={() => release.run({ task: task.id })}>
                Release
              </Button>
            )}
            {waitingOn === "TAKEN" && task.viewerCanEdit && <HandOver task={task} />}
            {waitingOn === "TIME" && task.viewerCanSteer && (
              <Button small pending={release.pending} onClick={() => release.run({ task: task.id })}>
                Wake it now
              </Button>
            )}
            {waitingOn === "BUDGET" && project.viewerCanAdminister && (
              <LinkButton small href={paths.budget(project.key)}>
                Change the budget
              </LinkButton>
            )}
            {waitingOn === "QUESTION" && task.viewerCanComment && (
              <Button
                small
                onClick={() => document.querySelector<HTMLElement>(".composer textarea")?.focus()}
              >
                Answer
              </Button>
            )}
          </div>
        )}
      {(task.hold || waitingOn === "TIME") && <Problem refusal={release.refusal} />}
      {handBack && (
        <div
          className={handBack.unanswered ? "notice warn" : "notice muted"}
          role="status"
          aria-label="Hand-back"
        >
          <Undo2 />
          <div className="grow stack tight">
            <p>
              {handBack.requestedBy.name} has handed{" "}
              {handBack.inherited ? "the work that this is part of" : "this"} back to be wound down:{" "}
              {handBack.reason}
            </p>
            {handBack.unanswered ? (
              <p>{task.assignee.name} has not answered.</p>
            ) : (
              waitingOn === "HAND_BACK" && <p>{task.waitingOnText}</p>
            )}
            <div className="row wrap">
              <HandBackActions task={task} />
            </div>
          </div>
        </div>
      )}
      {runState.unclaimed && (
        <p className="notice warn" role="status">
          <Unplug />
          {task.assignee.name} has not claimed its run. It is offered again when its program is back.
        </p>
      )}
      {runState.retryAt && (
        <p className="notice muted">
          <RotateCw />
          <span>
            The last attempt failed. The next is due <Time coming at={runState.retryAt} />.
          </span>
        </p>
      )}
    </>
  );
}
