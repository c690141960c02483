import { isOpen, repositoryIdOf } from "../board/index.ts";
import {
  type Branch,
  type Core,
  idsOf,
  isDue,
  latestPossible,
  perNode,
  secondsAfter,
  type Task,
} from "../kernel/index.ts";
import { type BranchWork, branchOf, changeBranch, inTurn } from "./branch.ts";
import { causeOf } from "./cause-of.ts";
import { followBranch } from "./follow-branch.ts";
import { followRename } from "./follow-rename.ts";
import { followReviews, takeReviews } from "./forge-reviews/take-reviews.ts";
import type { Remote } from "./machine.ts";
import { remoteOf } from "./repository.ts";
import { tasksToClearUp, tasksToWatch } from "./sql.ts";
import { LONGEST_CLEAR_UP_PAUSE, settleBranch } from "./wind-down.ts";

const LOOK_SECONDS = 60;
const LONGEST_PAUSE_SECONDS = 3600;
const FAILURES_BEFORE_TELLING = 3;
const CANNOT_SEE = "Dugout cannot see whether this branch was merged.";

/** By repository: when this node next looks at the remote, and how many looks in a row have failed. */
const looksOf = perNode(() => new Map<string, { at: Date; failures: number }>());

/** By task: all that its branch was last followed from. While that stays, measuring it again would only cost Git processes. */
const followedOf = perNode(() => new Map<string, string>());

/** Clears up after closed tasks, and notices merges made elsewhere: one fetch and one listing for each repository. */
export async function sweepBranches(core: Core, stopping: AbortSignal): Promise<void> {
  const now = core.clock.now();
  for (const task of await core.db.query(
    tasksToClearUp({ now, latest: latestPossible(now, LONGEST_CLEAR_UP_PAUSE) }),
  )) {
    const remote = await remoteOf(core, task).catch(skipIfRefused);
    if (stopping.aborted) return;
    if (remote)
      await withBranch({ core, remote, task }, (work, branch) => settleBranch(work, branch, stopping));
  }

  const watched = await core.db.query(tasksToWatch());
  const ids = new Set(idsOf(watched));
  for (const id of followedOf(core).keys()) if (!ids.has(id)) followedOf(core).delete(id);
  for (const repositoryId of new Set(watched.map(repositoryIdOf))) {
    const tasks = watched.filter((task) => repositoryIdOf(task) === repositoryId);
    const last = looksOf(core).get(repositoryId) ?? { at: now, failures: 0 };
    const remote =
      isDue(last.at, now, pauseAfter(last.failures)) &&
      (await remoteOf(core, tasks[0] as Task).catch(skipIfRefused));
    if (!remote) continue;
    const cause = await followRemote(core, remote, tasks).catch(causeOf);
    if (stopping.aborted) return;
    const failures = cause ? last.failures + 1 : 0;

    looksOf(core).set(repositoryId, { at: secondsAfter(now, pauseAfter(failures)), failures });
    if (failures !== FAILURES_BEFORE_TELLING) continue;
    for (const task of tasks.filter(isOpen))
      await changeBranch({ core, task }, { problem: `${CANNOT_SEE} ${cause}` });
  }
}

function pauseAfter(failures: number): number {
  return Math.min(LOOK_SECONDS * 2 ** failures, LONGEST_PAUSE_SECONDS);
}

/** Returns why a branch could not be followed, if one could not. */
async function followRemote(core: Core, remote: Remote, tasks: Task[]): Promise<string | null> {
  const open = await remote.forge?.listOpen();
  await followRename(core, remote);
  await remote.fetch();
  const followed = followedOf(core);
  let cause: string | null = null;
  for (const task of tasks) {
    const work = { core, remote, task };
    await withBranch(work, async (_, stored) => {
      const listed = open?.find((pull) => pull.branch === stored.name);
      // The listing may be older than what a caller has done to the branch since, so any news is read again.
      const unchanged = stored.pullState === "OPEN" && listed?.number === stored.pullNumber;
      const number = stored.pullState === "OPEN" ? stored.pullNumber : listed?.number;
      const pull = unchanged || !number ? listed : await remote.forge?.read(number);
      // The last words on a pull request come before its end, which may finish the task and call the Coach.
      if (pull && pull.state !== "OPEN") await takeReviews(work, pull).catch(skipIfRefused);
      const facts = JSON.stringify([
        stored,
        pull,
        await remote.tip(stored.name),
        await remote.tip(pull?.base ?? stored.base),
      ]);
      const { problem } = followed.get(task.id) === facts ? stored : await followBranch(work, stored, pull);
      followed.set(task.id, facts);
      if (pull?.state === "OPEN") await followReviews(work, pull);
      if (problem?.startsWith(CANNOT_SEE)) await changeBranch(work, { problem: null });
    }).catch((error) => {
      cause = causeOf(error);
    });
  }
  return cause;
}

function withBranch(
  work: BranchWork,
  step: (work: BranchWork, branch: Branch) => Promise<void>,
): Promise<void> {
  return inTurn(work, async () => {
    const branch = await branchOf(work.core, work.task.id);
    if (branch && !branch.deleted) await step(work, branch);
  });
}

/** A repository whose token cannot be read stops no other project's sweep. Its runs report the fault. */
function skipIfRefused(error: unknown): null {
  causeOf(error);
  return null;
}
