import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Problem } from "../ui/problem.tsx";
import { CancelDialog } from "./cancel-task.tsx";
import { RunNow } from "./run-now.ts";
import { TaskRow } from "./task-row.ts";

export const HandedBack = graphql(
  `fragment HandedBack on Task {
    ...TaskRow viewerCanSteer viewerCanCancel viewerCanWithdrawCancellation
    handBack { reason unanswered inherited requestedBy { __typename id name } }
  }`,
  [TaskRow],
);

const Withdraw = graphql(
  `mutation Withdraw($task: ID!) { withdrawCancellation(task: $task) { ...HandedBack } }`,
  [HandedBack],
);

/** What a person can do about an open hand-back. */
export function HandBackActions({ task }: { task: ResultOf<typeof HandedBack> }): ReactNode {
  const withdraw = useAction(Withdraw);
  const askAgain = useAction(RunNow);
  const [cancelling, setCancelling] = useState(false);
  const unanswered = task.handBack?.unanswered;
  return (
    <>
      {unanswered && task.viewerCanCancel && (
        <Button small onClick={() => setCancelling(true)}>
          Cancel task…
        </Button>
      )}
      {unanswered && task.viewerCanSteer && task.runState.badge === "IDLE" && (
        <Button small pending={askAgain.pending} onClick={() => askAgain.run({ task: task.id })}>
          Ask again
        </Button>
      )}
      {task.viewerCanWithdrawCancellation && (
        <Button small pending={withdraw.pending} onClick={() => withdraw.run({ task: task.id })}>
          Withdraw
        </Button>
      )}
      <Problem refusal={withdraw.refusal ?? askAgain.refusal} />
      {cancelling && <CancelDialog task={task} onClose={() => setCancelling(false)} />}
    </>
  );
}
