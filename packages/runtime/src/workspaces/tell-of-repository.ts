import { Refusal, type Task } from "@dugout/core/kernel";
import { extendPrompt } from "@dugout/core/memory";
import { branchOf, describeGuide, remoteOf, repositoryGuide, viewOfBranch } from "@dugout/core/workspaces";
import type { Turn } from "../runtime.ts";

type Listener = Pick<Turn, "core" | "agent" | "signal"> & {
  claim: Pick<Turn["claim"], "run" | "systemPrompt">;
  reporter: Pick<Turn["reporter"], "log">;
};

/**
 * Puts what the repository tells agents at the end of the system prompt. It is read from the base branch, so that no
 * change instructs the agent who reviews it. `fetched` says that a checkout has just brought the mirror up to date.
 */
export async function tellOfRepository(turn: Listener, task: Task, fetched: boolean): Promise<void> {
  const { core, claim, agent } = turn;
  const remote = await remoteOf(core, task);
  if (!remote) return;
  try {
    const branch = await branchOf(core, task.id);
    const base = branch && !branch.deleted ? branch.base : remote.repository.defaultBranch;
    const commit =
      (fetched && (await remote.tip(base))) || (await viewOfBranch(remote, base, turn.signal)).commit;
    const guide = await repositoryGuide(core, remote, commit);
    const [own] = guide.instructions;
    // A coding agent loads one such file itself, though not always the one that this repository has.
    const words =
      agent.runtime === "ACP"
        ? own && `If you have not been given the repository's ${own.path}, read it first.`
        : describeGuide(guide);
    // A runner may ask twice.
    if (!words || claim.systemPrompt.endsWith(words)) return;
    claim.systemPrompt += `\n\n${words}`;
    await extendPrompt(core, claim.run, claim.systemPrompt);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    turn.reporter.log(`The repository's instructions were not read. ${error.message}`);
  }
}
