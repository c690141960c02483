import { repositoryIdOf } from "../../board/index.ts";
import {
  type Actor,
  type Branch,
  type BranchChecks,
  type Core,
  idsOf,
  isDue,
  perNode,
  secondsAfter,
  type Task,
} from "../../kernel/index.ts";
import { branchOf } from "../branch.ts";
import { causeOf } from "../cause-of.ts";
import type { Check } from "../forge.ts";
import type { Remote } from "../machine.ts";
import { remoteOf } from "../repository.ts";
import { OWN_CHECK, ownCheckOf } from "./check-state.ts";
import { changeChecks } from "./look-at-checks.ts";
import { reportFailures } from "./report-failures.ts";

const CHECKS_AT_ONCE = 2;
/** The claim of a node that has died lapses after this long, and another runs the command. */
const CLAIM_SECONDS = 120;

export interface CheckJob {
  remote: Remote;
  branch: Branch;
  command: string;
  /** Whose hosts and secrets it gets. */
  agent: Actor;
  signal: AbortSignal;
}

/** Runs a check command on a fresh checkout, in a sandbox. Returns the failing part of its output, or null if it passed. */
export type RunCheck = (job: CheckJob) => Promise<string | null>;

interface Running {
  head: string;
  command: string;
  stop: AbortController;
  ended: Promise<void>;
}

/** By task: the check commands that this node is running. */
const runningOf = perNode(() => new Map<string, Running>());

/** Starts the commands that these tasks call for, renews the claims of those that run, and stops those that nobody needs. */
export async function runCheckCommands(
  core: Core,
  tasks: Task[],
  stopping: AbortSignal,
  runCheck: RunCheck,
): Promise<void> {
  const running = runningOf(core);
  const allRules = await core.db.byIds("MergeRules", [...new Set(tasks.map(repositoryIdOf))]);
  const commanded = tasks.filter((task) => allRules.get(repositoryIdOf(task))?.checkCommand);
  const rows = await core.db.byIds("BranchChecks", idsOf(commanded));
  const needed = new Set<Running>();
  for (const task of commanded) {
    const [row, rules, own] = [rows.get(task.id), allRules.get(repositoryIdOf(task)), running.get(task.id)];
    if (!row || !rules?.checkCommand || ownCheckOf(row, task, rules)?.state !== "PENDING") continue;
    const job = { head: row.head, command: rules.checkCommand };
    if (own?.head === job.head && own.command === job.command) {
      needed.add(own);
      if (hasLapsed(row, secondsAfter(core.clock.now(), CLAIM_SECONDS / 2))) await claim(core, task, row);
    } else if (!own && running.size < CHECKS_AT_ONCE && hasLapsed(row, core.clock.now())) {
      if (stopping.aborted || !(await claim(core, task, row))) continue;
      const stop = new AbortController();
      const ended = runCommand(core, task, job, AbortSignal.any([stopping, stop.signal]), runCheck)
        .catch((err) => core.log.warn({ err }, "a check command could not be run"))
        .finally(() => {
          running.delete(task.id);
          core.signals.receive("workspaces", []);
        });
      const started = { ...job, stop, ended };
      running.set(task.id, started);
      needed.add(started);
    }
  }
  for (const each of running.values()) if (!needed.has(each)) each.stop.abort();
}

/** Once the node is stopping: resolves when its check commands have. */
export async function checksStopped(core: Core): Promise<void> {
  await Promise.all([...runningOf(core).values()].map(({ ended }) => ended));
}

function hasLapsed({ claimedUntil }: BranchChecks, at: Date): boolean {
  return !claimedUntil || isDue(claimedUntil, at, CLAIM_SECONDS);
}

/** False where another node has got there since `seen` was read. */
async function claim(core: Core, task: Task, seen: BranchChecks): Promise<boolean> {
  let claimed = false;
  await changeChecks({ core, task }, seen.head, (draft, _, row) => {
    claimed =
      row.claimedUntil?.getTime() === seen.claimedUntil?.getTime() && row.ownCommand === seen.ownCommand;
    if (claimed) draft.update("BranchChecks", row, { claimedUntil: secondsAfter(draft.now, CLAIM_SECONDS) });
  });
  return claimed;
}

/** A fault of the server's is no failure of the code's. Its claim then stays, so that the next try waits for that to lapse. */
async function runCommand(
  core: Core,
  task: Task,
  { head, command }: Pick<Running, "head" | "command">,
  signal: AbortSignal,
  runCheck: RunCheck,
): Promise<void> {
  let outcome: { log: string | null } | { fault: string };
  try {
    const [remote, branch] = [await remoteOf(core, task), await branchOf(core, task.id)];
    if (!remote || branch?.head !== head) return;
    if (!(await remote.has(head))) await remote.fetch();
    const agent = (await core.directories.known()).actor(task.assigneeId);
    outcome = { log: await runCheck({ remote, branch, command, agent, signal }) };
  } catch (error) {
    outcome = { fault: signal.aborted ? "" : causeOf(error) };
  }
  await changeChecks({ core, task }, head, async (draft, current, row) => {
    if (signal.aborted) return draft.update("BranchChecks", row, { claimedUntil: null });
    if ("fault" in outcome) {
      const summary = `The command cannot be run. ${outcome.fault}`;
      const own: Check = { name: OWN_CHECK, state: "PENDING", url: null, summary };
      return draft.update("BranchChecks", row, { own, ownCommand: command });
    }
    const { log } = outcome;
    const own: Check = {
      name: OWN_CHECK,
      state: log === null ? "PASSED" : "FAILED",
      url: null,
      summary: null,
    };
    const told = row.told.filter((name) => name !== OWN_CHECK);
    draft.update("BranchChecks", row, { own, ownCommand: command, claimedUntil: null, told });
    return reportFailures(draft, current, row, log === null ? [] : [{ ...own, log }]);
  });
}
