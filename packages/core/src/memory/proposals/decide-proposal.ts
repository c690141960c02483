import { type FileChange, fileVersion, sameFile, writeText } from "@dugout/memory";
import { z } from "zod";
import { closeInboxItems, postNotice } from "../../board/index.ts";
import { type CallerDraft, type Proposal, projectOperation, reference, refuse } from "../../kernel/index.ts";
import { commitChanges } from "../commits/commit-files.ts";
import { type Commit, commitsByOid, subjectOf } from "../commits/commits.ts";
import { type FileEdit, replayChanges } from "../commits/merge-files.ts";
import { type Resolution, resolutionInput, withResolution } from "../commits/resolve-conflicts.ts";
import { fileInput } from "../commits/write-memory.ts";
import { refuseFile } from "../files/layout.ts";
import { atPresentPaths } from "../history/lineage.ts";
import { findProposal, proposedChanges } from "./proposals.ts";

export const decideProposal = projectOperation({
  input: z.object({
    proposal: reference,
    approve: z.boolean(),
    edits: z.array(fileInput).max(500).nullish(),
    resolution: resolutionInput.nullish(),
  }),
  project: async (caller, input) =>
    caller.viewer.directory.project((await findProposal(caller, input.proposal)).projectId),
  permit: "administer",
  async handle(draft, { proposal: id, edits, approve, resolution }): Promise<Proposal> {
    const proposal = await findProposal(draft, id);
    const status = approve ? "APPROVED" : "DECLINED";
    if (edits?.length && !approve)
      refuse("BAD_INPUT", "`edits` are for an approval. Leave them out to decline.");
    if (proposal.status === status && !edits?.length) return proposal;
    if (proposal.status !== "WAITING") {
      refuse(
        "CONFLICT",
        `This proposal was already ${proposal.status.toLowerCase()}. Edit or revert the memory instead.`,
      );
    }
    const [proposed = []] = await proposedChanges(draft.core, [proposal.id]);
    const approved = withEdits(proposed, edits ?? []);
    const edited = approved.some(({ after }, index) => !sameFile(after, proposed[index]?.after ?? null));
    const commit = approve
      ? await commitProposal(draft, { ...proposal, edited }, approved, resolution)
      : null;
    await closeInboxItems(draft, proposal.id, ["APPROVAL"]);
    await tellThread(draft, proposal, approve ? "approved" : "declined");
    const decision = {
      deciderId: draft.viewer.actor.id,
      decidedAt: draft.now,
      commitOid: commit?.oid ?? null,
    };
    return draft.update("Proposal", proposal, { status, edited, ...decision });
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
  proposed: FileChange[],
  resolution?: Resolution | null,
): Promise<Commit | null> {
  const { core } = draft;
  const base = (await commitsByOid(core, [proposal.base])).get(proposal.base);
  const wanted = await atPresentPaths(core, proposed, base?.number ?? 0);
  const changes = await replayChanges(
    draft,
    await withResolution(draft, wanted, resolution),
    (head) => `Decline it, or give a resolution on the base ${head}.`,
  );
  return commitChanges(draft, changes, {
    message: proposal.edited ? subjectOf(proposal) : proposal.message,
    proposal,
  });
}

/** An edit takes the place of what was proposed for its file. Giving the file's earlier content leaves it out. */
function withEdits(proposed: FileChange[], edits: FileEdit[]): FileChange[] {
  const stray = edits.find(({ path }) => !proposed.some((change) => change.path === path));
  if (stray) refuseFile(stray.path, "is not part of this proposal. Edit it in the memory instead.");
  return proposed.map((change) => {
    const edit = edits.find(({ path }) => path === change.path);
    if (!edit) return change;
    if (edit.content === null) return { ...change, after: null };
    const like = change.after ?? change.before;
    const bytes = typeof edit.content === "string" ? writeText(edit.content, like?.bytes) : edit.content;
    return { ...change, after: fileVersion(bytes, edit.executable ?? like?.executable) };
  });
}
