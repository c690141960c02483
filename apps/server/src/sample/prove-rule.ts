import type { Dugout } from "@dugout/client";
import type { ResultOf } from "@dugout/client/graphql";
import type { Core } from "@dugout/core/kernel";
import { useScriptedModel } from "@dugout/core/trials";
import * as documents from "./documents.ts";
import { type Script, withScriptedModel } from "./scripted-model.ts";
import { delivery, IN_CENTS, IN_FLOATS, RULE, scripted } from "./story.ts";

export type SampleTrial = ResultOf<typeof documents.trial>["trial"];

/** An engineer who does as its prompt says, and a judge who looks for cents. */
const script: Script = ({ system, prompt, answered }) => {
  if (system.startsWith("You are the judge")) {
    const right = prompt.includes(IN_CENTS);
    const reason = `(scripted) The total is ${right ? "a whole number of cents" : "a floating-point number"}.`;
    return JSON.stringify({ reason, verdict: right ? "PASS" : "FAIL" });
  }
  if (answered) return { tool: "finish_run", input: { outcome: "SUCCEEDED", note: scripted("Delivered.") } };
  return { tool: "add_comment", input: { body: delivery(system.includes(RULE) ? IN_CENTS : IN_FLOATS) } };
};

/** Until `play` ends, the project's cases are checked and replayed by the script, and by no real model. */
export function withScriptedReplays<T>(core: Core, key: string, play: () => Promise<T>): Promise<T> {
  return withScriptedModel(script, async (url) => {
    await useScriptedModel(core, key, url);
    // If this is cut off, the address stays, so that what is still queued never reaches a real model.
    const result = await play();
    await useScriptedModel(core, key, null);
    return result;
  });
}

/** A real trial: only the model is scripted. */
export async function proveRule(
  admin: Dugout,
  project: string,
  rule: string,
  signal: AbortSignal,
): Promise<SampleTrial> {
  const { id } = (await admin.request(documents.startTrial, { input: { project, rule } })).startTrial;
  for await (const _ of admin.subscribe(documents.trialProgress, {
    variables: () => ({ project }),
    signal,
  })) {
    const { trial } = await admin.request(documents.trial, { id });
    if (trial.verdict) return trial;
  }
  throw signal.reason;
}

export function printTrial(
  { baseline, candidate, verdict, overall }: SampleTrial,
  print: (line: string) => void,
): void {
  print("");
  print(`     Without the rule:  ${baseline.passed} of ${baseline.attempts} replays pass`);
  print(`     With the rule:     ${candidate.passed} of ${candidate.attempts} replays pass`);
  print(`     Verdict:           ${verdict} (p = ${overall.pValue.toFixed(3)})`);
  print("");
  print("   The script obeys its prompt, so this shows how a trial works, and nothing about a real model.");
}
