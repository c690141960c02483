import { authenticate, notFound, parseInput, write } from "@dugout/core/kernel";
import { bookUsage, maskFor } from "@dugout/core/runs";
import { closedAndIdle } from "@dugout/core/workspaces";
import { z } from "zod";
import { concludeRun } from "../hosting/conclude-run.ts";
import { ofRun, type RunnerCall, runningRun, takenRun } from "./taken-run.ts";

const outcome = z.discriminatedUnion("status", [
  z.object({ status: z.literal("ANSWERED"), answer: z.string() }),
  z.object({ status: z.literal("FAILED"), failure: z.enum(["attempt", "permanent"]), error: z.string() }),
]);

/** Ends a run whose program has stopped without `finish_run`, as a hosted one ends. `token` is the run's. */
export async function concludeWork(call: RunnerCall, given: unknown): Promise<object> {
  const { core } = call;
  const input = parseInput(ofRun.extend({ token: z.string(), outcome }), given);
  const run = await runningRun(call, input.run);
  const { viewer } = await authenticate(core, input.token);
  if (viewer.run?.id !== run.id) notFound("run", run.id);
  await concludeRun(
    core,
    { run, token: input.token },
    input.outcome,
    await maskFor(core, viewer.directory, run),
  );
  return {};
}

const count = z.int().nonnegative().max(1e9);

/** A program counts its last request only after the call that has ended the run. These are totals, so a repeat adds nothing. */
export async function settleUsage(call: RunnerCall, given: unknown): Promise<object> {
  const totals = parseInput(
    ofRun.extend({ inputTokens: count, cachedTokens: count, outputTokens: count }),
    given,
  );
  const { id, projectId } = await takenRun(call, totals.run);
  await write(call.core, projectId, async (draft) => {
    const run = await draft.run(id);
    const kinds = ["inputTokens", "cachedTokens", "outputTokens"] as const;
    const rest = Object.fromEntries(kinds.map((kind) => [kind, Math.max(0, totals[kind] - run[kind])]));
    if (Object.values(rest).some(Boolean)) await bookUsage(draft, run, rest);
  });
  return {};
}

/** Of these runs, those whose task needs its folder no more, each with the commits that may go with it. */
export async function closedTasks(
  { core, runnerId }: RunnerCall,
  given: unknown,
): Promise<Record<string, string[]>> {
  const { runs: ids } = parseInput(z.object({ runs: z.array(z.uuid()).max(1000) }), given);
  const runs = await core.db.byIds("Run", ids);
  const tasks = [...runs.values()].flatMap((run) => (run.runnerId === runnerId && run.taskId) || []);
  const closed = (await closedAndIdle(core, tasks)).map(({ id }) => id);
  const branches = await core.db.byIds("Branch", closed);
  return Object.fromEntries(
    ids.flatMap((id): [string, string[]][] => {
      const run = runs.get(id);
      // It was deleted with its task.
      if (!run) return [[id, []]];
      if (run.runnerId !== runnerId || !closed.includes(run.taskId ?? "")) return [];
      const branch = branches.get(run.taskId);
      return [
        [id, [branch?.mergedHead, branch?.woundDown ? branch.head : null].flatMap((commit) => commit ?? [])],
      ];
    }),
  );
}
