import { type Core, type Run, storable, storableDeep, type Task } from "../../kernel/index.ts";
import { storeBriefing } from "../sql.ts";
import type { BegunRun } from "./begin-run.ts";

/** Everything that an agent is handed when its run starts, whatever its runtime. */
export interface Claim {
  run: Run;
  token: string;
  leaseSeconds: number;
  systemPrompt: string;
  briefing: string;
}

export async function handOver(core: Core, { run, task, token, systemPrompt }: BegunRun): Promise<Claim> {
  const directory = await core.directories.known();
  const text = await core.reactions.briefings[run.kind](core, directory, run, task);
  await keepBriefing(core, run, text, task);

  return { run, token, leaseSeconds: core.settings.leaseSeconds, systemPrompt, briefing: text };
}

/** The task's state is kept for replays, from the first call. The thread has the earlier values of its long texts. */
export async function keepBriefing(core: Core, run: Run, text: string, task?: Task | null): Promise<void> {
  const { description: _description, rules: _rules, summary: _summary, ...state } = task ?? {};
  const kept = task ? JSON.stringify(storableDeep(state)) : null;
  await core.db.query(storeBriefing({ id: run.id, text: storable(text), task: kept }));
}
