import {
  type Actor,
  type Directory,
  type Draft,
  type Run,
  type Runner,
  stillHosts,
  type Task,
} from "../../kernel/index.ts";
import { addToInboxes, closeInboxItems, openInboxItems } from "../inbox/inbox-items.ts";
import { taskKey } from "../tasks/task.ts";
import { isLive, liveRunsOf } from "../wakes/live-runs.ts";

/** The agent's runner, unless its owner vouches for this work. One that can take nothing asks nobody. */
export function unwillingRunner(
  directory: Directory,
  agent: Actor,
  work: Pick<Task | Run, "vouchedBy">,
): Runner | undefined {
  const runner = directory.runnerOf(agent);
  return runner && stillHosts(directory, runner, agent) && !work.vouchedBy.includes(runner.ownerId)
    ? runner
    : undefined;
}

/** Records whose approval a waiting run needs, if anybody's. Their inbox follows. */
export function askOwner(draft: Draft, task: Task | null, run: Run, askedId: string | null): void {
  if (run.askedId === askedId) return;
  draft.update("Run", run, { askedId });
  matchRequests(draft, task, run);
}

/** Leaves one open item with each owner whom the task's runs wait for, and none with anybody else. */
export function matchRequests(draft: Draft, task: Task | null, changed: Run): void {
  const subjectId = task?.id ?? changed.id;
  draft.steps.beforeCommit(`requests ${subjectId}`, async () => {
    const runs = (task ? await liveRunsOf(draft, task) : [changed]).filter(
      (run) => isLive(run) && run.askedId,
    );
    const isAsked = (personId: string): boolean => runs.some(({ askedId }) => askedId === personId);
    await closeInboxItems(draft, subjectId, ["CONSENT"], (item) => !isAsked(item.personId));
    for (const run of runs) {
      const items = await openInboxItems(draft, subjectId, ["CONSENT"]);
      if (items.some(({ personId }) => personId === run.askedId)) continue;
      addToInboxes(draft, [draft.directory.actor(run.askedId as string)], {
        kind: "CONSENT",
        text: requestText(draft, task, run),
        ...(task ? { task } : { subjectId }),
      });
    }
  });
}

function requestText({ directory, project }: Draft, task: Task | null, run: Run): string {
  const agent = directory.actor(run.agentId);
  const work = task
    ? `${run.kind === "REVIEW" ? "review" : "work on"} ${taskKey(directory, task)}`
    : `hold the retrospective of ${project.key}`;
  return `@${agent.handle} waits for your approval to ${work} on your runner “${directory.runnerOf(agent)?.name}”.`;
}
