import { z } from "zod";
import { globalOperation, reference, refuse } from "../kernel/index.ts";
import { clearFault } from "./credential-faults.ts";
import { findCredential } from "./find-credential.ts";

export const deleteCredential = globalOperation({
  input: z.object({ id: reference }),
  async handle(draft, { id }): Promise<boolean> {
    const { directory } = draft;
    const credential = findCredential(draft.viewer, id);
    const agents = directory.rows.actors.filter((agent) => agent.credentialId === id);
    // Falling back on the default would send their work to a provider that nobody chose for them.
    const names = agents
      .filter((agent) => !agent.retiredAt && agent.runtime !== "EXTERNAL")
      .map((agent) => `@${agent.handle} in ${directory.project(agent.projectId as string).key}`);
    if (names.length > 0)
      refuse(
        "CONFLICT",
        `This credential is chosen for ${names.slice(0, 10).join(", ")}. Give them another first.`,
      );
    for (const agent of agents) draft.update("Actor", agent, { credentialId: null });
    await clearFault(draft, credential);
    draft.delete("Credential", credential);
    return true;
  },
});
