import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { Refusal } from "@dugout/core/kernel";
import { type Grants, repositoryOf, setupCommandOf } from "@dugout/core/workspaces";
import { type Equipment, RunFailure, type Turn } from "../runtime.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Tool } from "../tools/tool.ts";
import { tell } from "./agent-sandbox.ts";
import { withSandboxFiles } from "./attachment-tools.ts";
import { fileTools } from "./file-tools.ts";
import { givenTo } from "./given-files.ts";
import { localMachine } from "./local-machine.ts";
import { shellTool } from "./shell-tool.ts";
import { type CodingAgent, Workspace } from "./workspace.ts";
import { workspaceBriefing } from "./workspace-briefing.ts";

/** How long a run that was interrupted waits for its last push. The next run or the sweep makes up for one that is late. */
const CLOSING_MILLISECONDS = 20_000;

export async function equipWorkspace(
  turn: Turn,
  grants: Grants,
  codingAgent?: CodingAgent,
): Promise<Equipment & { sandbox(): Promise<Sandbox> }> {
  const { core, signal } = turn;
  const machine = await localMachine(core);
  const task = turn.claim.run.kind === "WORK" ? turn.task : null;
  const [repository, command] = task
    ? await Promise.all([repositoryOf(core, task), setupCommandOf(core, task)])
    : [];
  const workspace = new Workspace(turn, machine, grants, task, await givenTo(turn), codingAgent);
  const interrupted = signal.aborted ? Promise.resolve() : once(signal, "abort");
  const close = async (): Promise<void> => {
    const closing = workspace.close().catch((err) => core.log.warn({ err }, "a workspace did not close"));
    await Promise.race([
      closing,
      interrupted.then(() => pause(CLOSING_MILLISECONDS, undefined, { ref: false })),
    ]);
  };

  // With nothing to check out or set up, a run that only talks starts no sandbox at all.
  if (repository || command || codingAgent) {
    const problem = await machine.sandboxProblem();
    if (problem) throw new RunFailure(problem, "permanent");
    try {
      await Promise.race([command ? workspace.setUp(command) : workspace.sandbox(), interrupted]);
      signal.throwIfAborted();
    } catch (error) {
      await close();
      throw error;
    }
  }

  const sandbox = (): Promise<Sandbox> =>
    workspace.sandbox().catch(async (error) => {
      if (error instanceof Refusal) await tell(turn, `@${turn.agent.handle} has no shell. ${error.message}`);
      throw error;
    });
  // Nobody waits for a replay's commits, so they are taken only when a tool needs them, and at its end.
  const save = async (): Promise<string | null> => (core.fork ? null : (workspace.code?.save() ?? null));
  const own = codingAgent ? [] : [shellTool(sandbox, save), ...fileTools(sandbox)];
  turn.tools = turn.tools.map((tool) => withSandboxFiles(turn, tool, sandbox, workspace.files));
  turn.tools = turn.tools.map((tool) =>
    (tool.readOnly && tool.name !== "read_diff") || !workspace.code ? tool : savingFirst(workspace, tool),
  );
  return {
    sandbox,
    tools: own.map((tool) => masking(turn, tool)),
    briefing: workspaceBriefing(
      turn,
      grants,
      workspace,
      repository,
      machine.sandboxes.placesOf(workspace.files.folders),
    ),
    close,
  };
}

/** So that the gate on Done, a diff, a pull request and a new sub-task all know of the work done before them. */
function savingFirst({ code }: Workspace, tool: Tool): Tool {
  return {
    ...tool,
    async call(input) {
      if (tool.name.endsWith("_pull_request")) code?.retryPush();
      await code?.takeStock();
      return tool.call(input);
    },
  };
}

/** A secret that the model never reads cannot end up in a comment, or with the provider. */
function masking({ reporter }: Turn, tool: Tool): Tool {
  return {
    ...tool,
    async call(input) {
      const output = await tool.call(input);
      return typeof output === "string"
        ? reporter.masked(output)
        : { ...output, text: reporter.masked(output.text) };
    },
  };
}
