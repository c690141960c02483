import type { Replay, ReplayOutcome } from "@dugout/core/kernel";
import { maskFor } from "@dugout/core/runs";
import type { RunThen, Work } from "@dugout/core/trials";
import type { Turn } from "../runtime.ts";
import { runShell } from "../sandbox/shell.ts";
import { equipWorkspace } from "../workspaces/equip-workspace.ts";
import { givenTo } from "../workspaces/given-files.ts";
import { localMachine } from "../workspaces/local-machine.ts";
import { Workspace } from "../workspaces/workspace.ts";

export interface CommandResult {
  outcome: ReplayOutcome;
  reason: string;
  output: string;
}

type Log = (lines: string[]) => Promise<void>;

/** Checks the code out and runs the project's set-up command, as before an agent's turn. */
export function setUpAlone(then: RunThen, signal: AbortSignal, log: Log): Promise<void> {
  return withoutAgent(then, signal, log, async (turn) => (await equipWorkspace(turn, then.grants)).close());
}

/**
 * In the folder as the agent left it, and in a new sandbox, so that none of the agent's processes takes part.
 * The sandbox starts at once. The command waits for `work`, and is not run if there is none.
 */
export async function runCheckCommand(
  then: RunThen,
  { command, seconds }: Replay,
  work: Promise<Work | null>,
  signal: AbortSignal,
  log: Log,
): Promise<CommandResult | null> {
  if (!command) return null;
  return withoutAgent(then, signal, log, async (turn) => {
    const workspace = new Workspace(
      turn,
      await localMachine(then.core),
      then.grants,
      then.task,
      await givenTo(turn),
    );
    try {
      const sandbox = await workspace.sandboxAsLeft();
      if (!(await work)) return null;
      const path = await sandbox.addFile("work.json", JSON.stringify(await work));
      const { ok, cutOff, text } = await runShell(
        sandbox,
        `export DUGOUT_WORK='${path}'\n${command}`,
        seconds,
      );
      const output = turn.reporter.masked(text);
      turn.reporter.log(`Check: ${command}\n${output}`);
      if (ok) return { outcome: "PASSED", reason: "The command succeeded.", output };
      if (!cutOff)
        return {
          outcome: "FAILED",
          reason: `The command failed: ${output.slice(-300).toWellFormed()}`,
          output,
        };
      const reason =
        cutOff === "timeout"
          ? `The command did not end within ${seconds} seconds. Mend it, or give the case more \`seconds\`.`
          : `The command was cut off. ${output.split("\n").at(-1)}`;
      return { outcome: "UNDECIDED", reason, output };
    } finally {
      await workspace.close();
    }
  });
}

/** A turn for what a workspace needs of one. It has no credential, since it asks no model. */
async function withoutAgent<T>(
  { core, run, task, token }: RunThen,
  signal: AbortSignal,
  log: Log,
  use: (turn: Turn) => Promise<T>,
): Promise<T> {
  const directory = await core.directories.known();
  const masked = await maskFor(core, directory, run);
  const lines: string[] = [];
  const turn: Omit<Turn, "credential" | "access"> = {
    core,
    claim: { run, token, leaseSeconds: 0, systemPrompt: "", briefing: "" },
    agent: directory.actor(run.agentId),
    project: directory.project(run.projectId),
    task,
    tools: [],
    signal,
    fail: (error) => void lines.push(error),
    reporter: { log: (text) => void lines.push(masked(text)), masked, mask() {}, async usage() {} },
  };
  return use(turn as Turn).finally(() => log(lines));
}
