import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Core } from "@dugout/core/kernel";
import type { LocalMachine } from "./local-machine.ts";
import { isInUse, removeTree, STATE_SUFFIX, taskFolder } from "./task-folder.ts";

/**
 * Removes a repository's folders that belong to deleted tasks, or all of them and its mirror where its project is
 * deleted. It takes a record of the deletion: a folder that the database merely does not know may be somebody's work.
 */
export async function removeDeleted(
  core: Core,
  machine: LocalMachine,
  repositoryId: string,
): Promise<{ gone: boolean }> {
  const parent = join(machine.root, repositoryId);
  const names = await readdir(parent);
  const idOf = (name: string): string => basename(basename(name, ".new"), STATE_SUFFIX);
  const deleted = await core.db.byIds("Deletion", [repositoryId, ...names.map(idOf)]);
  const idle = names.filter((name) => !isInUse(core, taskFolder(machine.root, repositoryId, idOf(name))));
  const gone = deleted.has(repositoryId);
  if (gone && idle.length === names.length) {
    for (const folder of [machine.mirror(repositoryId).folder, parent]) await removeTree(folder);
  } else for (const name of idle) if (deleted.has(idOf(name))) await removeTree(join(parent, name));
  return { gone };
}
