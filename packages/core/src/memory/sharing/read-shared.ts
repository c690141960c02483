import type { Caller } from "../../kernel/index.ts";
import { visibleProjectAt } from "../files/layout.ts";
import type { MemoryFile } from "../files/read-files.ts";
import { findMemory } from "../files/snapshots.ts";
import { pointerPath, shareAt, sharedFiles, sharesOf } from "./shares.ts";

export interface SharedReading {
  file: MemoryFile;
  /** Its path, and those of a skill's further files, as the reader's project has them. */
  path: string;
  beside: string[];
}

/** The other project's file that a path below `shared` stands for. A skill's folder stands for its SKILL.md. */
export async function findShared(
  caller: Caller,
  path: string,
  at?: string | null,
): Promise<SharedReading | null> {
  const wanted = shareAt(path);
  if (!wanted) return null;
  visibleProjectAt(caller.viewer, path);
  const memory = await findMemory(caller, at);
  for (const share of sharesOf(memory.tree, wanted.owner)) {
    const files = sharedFiles(memory, share);
    const file = files.find((each) => [wanted.source, `${wanted.source}/SKILL.md`].includes(each.path));
    if (!file) continue;
    const here = (each: MemoryFile): string => pointerPath(share.owner, each.path);
    const beside = file.path === share.source ? files.filter((each) => each !== file).map(here) : [];
    return { file, path: here(file), beside };
  }
  return null;
}
