import type { Readable } from "node:stream";
import { repositoryIdOf } from "@dugout/core/board";
import { parseInput, Refusal, refuse, storable } from "@dugout/core/kernel";
import { maskFor } from "@dugout/core/runs";
import { keepCodeSoFar } from "@dugout/core/trials";
import { branchName, inTurn, recordStrayWork } from "@dugout/core/workspaces";
import { z } from "zod";
import type { GitRemote } from "../forges/git-remote.ts";
import { storeObject } from "../forges/large-files.ts";
import { TaskBranch } from "../workspaces/task-branch.ts";
import { publicRefs, readPack } from "./packs.ts";
import { branchWorkOf, largeFileId, objectId, ofRun, type RunnerCall, takenRun } from "./taken-run.ts";

const MAX_PACK_BYTES = 1024 * 2 ** 20;

const input = ofRun.extend({
  repositoryId: z.string(),
  /** The checkout's head, where that has moved. The body is then a pack. */
  head: objectId.nullish(),
  /** The remote commit that the checkout last agreed with. */
  seen: objectId.nullish(),
  /** The pack takes only the remote's branches for granted, so asking for a fuller one will not help. */
  full: z.boolean().optional(),
  /** Why there is no pack. */
  fault: z.string().max(2000).nullish(),
  /** Left out where the runner has not looked. */
  strayWork: z.string().max(2000).nullish(),
});

export interface Receipt {
  /** This node lacks commits that the pack builds on, and has changed nothing. */
  again?: true;
  seen: string | null;
  /** Why the commits are not on the remote. */
  problem: string | null;
  /** With a problem: the remote's refs, which the agent may have to merge. */
  refs?: Record<string, string>;
}

/** A runner's commits come in as from any stranger, and go on from the mirror as those of a checkout on the server do. */
export async function receiveWork(call: RunnerCall, given: unknown, pack: Readable): Promise<Receipt> {
  const { core } = call;
  const { run: id, repositoryId, head, seen = null, full, fault, strayWork } = parseInput(input, given);
  const run = await takenRun(call, id);
  const work = await branchWorkOf(core, run);
  if (!work || repositoryIdOf(work.task) !== repositoryId)
    refuse("CONFLICT", "The task is no longer in that repository.");
  const { remote, task } = work;
  const { mirror } = remote as GitRemote;
  const directory = await core.directories.known();
  const mask = await maskFor(core, directory, run);
  const receipt: Receipt = { seen, problem: null };
  if (head) {
    const name = branchName(directory, task);
    const complaint = fault ? null : await readPack(mirror, pack, [head], MAX_PACK_BYTES);
    if (pack.errored) refuse("UNAVAILABLE", "The pack was cut off. Send it again.");
    if (complaint !== null && !full) {
      await remote.fetch().catch(() => {});
      return { ...receipt, again: true };
    }
    const ref = `refs/dugout/head/${task.id}`;
    const capture = async (): Promise<string> => {
      if (fault) refuse("UNAVAILABLE", storable(mask(fault)));
      if (complaint !== null)
        refuse(
          "UNAVAILABLE",
          `The commits on ${name} cannot be taken: ${complaint}. Mend them in the checkout.`,
        );
      if ((await mirror.git(["cat-file", "-t", head])) !== "commit")
        refuse("BAD_INPUT", "`head` must be a commit.");
      await mirror.setRef(ref, head);
      return head;
    };
    const markSeen = async (commit: string): Promise<void> => {
      receipt.seen = commit;
      await mirror.setRef(ref, null);
    };
    receipt.problem = await inTurn(work, () =>
      new TaskBranch(work, name).receive(head, { capture, markSeen, seen: async () => seen }),
    );
    await keepCodeSoFar(core, run);
    if (receipt.problem) receipt.refs = await publicRefs(mirror);
  }
  if (strayWork !== undefined) await recordStrayWork(work, strayWork ? storable(mask(strayWork)) : null);
  return receipt;
}

/** It goes on to the remote at once, since the commits that point at it may reach another node. */
export async function receiveLargeFile(
  call: RunnerCall,
  given: unknown,
  content: Readable,
): Promise<Pick<Receipt, "problem">> {
  const { run, oid } = parseInput(ofRun.extend({ oid: largeFileId }), given);
  const work = await branchWorkOf(call.core, await takenRun(call, run));
  const remote = (work?.remote as GitRemote | undefined) ?? refuse("CONFLICT", "The task has no repository.");
  if (!remote.mirror.programs.lfs)
    return {
      problem: "The commits hold Git LFS files, and the server lacks git-lfs. An admin can install it there.",
    };
  const maxBytes = call.core.settings.sandboxLimits.diskMb * 2 ** 20;
  if (!(await storeObject(remote.mirror, oid, content.iterator({ destroyOnReturn: false }), maxBytes)))
    return {
      problem: `The LFS object ${oid.slice(0, 12)} is damaged, or passes the server's limit on disk. Commit its file again.`,
    };
  try {
    await remote.pushObjects([oid]);
    return { problem: null };
  } catch (error) {
    if (error instanceof Refusal) return { problem: error.message };
    throw error;
  }
}
