import { z } from "zod";
import {
  type CallerDraft,
  newId,
  newTokenSecret,
  operation,
  permitAccount,
  RUNNER_TOKEN_PREFIX,
  type Runner,
  reference,
  refuse,
  seal,
  tokenHash,
  write,
} from "../kernel/index.ts";
import { findAgent, findPairing, type Machine, programId } from "../team/index.ts";
import { giveAgent } from "./give-agent.ts";

/** The agents that a new runner starts with. */
export const firstAgents = z.object({
  agents: z.array(reference).max(200).nullish(),
  program: programId.nullish(),
});

export const pairRunner = operation(firstAgents.extend({ code: reference }), (caller, { code, ...first }) =>
  write(caller, caller.viewer.directory.hq.id, async (draft): Promise<Runner> => {
    const pairing = await findPairing(caller, code);
    if (!pairing.runner) refuse("BAD_INPUT", "This program is no runner. Answer it with answerPairing.");
    const { runner, token } = addRunner(draft as CallerDraft, pairing.name, pairing.runner as Machine, first);
    draft.update("Pairing", pairing, { sealedToken: seal(draft.core, token) });
    return runner;
  }),
);

export function addRunner(
  draft: CallerDraft,
  name: string,
  { machine, programs }: Machine,
  { agents, program }: z.output<typeof firstAgents>,
): { runner: Runner; token: string } {
  const { viewer, now } = draft;
  permitAccount(viewer);
  const token = newTokenSecret(RUNNER_TOKEN_PREFIX);
  const runner = draft.insert("Runner", {
    id: newId(),
    ownerId: viewer.actor.id,
    name,
    tokenHash: tokenHash(token),
    machine,
    programs,
    limits: {},
    projectIds: [],
    session: null,
    online: false,
    sealedToken: null,
    lastContactAt: null,
    createdAt: now,
    revokedAt: null,
  });
  for (const agent of agents ?? []) {
    if (!program)
      refuse("BAD_INPUT", "`program` is missing. Say which one runs these agents.", { field: "program" });
    giveAgent(draft, findAgent(viewer, agent), runner, { program });
  }
  return { runner, token };
}
