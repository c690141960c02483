import { setTimeout as sleep } from "node:timers/promises";
import { createCredential } from "@dugout/core/credentials";
import { type Caller, type Core, type Run, refuse, type Task } from "@dugout/core/kernel";
import { writeFiles } from "@dugout/core/memory";
import { updateAgent } from "@dugout/core/team";
import type { Candidate } from "./candidate.ts";
import type { Judge, Usage } from "./judge.ts";
import { type Change, type Fault, faultsOf } from "./mark.ts";
import { readReview } from "./read-review.ts";
import { replay } from "./replay.ts";
import { totalUsage } from "./report.ts";
import type { Thread } from "./thread.ts";

const POLL_MS = 100;

export interface Result extends Usage {
  thread: string;
  kind: string;
  /** How many the thread holds. */
  lessons: number;
  passed: boolean;
  faults: Fault[];
  changes: Change[];
  alert: string | null;
  /** Null where the Coach submitted no review, and `error` says why. */
  summary: string | null;
  error: string | null;
}

/** Has the candidate review each thread as it would any finished task, and yields the results in their order. */
export async function* evaluate(
  admin: Caller,
  { candidate, judge, threads }: { candidate: Candidate; judge: Judge; threads: Thread[] },
  signal: AbortSignal,
): AsyncGenerator<Result> {
  const { core } = admin;
  // Only the Coach may call the model, and a new prompt for it would give the CEO a coherence review.
  await updateAgent(admin, { agent: admin.viewer.directory.ceo.id, paused: true });
  await updateAgent(admin, { agent: admin.viewer.directory.coach.id, ...candidate.coach });
  const files = Object.entries(candidate.files).map(([path, content]) => ({ path, content }));
  if (files.length > 0) await writeFiles(admin, { files, message: "Set the Coach's instructions" });
  const played: [Thread, Task][] = [];
  for (const [index, thread] of threads.entries()) {
    signal.throwIfAborted();
    played.push([thread, await replay(admin, `P${index + 1}`, thread)]);
  }

  await createCredential(admin, candidate.credential);
  // Reviews are waited for one after another, and each is judged without waiting for the judging of those before it.
  let earlier: Promise<unknown> = Promise.resolve();
  const results = played.map(([thread, task]) => {
    const ended = earlier.then(() => endedReviews(core, task, signal));
    earlier = ended;
    return ended.then((runs) => resultOf(core, judge, { thread, task, runs }));
  });
  // The first failure is thrown below, in its turn.
  void Promise.allSettled(results);
  yield* results;
}

async function resultOf(
  core: Core,
  judge: Judge,
  { thread, task, runs }: { thread: Thread; task: Task; runs: Run[] },
): Promise<Result> {
  const review = await readReview(core, task);
  const faults = await faultsOf(judge, thread, review);
  return {
    thread: thread.id,
    kind: thread.kind,
    lessons: thread.lessons.length,
    passed: faults.length === 0,
    faults,
    ...(review ?? { changes: [], alert: null, summary: null }),
    error: review ? null : (runs.at(-1)?.error ?? runs.at(-1)?.note ?? null),
    ...totalUsage(runs.map(usageOf)),
  };
}

function usageOf({ inputTokens: input, cachedTokens: cached, outputTokens: output, cost }: Run): Usage {
  return { tokens: { input, cached, output }, cost };
}

async function endedReviews(core: Core, task: Task, signal: AbortSignal): Promise<Run[]> {
  for (;;) {
    const runs = await core.db.prisma.run.findMany({
      where: { taskId: task.id, kind: "REVIEW" },
      orderBy: { id: "asc" },
    });
    if (runs.every(({ endedAt }) => endedAt)) return runs;
    const fault = (await core.directories.fresh()).rows.credentials[0]?.fault;
    if (fault) refuse("UNAVAILABLE", `The provider refuses the credential, so there is no score. ${fault}`);
    await sleep(POLL_MS, undefined, { signal });
  }
}
