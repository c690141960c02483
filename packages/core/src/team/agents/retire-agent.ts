import { z } from "zod";
import {
  changeAssignee,
  dropRun,
  findAssignee,
  isLive,
  LIVE,
  OPEN,
  preloadForChange,
  reviewerOf,
  setReviewer,
} from "../../board/index.ts";
import {
  type Actor,
  type CallerDraft,
  projectOperation,
  reference,
  refuse,
  type Where,
} from "../../kernel/index.ts";
import { endRun } from "../../runs/index.ts";
import { commitRoster } from "./commit-roster.ts";
import { findAgent, isBuiltIn, projectOfAgent } from "./find-agent.ts";

/** Takes an agent off the roster. Its comments, runs and commits stay, and no work is left with it. */
export const retireAgent = projectOperation({
  input: z.object({ agent: reference, successor: reference.nullish() }),
  project: ({ viewer }, input) => projectOfAgent(viewer.directory, findAgent(viewer, input.agent)),
  permit: "administer",
  async handle(draft, input): Promise<Actor> {
    const { directory, project } = draft;
    const agent = findAgent(draft.viewer, input.agent);
    if (agent.retiredAt) return agent;
    if (isBuiltIn(directory, agent))
      refuse("FORBIDDEN", `@${agent.handle} cannot be retired. Pause it instead.`);
    const successor = findAssignee(draft, input.successor ?? directory.managerOf(agent)?.handle);
    if (successor.id === agent.id)
      refuse("BAD_INPUT", "An agent cannot succeed itself. Choose another successor.");

    await handOverWork(draft, agent, successor);
    for (const token of directory.rows.tokens) if (token.actorId === agent.id) draft.delete("Token", token);
    for (const report of directory.roster(project)) {
      if (report.managerId === agent.id) draft.update("Actor", report, { managerId: agent.managerId });
    }
    await commitRoster(draft, agent, { message: `Retire @${agent.handle}`, leaves: true });
    // Rehiring must not put it back on somebody's machine without their say.
    const offRunner =
      agent.runnerId && ({ runtime: "MODEL", runnerId: null, program: null, model: null } as const);
    return draft.update("Actor", agent, { retiredAt: draft.now, ...offRunner });
  },
});

/** Its open tasks go to the successor, and the reviews that wait for it to the admin who retires it. */
async function handOverWork(draft: CallerDraft, agent: Actor, successor: Actor): Promise<void> {
  const { directory, project, viewer } = draft;
  const note = `@${agent.handle} was retired.`;
  const runs = await draft.findStoredInParts("Run", { agentId: agent.id, ...LIVE });
  for (const run of runs)
    if (run.status === "RUNNING") await endRun(draft, run, { status: "CANCELLED", note });

  const theirs = [
    { assigneeId: agent.id },
    { nextAssigneeId: agent.id },
    { status: "IN_REVIEW" },
  ] satisfies Where<"Task">[];
  const tasks = await draft.findStoredInParts("Task", { projectId: project.id, ...OPEN, OR: theirs });
  await preloadForChange(draft, tasks);
  for (const task of tasks) {
    if (task.nextAssigneeId === agent.id) draft.update("Task", task, { nextAssigneeId: null });
    if (task.assigneeId === agent.id) await changeAssignee(draft, task, successor, viewer.actor);
    if (task.status === "IN_REVIEW" && reviewerOf(directory, task)?.id === agent.id) {
      setReviewer(draft, task, viewer.actor.handle);
    }
  }
  for (const run of runs.filter(isLive))
    dropRun(draft, run.taskId ? await draft.task(run.taskId) : null, run, note);
}
