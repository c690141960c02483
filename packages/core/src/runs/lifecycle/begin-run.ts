import { Mutex } from "async-mutex";
import {
  announceRun,
  changeField,
  matchRequests,
  narrowVouchers,
  OFFERS_LAPSED,
  unwillingRunner,
  vouchersOfRun,
} from "../../board/index.ts";
import { type Draft, perNode, type Run, refuse, requireActive, type Task } from "../../kernel/index.ts";
import { pinRun } from "../../memory/index.ts";
import { spend } from "../budget/spending.ts";
import { Admission, queueTexts } from "../queue/admission.ts";
import { grantLease } from "./lease.ts";

export interface BegunRun {
  run: Run;
  task: Task | null;
  token: string;
  systemPrompt: string;
}

const admissionTurn = perNode(() => new Mutex());

/** Starts a pending run if no limit stands in its way, and is CONFLICT with the reason otherwise. */
export async function beginRun(draft: Draft, run: Run): Promise<BegunRun> {
  const { core, directory } = draft;
  const task = run.taskId ? await draft.task(run.taskId) : null;
  const agent = directory.actor(run.agentId);
  const disconnection = directory.disconnection(agent);
  if (disconnection)
    refuse("CONFLICT", `@${agent.handle} ${disconnection}. It gets runs again once it is connected.`);
  if (unwillingRunner(directory, agent, task ?? run))
    refuse("CONFLICT", "This run waits for its runner's owner to approve it.");

  await draft.transaction.lock(admissionTurn(core));
  const admission = await Admission.read(core, directory, [draft.project]);
  const queueReason = admission.obstacle(run);
  if (queueReason)
    refuse("CONFLICT", `${queueTexts[queueReason]} (${queueReason}). Try again later.`, { queueReason });

  if (task?.status === "TODO" && task.assigneeId === agent.id && task.openBlockers === 0 && !task.takenById) {
    changeField(
      draft,
      task,
      "STATUS",
      { status: "IN_PROGRESS" },
      { before: "TODO", after: "IN_PROGRESS", authorId: null },
    );
  }
  const place = admission.take(run);
  if (admission.freeSlots(agent.id) === 0) draft.signal(`offers:${agent.id}`, OFFERS_LAPSED);
  return launchRun(draft, run, task, place);
}

/** Makes a pending run a running one, with its model and slots, whatever the limits say. */
export async function launchRun(
  draft: Draft,
  run: Run,
  task: Task | null,
  place: Partial<Run>,
): Promise<BegunRun> {
  requireActive(draft.project);
  if (run.askedId) matchRequests(draft, task, run);
  draft.update("Run", run, {
    askedId: null,
    status: "RUNNING",
    startedAt: draft.now,
    wokenTo: draft.sequence.events,
    ...place,
  });
  // Its commits and its last words reach the task too, and they leave no entry of its own.
  if (task) narrowVouchers(draft, task, vouchersOfRun(draft.directory, run, task.vouchedBy));
  const token = grantLease(draft, run);
  const systemPrompt = await pinRun(draft, run);
  await spend(draft, { runs: 1 });
  announceRun(draft, task, run);
  return { run, task, token, systemPrompt };
}
