import { z } from "zod";
import { findTask, postNotice } from "../../board/index.ts";
import {
  type BranchChecks,
  type CallerDraft,
  type Operation,
  operation,
  reference,
  refuse,
  type Task,
  writeAs,
} from "../../kernel/index.ts";
import { commitInput } from "../branch-views.ts";
import { isQueued } from "./check-state.ts";
import { settleChecks } from "./settle-checks.ts";

const input = z.object({ task: reference, head: commitInput.nullish() });

/** A person lets the present head go on to review and merge, whatever its checks say. The forge's own rules still hold. */
export const overrideChecks = personsWordOnChecks((draft, task, row) => {
  if (!task.checks) refuse("CONFLICT", "No check holds this task back.");
  const { actor } = draft.viewer;
  draft.update("BranchChecks", row, { overriddenById: actor.id });
  postNotice(draft, task, `@${actor.handle} overrode the checks of ${row.head.slice(0, 7)}.`);
});

/** For a check command that failed by chance. The forge's checks are run again on the forge. */
export const rerunCheckCommand = personsWordOnChecks((draft, task, row) => {
  if (!row.own) refuse("CONFLICT", "The check command has not ended on this head.");
  draft.update("BranchChecks", row, {
    own: null,
    ownCommand: null,
    claimedUntil: null,
    mergeTried: true,
    since: draft.now,
  });
  draft.emit("CHANGED", task);
  draft.signal("workspaces");
});

function personsWordOnChecks(
  change: (draft: CallerDraft, task: Task, row: BranchChecks) => void,
): Operation<typeof input, Task> {
  return operation(input, async (caller, { task: named, head }) => {
    const { id, projectId } = await findTask(caller, named);
    return writeAs(caller, "steer", caller.viewer.directory.project(projectId), async (draft) => {
      const [task, row] = [await draft.task(id), await draft.row("BranchChecks", id)];
      if (!row || !task.unmerged) refuse("CONFLICT", "This task has no unmerged commits, and so no checks.");
      if (head && head !== row.head)
        refuse("CONFLICT", "The branch has new commits. Look at their checks first.");
      if (isQueued(row))
        refuse("CONFLICT", "The pull request is in the forge's merge queue. Take it out there.");
      change(draft, task, row);
      await settleChecks(draft, task);
      return task;
    });
  });
}
