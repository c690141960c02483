import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type Core, perNode } from "@dugout/core/kernel";
import { NamedLocks } from "@dugout/core/workspaces";
import { runProgram } from "../sandbox/run-program.ts";

export const STATE_SUFFIX = ".state";
/** In place of a repository's id, for runs that have no task. */
export const SCRATCH = "scratch";

/**
 * `work` is the agents', and the server never reads or writes within it except through a sandbox.
 * `state` is the server's: its marks, and the agents' home and scratch folders.
 */
export interface TaskFolder {
  work: string;
  state: string;
}

export function taskFolder(root: string, repositoryId: string, id: string): TaskFolder {
  return { work: join(root, repositoryId, id), state: join(root, repositoryId, id + STATE_SUFFIX) };
}

const locksOf = perNode(() => new NamedLocks());

export function isInUse(core: Core, folder: TaskFolder): boolean {
  return locksOf(core).isTaken(folder.work);
}

/** A stopped run may still be closing when the next begins. Returns the function that lets go. */
export function takeFolder(core: Core, folder: TaskFolder): Promise<() => void> {
  return locksOf(core).take(folder.work);
}

/** Follows no link. Package managers leave read-only folders, which have to be made writable first. */
export async function removeTree(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async () => {
    await runProgram(["/bin/chmod", "-R", "u+rwX", folder], { env: {}, seconds: 300 });
    await remove();
  });
}

/** Holds the version of the closed task at which its workspace was found to hold something unsaved. */
export function keptMark(folder: TaskFolder): string {
  return join(folder.state, "kept");
}
