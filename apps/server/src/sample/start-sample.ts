import { Dugout } from "@dugout/client";
import type { Core } from "@dugout/core/kernel";
import * as documents from "./documents.ts";
import { printTrial, proveRule, type SampleTrial, withScriptedReplays } from "./prove-rule.ts";
import { type CoachCommit, FINISHED_NAME, ScriptedTeam } from "./scripted-team.ts";
import { printCommit, tellStory } from "./story.ts";

export interface SampleOptions {
  core: Core;
  url: string;
  /** A global admin's. */
  token: string;
  print(line: string): void;
  /** Silences the story when the server is stopping. */
  signal: AbortSignal;
}

/** Shows the learning loop in a project of its own. Where that has been done, it only shows the result again. */
export async function startSample(options: SampleOptions): Promise<void> {
  const { url, token, signal } = options;
  const print = (line: string): void => {
    signal.throwIfAborted();
    options.print(line);
  };
  const admin = new Dugout({ url, token });
  try {
    const { projects } = await admin.request(documents.listProjects);
    const earlier = projects.find(({ key, name }) => /^SAMPLE\d*$/.test(key) && name === FINISHED_NAME);
    let key = earlier?.key ?? "SAMPLE";
    for (let number = 2; !earlier && projects.some((project) => project.key === key); number++)
      key = `SAMPLE${number}`;

    print("");
    print(`The sample, in project ${key}. Its agents and its Coach follow a script: no model is called.`);
    const { commit, trial } = await (earlier
      ? recall(admin, key, print)
      : perform(admin, key, { ...options, print }));
    print("");
    print("The loop is complete.");
    const pages = `${options.core.settings.publicUrl ?? url}/p/${key}`;
    if (commit) print(`Read or revert the Coach's commit: ${pages}/commits/${commit.oid}`);
    if (trial) print(`Read the trial's replays side by side: ${pages}/trials/${trial.id}`);
    print("The script has left. Connect a model provider, and the same agents take real tasks.");
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

interface Shown {
  commit?: CoachCommit | undefined;
  trial?: SampleTrial | undefined;
}

async function perform(
  admin: Dugout,
  key: string,
  { core, url, print, signal }: SampleOptions,
): Promise<Shown> {
  const team = await ScriptedTeam.hire(url, admin, key);
  print("");
  const shown = await withScriptedReplays(core, key, async () => {
    const { commit, rule } = await tellStory(team, print);
    print(
      `6. Does the rule help? A trial has @engineer do ${key}-1 again, five times without it and five times with it:`,
    );
    const trial = await proveRule(admin, key, rule, signal);
    printTrial(trial, print);
    return { commit, trial };
  });
  await team.dismiss();
  return shown;
}

async function recall(admin: Dugout, key: string, print: SampleOptions["print"]): Promise<Shown> {
  const commit =
    (await admin.request(documents.firstReview, { task: `${key}-1` })).task.review?.commit ?? undefined;
  const first = (await admin.request(documents.firstTrial, { key })).project.trials.nodes.at(-1);
  print("It has run here before.");
  if (commit) printCommit(commit, print);
  return { commit, trial: first && (await admin.request(documents.trial, first)).trial };
}
