import { z } from "zod";
import { closeInboxItems, postNotice } from "../../board/index.ts";
import { type CallerDraft, type Proposal, projectOperation, reference, refuse } from "../../kernel/index.ts";
import { commitChanges } from "../commits/commit-files.ts";
import { type Commit, commitsByOid } from "../commits/commits.ts";
import { replayChanges } from "../commits/merge-files.ts";
import { type Resolution, resolutionInput, withResolution } from "../commits/resolve-conflicts.ts";
import { atPresentPaths } from "../history/lineage.ts";
import { findProposal, proposedChanges } from "./proposals.ts";

export const decideProposal = projectOperation({
  input: z.object({ proposal: reference, approve: z.boolean(), resolution: resolutionInput.nullish() }),
  project: async (caller, input) =>
    caller.viewer.directory.project((await findProposal(caller, input.proposal)).projectId),
  permit: "administer",
  async handle(draft, { proposal: id, approve, resolution }): Promise<Proposal> {
    const proposal = await findProposal(draft, id);
    const status = approve ? "APPROVED" : "DECLINED";
    if (proposal.status === status) return proposal;
    if (proposal.status !== "WAITING") {
      refuse(
        "CONFLICT",
        `This proposal was already ${proposal.status.toLowerCase()}. Edit or revert the memory instead.`,
      );
    }
    const commit = approve ? await commitProposal(draft, proposal, resolution) : null;
    await closeInboxItems(draft, proposal.id, ["APPROVAL"]);
    await tellThread(draft, proposal, approve ? "approved" : "declined");
    const decision = {
      deciderId: draft.viewer.actor.id,
      decidedAt: draft.now,
      commitOid: commit?.oid ?? null,
    };
    return draft.update("Proposal", proposal, { status, ...decision });
  },
});

/** So that its author learns the outcome, and does not propose it again. */
async function tellThread(draft: CallerDraft, proposal: Proposal, outcome: string): Promise<void> {
  const [task] = await draft.rows("Task", proposal.taskId ? [proposal.taskId] : []);
  const author = draft.directory.actor(proposal.authorId).handle;
  if (task)
    postNotice(
      draft,
      task,
      `@${draft.viewer.actor.handle} ${outcome} @${author}'s proposed change of the memory.`,
    );
}

async function commitProposal(
  draft: CallerDraft,
  proposal: Proposal,
  resolution?: Resolution | null,
): Promise<Commit | null> {
  const { core } = draft;
  const [proposed = []] = await proposedChanges(core, [proposal.id]);
  const base = (await commitsByOid(core, [proposal.base])).get(proposal.base);
  const wanted = await atPresentPaths(core, proposed, base?.number ?? 0);
  const changes = await replayChanges(
    draft,
    await withResolution(draft, wanted, resolution),
    (head) => `Decline it, or give a resolution on the base ${head}.`,
  );
  return commitChanges(draft, changes, { message: proposal.message, proposal });
}
