import type { FileChange } from "@dugout/memory";
import { type Caller, type Project, quoted, refuse, writeAs } from "../../kernel/index.ts";
import { commitsByOid } from "../commits/commits.ts";
import { replayChanges } from "../commits/merge-files.ts";
import { atPresentPaths } from "../history/lineage.ts";
import { findProposal, proposedChanges } from "./proposals.ts";

/** What approving the proposal would change in the memory as it is now. Nothing is written. */
export async function proposalAsChanges(caller: Caller, project: Project, id: string): Promise<FileChange[]> {
  const { core } = caller;
  const proposal = await findProposal(caller, id);
  if (proposal.projectId !== project.id)
    refuse("OTHER_PROJECT", `The proposal ${quoted(id)} is not in ${project.key}.`);
  if (proposal.status !== "WAITING")
    refuse("CONFLICT", `This proposal was already ${proposal.status.toLowerCase()}.`);
  const [proposed = []] = await proposedChanges(core, [proposal.id]);
  const base = (await commitsByOid(core, [proposal.base])).get(proposal.base);
  const wanted = await atPresentPaths(core, proposed, base?.number ?? 0);
  return writeAs(caller, "read", project, (draft) =>
    replayChanges(draft, wanted, () => "Resolve that by approving it, or decline it."),
  );
}
