import {
  addToInboxes,
  correctedSchedule,
  escalateReview,
  firstAbleOrAdmins,
  isInAnInbox,
  LIVE,
  OPEN,
  openRound,
  owedReminder,
  preloadForChange,
  remindOfDueDate,
  reportForgottenHold,
  taskKey,
  waitingOn,
  wakeToStart,
  watchHandBack,
} from "../board/index.ts";
import {
  type Core,
  type Draft,
  idsOf,
  latestPossible,
  type Project,
  padded,
  type Settings,
  secondsAfter,
  type Task,
  type Where,
  write,
} from "../kernel/index.ts";
import { claimHeartbeat, markStandingChecked } from "./sql.ts";
import { withWrongSchedule } from "./wrong-schedules.ts";

const BATCH = 200;

/** Often enough that a stranded run ends within two leases. */
export function tickSeconds({ leaseSeconds, heartbeatSeconds }: Settings): number {
  return Math.min(leaseSeconds, heartbeatSeconds) / 4;
}

/** Whether a heartbeat is due and this node is the one to do it. */
export async function takeHeartbeat(core: Core): Promise<boolean> {
  const now = core.clock.now();
  const { heartbeatSeconds } = core.settings;
  const due = secondsAfter(now, -heartbeatSeconds);
  const times = {
    now,
    due,
    onTimeFrom: secondsAfter(due, -2 * tickSeconds(core.settings)),
    tooFarAhead: latestPossible(now, 0),
  };
  return (await core.db.first(claimHeartbeat({ ...times, heartbeatSeconds }))) !== undefined;
}

/** Opens the rounds that are due, and wakes the assignees of tasks that nothing else will move. It calls no model. */
export async function heartbeat(core: Core, project: Project): Promise<void> {
  const standing = { kind: "STANDING", ...OPEN } satisfies Where<"Task">;
  const schedules = await core.db.prisma.task.findMany({
    where: { projectId: project.id, ...standing },
    select: { id: true, cadence: true, cadenceSince: true, nextRoundAt: true },
  });
  for (const id of await withWrongSchedule(core, project, schedules)) {
    await forTasks(core, project, { id, ...standing }, (draft, task) =>
      draft.update("Task", task, correctedSchedule(task, draft.project.timeZone, draft.now) ?? {}),
    );
  }
  await forTasks(core, project, { ...standing, nextRoundAt: { lte: core.clock.now() } }, openRound);
  if (schedules.length > 0)
    await write(core, project.id, (draft) =>
      draft.execute(markStandingChecked({ projectId: project.id, now: draft.now })),
    );

  await forTasks(core, project, { ...OPEN, handBackById: { not: null } }, watchHandBack);
  await forTasks(core, project, { ...OPEN, heldFromId: { not: null } }, reportForgottenHold);

  await forTasks(core, project, { ...OPEN, resting: true }, reportResting);
  await forTasks(core, project, owedReminder(project, core.clock.now()), remindOfDueDate);

  const directory = await core.directories.known();
  const agents = [...directory.roster(project), directory.ceo];
  for (const { id } of new Set(agents.filter((agent) => directory.isConnected(agent))))
    await forTasks(core, project, stalledWith(id), (draft, task) => wakeToStart(draft, task, "HEARTBEAT"));
  await forTasks(
    core,
    project,
    { status: "IN_REVIEW", runs: { none: { kind: "WORK", ...LIVE } } },
    (draft, task) => escalateReview(draft, task),
  );
}

/** No agent will look at a resting task again, so a person must. */
async function reportResting(draft: Draft, task: Task): Promise<void> {
  const { directory } = draft;
  if (
    waitingOn(directory, task) !== "NOTHING_TO_DO" ||
    (await isInAnInbox(draft, task.id, ["NOTHING_TO_DO"]))
  )
    return;
  const { handle } = directory.actor(task.assigneeId);
  const text = `@${handle} found nothing to do on ${taskKey(directory, task)}, which is still open. Say what is left, or close it.`;
  addToInboxes(draft, firstAbleOrAdmins(draft, task.requesterId), { kind: "NOTHING_TO_DO", task, text });
}

/** An agent's tasks that wait for nothing, and that no run will look at. */
function stalledWith(agentId: string): Where<"Task"> {
  return {
    assigneeId: agentId,
    status: { in: ["TODO", "IN_PROGRESS"] },
    kind: { not: "STANDING" },
    resting: false,
    wakeAt: null,
    takenById: null,
    hold: null,
    askerIds: { isEmpty: true },
    openBlockers: 0,
    openSubtasks: 0,
    awaitingMerge: false,
    handBackById: null,
    runs: { none: { ...LIVE, OR: [{ status: { not: "WAITING" } }, { agentId }] } },
  };
}

/** In batches, each a write of its own that checks `where` again. */
async function forTasks(
  core: Core,
  project: Project,
  where: Where<"Task">,
  handle: (draft: Draft, task: Task) => unknown,
): Promise<void> {
  const found = await core.db.prisma.task.findMany({
    where: { projectId: project.id, ...where },
    orderBy: { number: "asc" },
    select: { id: true },
  });
  for (let from = 0; from < found.length; from += BATCH) {
    const ids = padded(idsOf(found.slice(from, from + BATCH)));
    await write(core, project.id, async (draft) => {
      const tasks = await draft.findStored("Task", { id: { in: ids }, ...where });
      await preloadForChange(draft, tasks);
      for (const task of tasks) await handle(draft, task);
    });
  }
}
