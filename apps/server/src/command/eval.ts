import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { connectionOf, DEFAULT_CONCURRENT_RUNS, priceColumns } from "@dugout/core/credentials";
import { type Core, Refusal } from "@dugout/core/kernel";
import {
  type Candidate,
  chooseThreads,
  describeResult,
  describeTotals,
  environmentCoach,
  evaluate,
  installedCoach,
  Judge,
  MAX_RULES,
  type Result,
  readThreads,
  totalsOf,
  withPrompt,
} from "@dugout/eval";
import { askOnce, CUT_SHORT } from "@dugout/runtime/ask-once";
import { assetPath } from "../assets.ts";
import { noDataError, withDatabase } from "../data-directory/open-database.ts";
import { withScratchInstance } from "../data-directory/scratch-instance.ts";
import { secretKeyFault } from "../data-directory/sealed-keys.ts";
import { storedSecretKey } from "../data-directory/secret-key.ts";
import { withConnection } from "../postgres/connect.ts";
import { appliedMigrations } from "../postgres/migrate.ts";
import { withStore } from "../postgres/with-store.ts";
import { SetupError } from "../setup-error.ts";
import type { CommandSettings } from "./settings.ts";
import { stopSignal } from "./stop-signal.ts";

interface Flags {
  credential?: string;
  provider?: string;
  model?: string;
  prompt?: string;
  only?: string;
  sample?: string;
  seed?: string;
  judgeCredential?: string;
  judgeModel?: string;
  json?: boolean;
}

export async function evalCoach(settings: CommandSettings, flags: Flags): Promise<void> {
  const report = await score(settings, flags).catch((error: unknown) => {
    throw error instanceof Refusal ? new SetupError(error.message) : error;
  });
  // A closed job queue can leave a timer behind, which would keep the process for a minute.
  process.stdout.write(`${report}\n`, () => process.exit(0));
}

async function score(settings: CommandSettings, flags: Flags): Promise<string> {
  const all = readThreads(assetPath("eval"));
  const threads = chooseThreads(all, flags);
  const prompt = flags.prompt === undefined ? undefined : await readPrompt(flags.prompt);
  const coach = flags.provider ? environmentCoach(flags) : await readInstalledCoach(settings, flags);
  const candidate = prompt === undefined ? coach : withPrompt(coach, prompt);
  const base = flags.judgeCredential
    ? await readInstalledCoach(settings, { credential: flags.judgeCredential })
    : coach;
  const judgeModel = flags.judgeModel ?? base.coach.model;
  const { model } = candidate.coach;
  const print = flags.json ? console.error : console.log;
  const stopping = stopSignal();
  const finished = new AbortController();
  const signal = AbortSignal.any([stopping, finished.signal]);
  print(
    `Reviewing ${threads.length} of ${all.length} threads with ${model}, judged by ${judgeModel}, in a scratch instance.\n`,
  );

  const results: Result[] = [];
  const judged = await withScratchInstance({ ...settings, maxRules: MAX_RULES }, async (admin) => {
    try {
      const judge = await judgeOn(admin.core, base.credential, judgeModel, signal);
      await judge.prove();
      for await (const result of evaluate(admin, { candidate, judge, threads }, signal)) {
        results.push(result);
        print(describeResult(result));
      }
      return judge.usage;
    } finally {
      finished.abort();
    }
  }).catch((error: unknown) => {
    throw stopping.aborted ? new SetupError("Stopped before the end, so there is no score.") : error;
  });
  if (results.every(({ summary, tokens }) => summary === null && tokens.output === 0))
    throw new SetupError(`The model never answered, so there is no score. ${results[0]?.error}`);
  const totals = totalsOf(results, judged);
  return flags.json
    ? JSON.stringify({ model, judgeModel, labels: "model-labelled", ...totals, results }, null, 2)
    : `\n${describeTotals(totals)}`;
}

async function judgeOn(
  core: Core,
  given: Candidate["credential"],
  model: string,
  signal: AbortSignal,
): Promise<Judge> {
  const credential = { ...connectionOf(core, given), ...priceColumns(given.prices), model: given.model };
  // Six retries wait out a rate limit or overload for about a minute.
  const call = { credential, model, signal, retries: 6 };
  const system = await readFile(join(assetPath("eval"), "judge.md"), "utf8");
  return new Judge(async (message) => {
    const { usage, ...answer } = await askOnce(core, { ...call, system, prompt: message });
    if ("failure" in answer && answer.failure !== CUT_SHORT)
      throw new SetupError(`The judge cannot be asked, so there is no score. ${answer.failure}`);
    const {
      inputTokens: input = 0,
      cachedTokens: cached = 0,
      outputTokens: output = 0,
      cost = null,
    } = usage ?? {};
    return { text: "text" in answer ? answer.text : "", tokens: { input, cached, output }, cost };
  }, given.maxConcurrentRuns ?? DEFAULT_CONCURRENT_RUNS);
}

function readInstalledCoach(settings: CommandSettings, flags: Flags): Promise<Candidate> {
  return withDatabase(settings, async ({ url }) => {
    const { dataDir } = settings;
    const secretKey = settings.secretKey ?? storedSecretKey(dataDir) ?? "";
    if ((await withConnection(url, appliedMigrations)).length === 0) throw noDataError(settings);
    return withStore(url, async (db) => {
      const fault = await secretKeyFault(db, { dataDir, secretKey });
      if (fault) throw new SetupError(fault);
      return installedCoach(db, secretKey, flags);
    });
  });
}

function readPrompt(file: string): Promise<string> {
  return readFile(file, "utf8").catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(`The prompt ${file} cannot be read (${error.code}): check the path.`);
  });
}
