import { DateTime, Duration } from "luxon";
import { z } from "zod";
import {
  type Core,
  type Draft,
  identifier,
  line,
  refuse,
  type Task,
  text,
  write,
} from "../../kernel/index.ts";
import { noteHand } from "../consent/vouchers.ts";
import { NO_LATER_WAKE } from "../tasks/change-field.ts";
import { taskOperation } from "../tasks/task-operation.ts";
import { postNotice } from "../threads/entries.ts";
import { wake } from "./wake.ts";

const LEAST = { minutes: 1 };
const MOST = { days: 90 };

export const wakeLater = taskOperation({
  input: z.object({
    task: identifier,
    at: text(100).trim().meta({
      apiDescription:
        "A duration such as PT2H, or a time such as 2030-01-31T09:00, by default in the project's time zone. Empty takes the request back.",
    }),
    reason: line(200).nullish().meta({ apiDescription: "What the task waits for." }),
  }),
  permit: "editTasks",
  handle(draft, task, { at, reason }): Task {
    if (draft.viewer.actor.id !== task.assigneeId || task.nextAssigneeId)
      refuse("FORBIDDEN", "Only the agent that has a task, and keeps it, can ask to be woken there.");
    if (at) requireUnderWay(task);
    if (at && !reason)
      refuse("BAD_INPUT", "`reason` is missing. Say what the task waits for.", { field: "reason" });
    draft.update("Task", task, at ? { wakeAt: timeOf(draft, at), wakeFor: reason ?? null } : NO_LATER_WAKE);
    noteHand(draft, task);
    draft.emit("CHANGED", task);
    return task;
  },
});

/** For the sweep. */
export async function wakeThoseDue(core: Core): Promise<void> {
  const due = await core.db.prisma.task.findMany({
    where: { wakeAt: { lte: core.clock.now() } },
    select: { id: true, projectId: true },
  });
  const { projects } = await core.directories.known();
  for (const { id, projectId } of due) {
    if (projects.get(projectId)?.archived) continue;
    await write(core, projectId, async (draft) => {
      const task = await draft.task(id);
      if (!task.wakeAt || task.wakeAt > draft.now) return;
      const agent = draft.directory.actor(task.assigneeId);
      postNotice(draft, task, `@${agent.handle} asked to be woken now: ${JSON.stringify(task.wakeFor)}`);
      draft.update("Task", task, NO_LATER_WAKE);
      // As the agent's own doing it counts as a hand-off, so an agent cannot put a task off for ever unseen.
      await wake(draft, task, agent, "WAKE_LATER", { by: agent });
    });
  }
}

function requireUnderWay({ kind, status, takenById }: Task): void {
  if (kind === "STANDING")
    refuse("CONFLICT", "This task has a cadence, which wakes you. Ask in its round instead.");
  if (takenById) refuse("CONFLICT", "A person has taken this task, and will mention you if you are needed.");
  if (status !== "TODO" && status !== "IN_PROGRESS")
    refuse("CONFLICT", `This task is ${status}. You are woken when it comes back to you.`);
}

function timeOf({ now, project }: Draft, at: string): Date {
  const zone = project.timeZone;
  const [start, span] = [DateTime.fromJSDate(now, { zone }), Duration.fromISO(at)];
  const time = span.isValid ? start.plus(span) : DateTime.fromISO(at.replace(" ", "T"), { zone });
  if (!time.isValid)
    refuse(
      "BAD_INPUT",
      "`at` is no time. Give a duration such as PT2H, or a time such as 2030-01-31T09:00.",
      { field: "at" },
    );
  if (time < start.plus(LEAST) || time > start.plus(MOST))
    refuse(
      "BAD_INPUT",
      `\`at\` must be from a minute to ${MOST.days} days ahead. It is now ${start.toFormat("yyyy-MM-dd HH:mm")}.`,
      { field: "at" },
    );
  return time.toJSDate();
}
