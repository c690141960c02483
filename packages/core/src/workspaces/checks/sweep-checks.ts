import { isOpen } from "../../board/index.ts";
import {
  type BranchChecks,
  type Core,
  idsOf,
  isDue,
  perNode,
  secondsAfter,
  type Task,
} from "../../kernel/index.ts";
import { branchOf, inTurn } from "../branch.ts";
import { causeOf } from "../cause-of.ts";
import { fetchAndFollow } from "../follow-branch.ts";
import { remoteOf } from "../repository.ts";
import { tasksToWatch } from "../sql.ts";
import { type RunCheck, runCheckCommands } from "./check-command.ts";
import { isQueued } from "./check-state.ts";
import { changeChecks, lookAtChecks } from "./look-at-checks.ts";
import { leaveQueue, mustLeaveQueue } from "./merge-queue.ts";

const SHORTEST_PAUSE = 60;
const LONGEST_PAUSE = 900;
/** Checks that have been pending for longer are looked at as seldom as those that have ended. */
const EAGER_SECONDS = 3600;

/** By task: when this node last looked at its checks. */
const looksOf = perNode(() => new Map<string, Date>());

/** Asks the forge about each unmerged head that is due, and runs the check commands that are called for. */
export async function sweepChecks(core: Core, stopping: AbortSignal, runCheck: RunCheck): Promise<void> {
  const tasks = (await core.db.query(tasksToWatch())).filter((task) => task.unmerged);
  const rows = await core.db.byIds("BranchChecks", idsOf(tasks));
  const looks = looksOf(core);
  for (const id of looks.keys()) if (!rows.has(id)) looks.delete(id);
  // Each try may take a minute, so a repository that gives no answer is tried once in a sweep.
  const unreachable = new Map<string, string>();
  for (const task of tasks) {
    const [row, last, now] = [rows.get(task.id), looks.get(task.id), core.clock.now()];
    if (stopping.aborted) return;
    if (!row || !(isOpen(task) ? row.onForge || task.checks : isQueued(row))) continue;
    const pause = pauseFor(task, row, now);
    const owed = (!row.asked || mustLeaveQueue(task, row)) && !row.fault;
    if (!owed && last && !isDue(secondsAfter(last, pause), now, pause)) continue;
    looks.set(task.id, now);
    const fault =
      unreachable.get(row.repositoryId) ?? (await look(core, task, row).then(() => null, causeOf));
    if (!fault || stopping.aborted) continue;
    if (fault.includes("cannot be reached")) unreachable.set(row.repositoryId, fault);
    await changeChecks({ core, task }, row.head, (draft, _, current) =>
      draft.update("BranchChecks", current, { fault }),
    );
  }
  await runCheckCommands(core, tasks.filter(isOpen), stopping, runCheck);
}

/** The longer nothing has changed, the less likely it is that anything will. A merge always looks for itself. */
function pauseFor(task: Task, row: BranchChecks, now: Date): number {
  const still = (now.getTime() - row.since.getTime()) / 1000;
  if (task.checks === "PENDING" && still < EAGER_SECONDS) return SHORTEST_PAUSE;
  return Math.min(Math.max(still / 10, SHORTEST_PAUSE), LONGEST_PAUSE);
}

async function look(core: Core, task: Task, row: BranchChecks): Promise<void> {
  const remote = await remoteOf(core, task);
  if (!remote) return;
  const work = { core, remote, task };
  await inTurn(work, async () => {
    const stored = await branchOf(core, task.id);
    if (!stored || stored.deleted) return;
    if (mustLeaveQueue(task, row)) return leaveQueue(work, stored);
    // An external agent may have pushed just before it asked for the review.
    const newlyInReview = !row.asked && task.status === "IN_REVIEW";
    await lookAtChecks(work, newlyInReview ? await fetchAndFollow(work, stored) : stored);
  });
}
