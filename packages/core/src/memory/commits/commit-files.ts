import type { FileChange, GitObject } from "@dugout/memory";
import { buildCommit } from "@dugout/memory";
import { noteProgress, taskKey } from "../../board/index.ts";
import type { Actor, CommitKind, Draft, Project, Proposal, Task } from "../../kernel/index.ts";
import { projectFolder, refuseFile } from "../files/layout.ts";
import { checkShares, followSharedFiles } from "../sharing/check-shares.ts";
import { commitMessage, identityOf, SERVER } from "./authorship.ts";
import { checkChanges, type Limits } from "./check-changes.ts";
import { concernsTeam, reviewCoherence } from "./coherence-review.ts";
import type { Commit } from "./commits.ts";
import { type FileEdit, mergeEdits } from "./merge-files.ts";
import { pendingOf, recordCommit } from "./pending-commits.ts";

export interface FilesChange {
  files: FileEdit[];
  message: string;
  /** The full id of the commit at which the edits were made. Absent where they were made on the newest. */
  base?: string | null | undefined;
}

/** What is left out comes from the draft: the project and its roster, and as the author the actor, with their run and task. */
export interface CommitDetails {
  message: string;
  kind?: CommitKind;
  project?: Project;
  handles?: string[];
  emptying?: boolean;
  /** No coherence review follows, as for an import. */
  wakesNobody?: boolean;
  /** The approved proposal, whose author, task and run the commit takes. */
  proposal?: Proposal;
  revertedOid?: string;
  agentId?: string;
  /** A commit that was made elsewhere, to be taken as it is. */
  pushed?: { object: GitObject; task: Task | null };
}

/**
 * Makes one commit in the draft's project, through every check but the one of who may change what.
 * Null where the files are like that already.
 */
export async function commitFiles(
  draft: Draft,
  { files, base, message }: FilesChange,
): Promise<Commit | null> {
  return commitChanges(draft, await mergeEdits(draft, files, base), { message });
}

/** The one way into the memory. `changes` are against the memory as the draft has left it. */
export async function commitChanges(
  draft: Draft,
  changes: FileChange[],
  details: CommitDetails,
): Promise<Commit | null> {
  if (changes.length === 0) return null;
  const { directory, now } = draft;
  const { kind = "EDIT", project = draft.project, proposal, revertedOid = null, pushed } = details;
  const stray = changes.find(({ path }) => !path.startsWith(`${projectFolder(project)}/`));
  if (stray)
    refuseFile(stray.path, `is not in ${projectFolder(project)}. A commit stays within one project.`);
  const { tip } = await pendingOf(draft);
  const tree = checkChanges(tip.tree, changes, limitsFor(draft, project, details));
  // A renamed agent takes its pointers along.
  if (kind !== "ROSTER") checkShares(draft, tree, changes, pushed ? "PUSH" : "COMMIT");
  followSharedFiles(draft, tree, changes);

  const author: Actor | null = proposal ? directory.actor(proposal.authorId) : draft.actor;
  const run = proposal ? { id: proposal.runId, taskId: proposal.taskId } : draft.viewer?.run;
  const task = pushed?.task ?? (run?.taskId ? await taskOfRun(draft, run.taskId) : undefined);
  const message = pushed
    ? details.message
    : commitMessage(details.message, {
        Task: task && taskKey(directory, task),
        Run: run?.id,
        Reverts: revertedOid,
        "Edited-by": proposal?.edited ? `@${draft.actor?.handle}` : null,
        "Approved-by": proposal && draft.actor && `@${draft.actor.handle}`,
      });
  const header = {
    tree: tree.oid,
    parent: tip.number > 0 ? tip.oid : null,
    author: identityOf(directory, author),
    committer: SERVER,
    // Git keeps whole seconds, and the next run of the handler then asks for the same commit.
    time: new Date(Math.floor(now.getTime() / 1000) * 1000),
    message,
  };
  // isomorphic-git hashes on another thread. A write that simply waited for it could not join a group.
  const { oid, bytes } = pushed?.object ?? (await draft.transaction.read(header, () => buildCommit(header)));

  const fields = {
    oid,
    projectId: project.id,
    kind,
    authorId: author?.id ?? null,
    taskId: task?.id ?? null,
    runId: run?.id ?? null,
    proposalId: proposal?.id ?? null,
    revertedOid,
    agentId: details.agentId ?? null,
    message,
    committedAt: now,
    object: bytes as Uint8Array<ArrayBuffer>,
  };
  const commit = await recordCommit(draft, fields, changes, tree);
  noteProgress(draft);
  const answersReview = proposal && task?.kind === "COHERENCE_REVIEW" && task.projectId === project.id;
  if (kind !== "SEED" && !details.wakesNobody && !answersReview && concernsTeam(changes))
    await reviewCoherence(draft, { commit, changes });
  return commit;
}

/** A run in HQ may commit in any project, so its task need not be this draft's. */
async function taskOfRun(draft: Draft, id: string): Promise<Task | undefined> {
  return (await draft.row("Task", id)) ?? (await draft.core.db.byIds("Task", [id])).get(id);
}

export function limitsFor(
  draft: Draft,
  project: Project,
  { handles, kind, emptying }: Partial<CommitDetails> = {},
): Limits {
  const roster = draft.directory.roster(project).map((agent) => agent.handle);
  return {
    handles: handles ?? roster,
    emptying,
    // A rename carries an agent's rules along, also where a lowered limit has left too many.
    maxRules:
      kind === "ROSTER" && handles?.length === roster.length
        ? Number.POSITIVE_INFINITY
        : draft.core.settings.maxRules,
  };
}
