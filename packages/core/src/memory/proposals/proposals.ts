import { hash } from "node:crypto";
import { type FileChange, fileVersion } from "@dugout/memory";
import { addToInboxes, noteProgress } from "../../board/index.ts";
import {
  type Actor,
  type Caller,
  type Core,
  type Draft,
  inLists,
  newId,
  notFound,
  type Project,
  type Proposal,
  standingIn,
} from "../../kernel/index.ts";
import { checkChanges } from "../commits/check-changes.ts";
import { type FilesChange, limitsFor } from "../commits/commit-files.ts";
import { subjectOf } from "../commits/commits.ts";
import { mergeEdits } from "../commits/merge-files.ts";
import { pendingOf } from "../commits/pending-commits.ts";
import { readContents } from "../files/blobs.ts";
import { projectOfFiles } from "../files/layout.ts";
import { newestIn } from "../files/snapshots.ts";
import { checkShares } from "../sharing/check-shares.ts";

/** Like `commitFiles`, but the change waits for an admin. */
export async function proposeFiles(
  draft: Draft,
  { files, base, message }: FilesChange,
  reasons: string[],
): Promise<Proposal | null> {
  const changes = await mergeEdits(draft, files, base);
  if (changes.length === 0) return null;
  const project = projectOfFiles(
    draft.directory,
    null,
    changes.map(({ path }) => path),
  );
  const tree = checkChanges((await pendingOf(draft)).tip.tree, changes, limitsFor(draft, project));
  checkShares(draft, tree, changes, "PROPOSAL");
  return proposeChanges(draft, project, changes, { message, reasons });
}

/**
 * Stores changes that have passed `checkChanges`. They may be another project's than the draft's, as the CEO's
 * rules are. The same change by the same author on the same task waits only once.
 */
export async function proposeChanges(
  draft: Draft,
  project: Project,
  changes: FileChange[],
  { message, reasons }: Pick<Proposal, "message" | "reasons">,
  author: Actor = draft.actor as Actor,
): Promise<Proposal> {
  const { directory } = draft;
  const { tip } = await pendingOf(draft);
  const run = draft.viewer?.run;
  const sides = changes.map(({ path, before, after }) => [path, before?.oid, after?.oid, after?.executable]);
  const digest = hash("sha256", JSON.stringify([author.id, run?.taskId, sides.sort()]));
  const [waiting] = await draft.find("Proposal", { digest, projectId: project.id, status: "WAITING" });
  if (waiting) return waiting;

  const proposal = draft.insert("Proposal", {
    id: newId(),
    projectId: project.id,
    authorId: author.id,
    taskId: run?.taskId ?? null,
    runId: run?.id ?? null,
    message: message.trim(),
    base: newestIn(tip, project.id),
    digest,
    status: "WAITING",
    reasons,
    edited: false,
    deciderId: null,
    commitOid: null,
    createdAt: draft.now,
    decidedAt: null,
  });
  for (const { path, before, after } of changes) {
    draft.insert("ProposedFile", {
      proposalId: proposal.id,
      path,
      before: before?.oid ?? null,
      wasExecutable: before?.executable ?? false,
      content: (after?.bytes as Uint8Array<ArrayBuffer> | undefined) ?? null,
      executable: after?.executable ?? false,
    });
  }
  const task = run?.taskId && run.projectId === draft.project.id ? await draft.task(run.taskId) : undefined;
  const text = `@${author.handle} proposes: ${subjectOf(proposal).slice(0, 200)}`;
  const item = { kind: "APPROVAL", text, subjectId: proposal.id, proposalId: proposal.id } as const;
  addToInboxes(draft, directory.adminsOf(project), task ? { ...item, task } : item);
  noteProgress(draft);
  return proposal;
}

export async function findProposal({ core, viewer }: Caller, id: string): Promise<Proposal> {
  const proposal = await core.db.prisma.proposal.findUnique({ where: { id: id.trim() } });
  return proposal && standingIn(viewer, proposal.projectId) ? proposal : notFound("proposal", id.trim());
}

/** Oldest first. */
export function waitingProposals(core: Core, project: Project): Promise<Proposal[]> {
  return core.db.prisma.proposal.findMany({
    where: { projectId: project.id, status: "WAITING" },
    orderBy: { id: "asc" },
  });
}

/** Each proposal's changes as they were proposed, in the order of `ids`. */
export async function proposedChanges(core: Core, ids: readonly string[]): Promise<FileChange[][]> {
  const reads = [...inLists(ids)].map((list) =>
    core.db.prisma.proposedFile.findMany({ where: { proposalId: { in: list } }, orderBy: { path: "asc" } }),
  );
  const files = (await Promise.all(reads)).flat();
  const earlier = files.map(({ before, wasExecutable }) =>
    before ? { oid: before, executable: wasExecutable } : null,
  );
  const contents = await readContents(core, earlier);
  const changes = new Map(ids.map((id): [string, FileChange[]] => [id, []]));
  for (const [index, { proposalId, path, content, executable }] of files.entries()) {
    const after = content && fileVersion(Buffer.from(content), executable);
    changes.get(proposalId)?.push({ path, before: contents(earlier[index]), after });
  }
  return ids.map((id) => changes.get(id) ?? []);
}
