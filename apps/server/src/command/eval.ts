import { readFile } from "node:fs/promises";
import { Refusal } from "@dugout/core/kernel";
import {
  type Candidate,
  chooseThreads,
  describeResult,
  describeTotals,
  environmentCoach,
  evaluate,
  installedCoach,
  type Result,
  threads,
  totalsOf,
  withPrompt,
} from "@dugout/eval";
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
  const chosen = chooseThreads(flags.only);
  const prompt = flags.prompt === undefined ? undefined : await readPrompt(flags.prompt);
  const coach = flags.provider ? environmentCoach(flags) : await readInstalledCoach(settings, flags);
  const candidate = prompt === undefined ? coach : withPrompt(coach, prompt);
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
    throw stopping.aborted ? new SetupError("Stopped before the end, so there is no score.") : error;
  });
  if (results.every(({ summary, tokens }) => summary === null && tokens.output === 0))
    throw new SetupError(`The model never answered, so there is no score. ${results[0]?.error}`);
  const totals = totalsOf(results);
  return flags.json
    ? JSON.stringify({ model, labels: "model-labelled", ...totals, results }, null, 2)
    : `\n${describeTotals(totals)}`;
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
