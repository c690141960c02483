// On a laptop the server can be its own runner, which spares its one user a second process and the pairing.
import {
  type Caller,
  type CallerDraft,
  type Core,
  operation,
  perNode,
  type Runner,
  refuse,
  seal,
  write,
} from "../kernel/index.ts";
import { type Machine, machineInput } from "../team/index.ts";
import { addRunner, firstAgents } from "./pair-runner.ts";

const slotOf = perNode((): { describe?: () => Promise<unknown> } => ({}));

/** By a node that will run the runner which has a `sealedToken`. */
export function provideServerMachine(core: Core, describe: () => Promise<unknown>): void {
  slotOf(core).describe = describe;
}

/**
 * Null unless the caller may start a runner there. Its programs are signed in as whoever started the server, so being
 * a global admin is not enough: they must also sit at that machine.
 */
export async function serverMachine({ core, viewer, local }: Caller): Promise<Machine | null> {
  const { describe } = slotOf(core);
  if (!describe || !local || !viewer.sessionId || !viewer.actor.globalAdmin) return null;
  return machineInput.parse(await describe());
}

export const startServerRunner = operation(firstAgents, async (caller, first): Promise<Runner> => {
  const machine = await serverMachine(caller);
  if (!machine) {
    refuse(
      "FORBIDDEN",
      "Only a global admin in a browser on the server's own machine can start a runner there. Use `dugout runner` instead.",
    );
  }
  return write(caller, caller.viewer.directory.hq.id, (draft) => {
    if (draft.directory.rows.runners.some(({ sealedToken }) => sealedToken))
      refuse("CONFLICT", "The server already runs a runner. Give the agents to that one.");
    const { runner, token } = addRunner(draft as CallerDraft, "This server", machine, first);
    return draft.update("Runner", runner, { sealedToken: seal(draft.core, token) });
  });
});
