import { isOpen, type View, type World } from "./world.ts";

const LONGEST_RETRY_MS = 300_000;
/** The others only inform, and are gone once read. */
const asksForAction = (item) =>
  !["MENTION", "DONE", "LESSON", "BUDGET_WARNING", "DUE", "TAKEN"].includes(item.kind);

const ADDRESSING = ["MENTION", "REPLY", "RUN_NOW", "READY_FOR_REVIEW"];

/** Promise A, as far as two views tell: what no agent and no passing of time may undo. */
export function overridden(world: World, before: View, byPerson: boolean): string[] {
  const faults: string[] = [];
  for (const task of world.view.tasks) {
    const earlier = before.tasks.find(({ key }) => key === task.key);
    const asked = world.handBacks.get(task.key);
    if (asked && task.handBack?.reason !== asked) {
      world.handBacks.delete(task.key);
      // A person may decide otherwise, and a cancellation is what the hand-back asked for.
      if (!byPerson && task.status !== "CANCELLED") faults.push(`${task.key} lost a person's hand-back`);
    }
    if (task.takenBy) {
      const own = world.view.runs.filter((run) => run.task.key === task.key && run.status === "QUEUED");
      if (own.some((run) => run.reasons.some((reason) => !ADDRESSING.includes(reason))))
        faults.push(`${task.key} is taken, and an agent is woken there that nobody addressed`);
    }
    if (!earlier || byPerson) continue;
    if (earlier.takenBy) {
      const verdict = earlier.status === "IN_REVIEW" && task.status !== "CANCELLED";
      if (task.takenBy?.handle !== earlier.takenBy.handle || task.assignee.handle !== earlier.assignee.handle)
        faults.push(`${task.key} was taken from its person by no person`);
      if (task.status !== earlier.status && !verdict)
        faults.push(`${task.key} is taken, and was moved by no person`);
    }
    if (!isOpen(earlier) && task.status !== earlier.status)
      faults.push(`${task.key} was reopened by no person`);
    if (earlier.hold && isOpen(task) && !task.hold) faults.push(`${task.key} was released by no person`);
  }
  return faults;
}

/** What the server has just done of its own accord. No task may still be waiting for that. */
export interface Passed {
  sweep: boolean;
  heartbeat: boolean;
}

/** Promise B. */
export function quiet(world: World, passed: Passed): string[] {
  return world.view.tasks
    .filter((task) => isOpen(task) && task.status !== "BACKLOG" && !isAttended(world, task, passed))
    .map((task) => `${task.key} is quiet: ${JSON.stringify(task)}`);
}

/** The other half of promise B: what a task or the inbox says is so. */
export function untrue({ view }: World): string[] {
  const find = (key) => view.tasks.find((task) => task.key === key);
  const stale = {
    HOLD: (task) => !task.hold,
    QUESTION: (task) => !task.awaitingAdmin,
    REVIEW: (task) => !isOpen(task),
  };
  return view.items
    .filter((item) => find(item.task?.key) && stale[item.kind]?.(find(item.task.key)))
    .map((item) => `an item is still open on ${item.task.key}: ${item.kind} ${item.text}`);
}

function isAttended(world: World, task, passed: Passed): boolean {
  const { tasks, runs, items } = world.view;
  const own = runs.filter((run) => run.task.key === task.key);
  const failed = world.view.failed.filter((run) => run.task.key === task.key);
  const asks = items.filter(asksForAction);
  const has = (...kinds) => asks.some((item) => item.task?.key === task.key && kinds.includes(item.kind));
  // The sweep reports an agent that is away, and one that has let a run go unclaimed.
  const lapsed = failed.some((run) => run.error === "Nobody claimed it.");
  const absent = (agent) =>
    asks.some((item) => item.kind === "CONNECTION" && item.agent.handle === agent?.handle) ||
    (!passed.sweep && (lapsed || world.paused.has(agent?.handle)));
  const retrying = failed.some(
    (run) => world.dugout.now.getTime() - Date.parse(run.endedAt) <= LONGEST_RETRY_MS,
  );
  const moving = own.length > 0 || retrying;
  const inInbox = asks.some((item) => item.task?.key === task.key);
  const openOf = (others) => others.filter(isOpen).length > 0;
  const subtasks = tasks.filter((other) => other.parent?.key === task.key);

  switch (task.waitingOn) {
    case "HOLD":
      // A token ceiling has its item on the task from which it spread.
      return (
        has("HOLD", "HAND_BACK") ||
        (task.hold === "STOPPED" && !passed.heartbeat) ||
        (task.hold === "TOKEN_CEILING" && asks.some((item) => item.kind === "HOLD"))
      );
    case "QUESTION":
      return has("QUESTION");
    case "HAND_BACK":
      return moving || inInbox || absent(task.assignee) || openOf(subtasks);
    case "BLOCKER":
      return openOf(tasks.filter((other) => task.blockedBy.some(({ key }) => key === other.key)));
    case "NEXT_ROUND":
      return (
        openOf(subtasks) ||
        (passed.heartbeat
          ? Date.parse(task.nextRoundAt) > world.dugout.now.getTime()
          : Boolean(task.nextRoundAt))
      );
    case "TIME":
      return !passed.sweep || Date.parse(task.wakeAt) > world.dugout.now.getTime();
    case "SUBTASKS":
      return openOf(subtasks);
    case "REVIEWER":
      return moving || has("REVIEW") || absent(task.reviewer);
    case "MERGE":
      return has("REVIEW");
    case "TAKEN":
      return task.takenBy.handle === "owner" || world.role === "MEMBER";
    case "CONNECTION":
      return absent(task.assignee);
    case "BUDGET":
      return asks.some((item) => item.kind === "BUDGET");
    case "NOTHING_TO_DO":
      return has("NOTHING_TO_DO") || !passed.heartbeat;
    case null:
      return (
        (moving && !own.some((run) => run.queueReason === "OVER_BUDGET")) ||
        absent(task.assignee) ||
        (own.length === 0 && !passed.heartbeat)
      );
    default:
      return inInbox;
  }
}
