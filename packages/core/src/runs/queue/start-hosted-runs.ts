import { type Core, Refusal, write } from "../../kernel/index.ts";
import { type BegunRun, beginRun } from "../lifecycle/begin-run.ts";
import { freeRuns } from "./free-runs.ts";

/** Starts, by priority and then age, every run that Dugout itself executes and that is free to start. */
export async function* startHostedRuns(core: Core): AsyncGenerator<BegunRun> {
  for (let started = true; started; ) {
    started = false;
    const directory = await core.directories.fresh();
    const hosted = directory.rows.actors.filter((actor) => actor.runtime && actor.runtime !== "EXTERNAL");
    const most = Math.max(0, ...hosted.map((agent) => agent.maxConcurrentRuns));
    const { runs, admission } = await freeRuns(core, directory, hosted, most);
    for (const candidate of runs) {
      if (admission.obstacle(candidate)) continue;
      const begun = await tryToBegin(core, candidate.projectId, candidate.id);
      if (!begun) continue;
      admission.take(candidate);
      started = true;
      yield begun;
    }
  }
}

async function tryToBegin(core: Core, projectId: string, id: string): Promise<BegunRun | null> {
  try {
    return await write(core, projectId, async (draft) => {
      const run = await draft.run(id);
      const hosted = draft.directory.actor(run.agentId).runtime !== "EXTERNAL";
      return run.status === "QUEUED" && hosted ? beginRun(draft, run) : null;
    });
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}
