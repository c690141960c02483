import { setTimeout as pause } from "node:timers/promises";
import { type Dugout, DugoutError } from "@dugout/client";
import type { VariablesOf } from "@dugout/client/graphql";
import { SetupError } from "../../setup-error.ts";
import { printable, printableJson } from "../printable.ts";
import { connect } from "../remote/connect.ts";
import { stopSignal } from "../stop-signal.ts";
import * as documents from "./documents.ts";
import { describeEstimate, describeTrial, type Ended, statusFor } from "./report.ts";
import { readWorkingTree } from "./working-tree.ts";

const POLL_MS = 500;
const OUTAGE_SECONDS = 120;

interface Flags {
  project?: string;
  agent?: string;
  case?: string[];
  repeats?: string;
  model?: string;
  maxTokens?: string;
  estimate?: boolean;
  json?: boolean;
}

type Input = VariablesOf<typeof documents.start>["input"];

/** Exits with 0 if nothing got worse, 1 if something did, and 2 if there is no answer. */
export async function trial(flags: Flags): Promise<void> {
  const status = await tryWorkingTree(flags).catch((error: unknown) => {
    console.error(
      error instanceof SetupError || error instanceof DugoutError ? printable(error.message) : error,
    );
    return 2;
  });
  process.stdout.write("", () => process.exit(status));
}

async function tryWorkingTree(flags: Flags): Promise<number> {
  const [repeats, maxTokens] = [count("--repeats", flags.repeats), count("--max-tokens", flags.maxTokens)];
  const { dugout, url } = connect();
  const { base, projects } = await readWorkingTree(process.cwd());
  const only = flags.project?.toUpperCase();
  if (flags.model && !only && projects.size === 0)
    throw new SetupError("Give --project too: no changed file says which is meant.");

  const inputs = (only ? [only] : [...projects.keys()]).flatMap((project): Input[] => {
    const files = projects.get(project) ?? [];
    const cases = flags.case?.map((name) =>
      name.includes("/")
        ? name
        : `projects/${project.toLowerCase()}/cases/${name.replace(/(\.md)?$/, ".md")}`,
    );
    const arms = {
      baseline: { commit: base },
      candidate: { commit: base, files, model: flags.model ?? null },
    };
    return files.length > 0 || flags.model
      ? [{ project, ...arms, cases: cases ?? null, agent: flags.agent ?? null, repeats }]
      : [];
  });
  if (inputs.length === 0)
    console.error(
      "The working tree changes no prompt, rule, skill or document of main, so there is nothing to try.",
    );

  const estimates = [];
  for (const input of inputs) {
    const estimate = await estimateOf(dugout, input);
    console.error(
      estimate
        ? printable(describeEstimate(input.project, estimate))
        : `${input.project}: no case is of an agent whom these changes affect.`,
    );
    if (estimate) estimates.push({ input, estimate });
  }
  const tokens = estimates.reduce((sum, { estimate }) => sum + estimate.tokens, 0);
  if (maxTokens !== null && tokens > maxTokens)
    throw new SetupError("That is more than --max-tokens, so nothing was started.");

  const trials: Ended[] = [];
  const stopping = stopSignal();
  for (const { input } of flags.estimate ? [] : estimates) {
    if (stopping.aborted) break;
    const { startTrial: started } = await dugout.request(documents.start, { input });
    const address = `${url}/p/${input.project}/trials/${started.id}`;
    console.error(address);
    await follow(dugout, started.id, stopping);
    const ended = { ...(await dugout.request(documents.result, { id: started.id })).trial, url: address };
    trials.push(ended);
    if (!flags.json) console.log(printable(describeTrial(ended)));
  }
  if (flags.json) {
    const estimated = estimates.map(({ input, estimate }) => ({ project: input.project, ...estimate }));
    console.log(printableJson({ base, estimates: estimated, trials }));
  }
  return stopping.aborted ? 2 : statusFor(trials);
}

/** Null where the change touches no agent that has a case. In a CI job that is no failure. */
async function estimateOf(dugout: Dugout, input: Input): Promise<documents.Estimate | null> {
  try {
    return (await dugout.request(documents.estimate, { input })).trialEstimate;
  } catch (error) {
    if (error instanceof DugoutError && error.details.nothingToTry && !input.agent && !input.candidate?.model)
      return null;
    throw error;
  }
}

/** Until it has ended. Ctrl-C stops it, and so does a spent budget, for which a CI job would wait until midnight. */
async function follow(dugout: Dugout, id: string, stopping: AbortSignal): Promise<void> {
  let [shown, heardAt] = ["", performance.now()];
  for (;;) {
    try {
      const { trial } = await dugout.request(documents.progress, { id });
      heardAt = performance.now();
      const { baseline, candidate, replayCount, replaysLeft, waitingOn } = trial;
      if (trial.status !== "RUNNING") return;
      const line = `${replayCount - replaysLeft} of ${replayCount} replays: main passed ${baseline.passed} of ${baseline.attempts}, yours ${candidate.passed} of ${candidate.attempts}`;
      if (line !== shown) console.error(line);
      shown = line;
      if (waitingOn) console.error(printable(waitingOn));
      if (waitingOn || stopping.aborted) await dugout.request(documents.stop, { id });
    } catch (error) {
      // A trial outlives a restart of the server.
      const brief = performance.now() - heardAt < OUTAGE_SECONDS * 1000;
      if (!(error instanceof DugoutError && error.code === "UNAVAILABLE" && brief)) throw error;
    }
    await pause(POLL_MS);
  }
}

function count(flag: string, value: string | undefined): number | null {
  if (value !== undefined && !/^[1-9]\d{0,14}$/.test(value))
    throw new SetupError(`${flag} takes a whole number above 0.`);
  return value === undefined ? null : Number(value);
}
