import { existsSync } from "node:fs";
import { readdir, readFile, rename, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { repositoryIdOf } from "@dugout/core/board";
import { type Core, Refusal, type Task } from "@dugout/core/kernel";
import { branchOf, closedAndIdle, remoteOf, storedTask, tellThread } from "@dugout/core/workspaces";
import { isHandedOn } from "./carrier.ts";
import { Checkout } from "./checkout.ts";
import { type LocalMachine, localMachine } from "./local-machine.ts";
import { pruneMirror } from "./prune-mirror.ts";
import { removeDeleted } from "./remove-deleted.ts";
import { TaskCode } from "./task-code.ts";
import {
  isInUse,
  keptMark,
  removeTree,
  SCRATCH,
  STATE_SUFFIX,
  type TaskFolder,
  takeFolder,
  taskFolder,
} from "./task-folder.ts";

/** Each node looks at its own disk, so there is no record of workspaces that could be wrong. */
export async function removeWorkspaces(core: Core, stopping: AbortSignal): Promise<void> {
  const machine = await localMachine(core);
  await removeScratch(core, machine.root);
  for (const entry of await readdir(machine.root, { withFileTypes: true }))
    if (entry.isDirectory() && entry.name !== SCRATCH)
      await removeWithin(core, machine, entry.name, stopping);
}

async function removeWithin(
  core: Core,
  machine: LocalMachine,
  repositoryId: string,
  stopping: AbortSignal,
): Promise<void> {
  if ((await removeDeleted(core, machine, repositoryId)).gone) return;
  const ids = (await readdir(join(machine.root, repositoryId)))
    .filter((name) => name.endsWith(STATE_SUFFIX))
    .map((name) => name.slice(0, -STATE_SUFFIX.length));
  for (const { id, version } of await closedAndIdle(core, ids)) {
    const folder = taskFolder(machine.root, repositoryId, id);
    const judged = (await readFile(keptMark(folder), "utf8").catch(() => null)) === `${version}`;
    if (stopping.aborted || isInUse(core, folder) || (judged && existsSync(folder.work))) continue;
    const release = await takeFolder(core, folder);
    try {
      await removeOrKeep(core, machine, repositoryId, await storedTask(core, id), stopping);
    } catch (err) {
      core.log.warn({ err, folder: folder.work }, "a workspace could not be removed");
    } finally {
      release();
    }
  }
  if (stopping.aborted) return;
  await pruneMirror(core, machine, repositoryId).catch((err) =>
    core.log.warn({ err, repositoryId }, "a mirror could not be pruned"),
  );
}

/** A run without a task removes its own folder, unless the server dies first. */
async function removeScratch(core: Core, root: string): Promise<void> {
  for (const name of await readdir(join(root, SCRATCH)).catch(() => [])) {
    const folder = taskFolder(root, SCRATCH, basename(name, STATE_SUFFIX));
    if (!isInUse(core, folder)) await removeTree(join(root, SCRATCH, name));
  }
}

async function removeOrKeep(
  core: Core,
  machine: LocalMachine,
  repositoryId: string,
  task: Task,
  stopping: AbortSignal,
): Promise<void> {
  const folder = taskFolder(machine.root, repositoryId, task.id);
  const mirror = machine.mirror(repositoryId);
  const checkout = existsSync(mirror.folder)
    ? new Checkout(machine.sandboxes, mirror, folder, task.id)
    : null;
  const unsaved =
    !(await isHandedOn(core, folder, task, repositoryId)) &&
    (await unsavedIn(core, task, folder, checkout, repositoryIdOf(task) === repositoryId));
  if (stopping.aborted) return;
  if (unsaved) {
    const place = `workspaces/${repositoryId}/${task.id} in the server's data directory`;
    await tellThread(
      core,
      task,
      `The workspace is kept, because it holds ${unsaved}. Reopen the task to go on with it, or find it at ${place}.`,
    );
    await writeFile(keptMark(folder), `${task.version}`);
    return;
  }
  // Moved first, so that a removal which is interrupted leaves nothing that looks like edits.
  await removeTree(join(folder.state, "removed"));
  if (existsSync(folder.work)) await rename(folder.work, join(folder.state, "removed"));
  await checkout?.forget();
  for (const each of [`${folder.work}.new`, folder.state]) await removeTree(each);
}

/** A folder is not `current` where the task has moved to another repository since. */
async function unsavedIn(
  core: Core,
  task: Task,
  folder: TaskFolder,
  checkout: Checkout | null,
  current: boolean,
): Promise<string> {
  const names = existsSync(folder.work) ? await readdir(folder.work) : [];
  if (names.length === 0) return "";
  if (!checkout || !names.includes(".git")) return "files that are in no repository";
  try {
    if (!current) return await checkout.unsaved([]);
    const [remote, branch] = [await remoteOf(core, task), await branchOf(core, task.id)];
    // The server may have died before it could push.
    if (remote && branch && !branch.deleted && (await checkout.head(branch.name)) !== branch.head)
      await new TaskCode({ core, remote, task }, checkout, folder, branch.name).save();
    return await checkout.unsaved([branch?.mergedHead, branch?.woundDown ? branch.head : null]);
  } catch (error) {
    if (error instanceof Refusal) return "a checkout that Git cannot read";
    throw error;
  }
}
