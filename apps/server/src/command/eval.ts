import { Refusal } from "@dugout/core/kernel";
import { type CandidateFlags, findCandidate } from "../eval/candidate.ts";
import { evaluate, type Result } from "../eval/evaluate.ts";
import { describeResult, describeTotals, totalsOf } from "../eval/report.ts";
import { withScratchInstance } from "../eval/scratch-instance.ts";
import { threads } from "../eval/threads.ts";
import { SetupError } from "../setup-error.ts";
import type { CommandSettings } from "./settings.ts";
import { stopSignal } from "./stop-signal.ts";

export async function evalCoach(
  settings: CommandSettings,
  flags: CandidateFlags & { only?: string; json?: boolean },
): Promise<void> {
  const chosen = choose(flags.only);
  const candidate = await findCandidate(settings, flags);
  const { model } = candidate.credential;
  const print = flags.json ? console.error : console.log;
  const stopping = stopSignal();
  print(`Reviewing ${chosen.length} of ${threads.length} threads with ${model}, in a scratch instance.\n`);

  const results: Result[] = [];
  await withScratchInstance(settings, async (admin) => {
    for await (const result of evaluate(admin, candidate, chosen, stopping)) {
      results.push(result);
      print(describeResult(result));
    }
  }).catch((error: unknown) => {
    if (stopping.aborted) throw new SetupError("Stopped before the end, so there is no score.");
    throw error instanceof Refusal ? new SetupError(error.message) : error;
  });
  if (results.every(({ summary, tokens }) => summary === null && tokens.output === 0))
    throw new SetupError(`The model never answered, so there is no score. ${results[0]?.error}`);
  const totals = totalsOf(results);
  const report = flags.json
    ? JSON.stringify({ model, labels: "model-labelled", ...totals, results }, null, 2)
    : `\n${describeTotals(totals)}`;
  // A closed job queue can leave a timer behind, which would keep the process for a minute.
  process.stdout.write(`${report}\n`, () => process.exit(0));
}

function choose(only: string | undefined): typeof threads {
  if (only === undefined) return threads;
  const names = only.split(",").map((name) => name.trim().toLowerCase());
  const known = [...new Set([...threads.map(({ kind }) => kind), ...threads.map(({ id }) => id)])];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new SetupError(`--only names "${unknown}": choose from ${known.join(", ")}.`);
  return threads.filter(({ id, kind }) => names.includes(id) || names.includes(kind));
}
