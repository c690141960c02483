import { setTimeout as sleep } from "node:timers/promises";
import { createCredential } from "@dugout/core/credentials";
import { type Caller, type Core, type Run, refuse, type Task } from "@dugout/core/kernel";
import { changesOf, commitsByOid, placeOf, writeFiles } from "@dugout/core/memory";
import { updateAgent } from "@dugout/core/team";
import { readText } from "@dugout/memory";
import type { Candidate } from "./candidate.ts";
import { replay } from "./replay.ts";
import { DOCUMENT, type Marks, mark, ROSTER, type Taught } from "./score.ts";
import type { Thread } from "./thread.ts";

const POLL_MS = 100;

export interface Result extends Marks {
  thread: string;
  kind: string;
  taught: Taught[];
  /** Null where the Coach submitted no review, and `error` says why. */
  summary: string | null;
  error: string | null;
  tokens: { input: number; cached: number; output: number };
  /** In US dollars, where the model's price is known. */
  cost: number | null;
}

/** Has the candidate review each thread as it would any finished task, and yields the results in their order. */
export async function* evaluate(
  admin: Caller,
  candidate: Candidate,
  threads: (Thread & { kind: string })[],
  signal: AbortSignal,
): AsyncGenerator<Result> {
  const { core } = admin;
  // Only the Coach may call the model, and a new prompt for it would give the CEO a coherence review.
  await updateAgent(admin, { agent: admin.viewer.directory.ceo.id, paused: true });
  const files = Object.entries(candidate.files).map(([path, content]) => ({ path, content }));
  if (files.length > 0) await writeFiles(admin, { files, message: "Set the Coach under test" });
  const tasks: Task[] = [];
  for (const [index, thread] of threads.entries()) {
    signal.throwIfAborted();
    tasks.push(await replay(admin, `E${index + 1}`, thread));
  }

  await createCredential(admin, candidate.credential);
  for (const [index, thread] of threads.entries()) {
    const task = tasks[index] as Task;
    const runs = await endedReviews(core, task, signal);
    const review = await readReview(core, task);
    const sum = (count: (run: Run) => number | null): number =>
      runs.reduce((total, run) => total + (count(run) ?? 0), 0);
    yield {
      thread: thread.id,
      kind: thread.kind,
      ...mark(thread, review?.taught ?? null),
      taught: review?.taught ?? [],
      summary: review?.summary ?? null,
      error: review ? null : (runs.at(-1)?.error ?? runs.at(-1)?.note ?? null),
      tokens: {
        input: sum((run) => run.inputTokens),
        cached: sum((run) => run.cachedTokens),
        output: sum((run) => run.outputTokens),
      },
      cost: runs.some((run) => run.cost !== null) ? sum((run) => run.cost) : null,
    };
  }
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

async function readReview(core: Core, task: Task): Promise<{ summary: string; taught: Taught[] } | null> {
  const review = await core.db.prisma.review.findFirst({
    where: { taskId: task.id },
    include: { changes: true },
  });
  if (!review) return null;
  const directory = await core.directories.known();
  const rules = review.changes
    .filter(({ kind }) => kind === "ADD" || kind === "REWORD")
    .map(({ agentId, text }) => ({ to: agentId ? directory.actor(agentId).handle : ROSTER, text }));
  const commits = await commitsByOid(core, review.commitOid ? [review.commitOid] : []);
  const documents = (
    await changesOf(
      core,
      [...commits.values()].map(({ number }) => number),
    )
  )
    .flat()
    .flatMap(({ path, after }) =>
      after && placeOf(path).kind !== "RULE" ? [{ to: DOCUMENT, text: readText(after.bytes) ?? "" }] : [],
    );
  const summary = await core.db.prisma.entry.findUniqueOrThrow({ where: { id: review.summaryId } });
  return { summary: summary.body, taught: [...rules, ...documents] };
}
