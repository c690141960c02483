import type { FileChange, TreeEdit } from "@dugout/memory";
import type { Core } from "../../kernel/index.ts";
import { agentFolderOf } from "../files/layout.ts";
import { type CommitRange, type FileSpan, netChanges } from "../sql.ts";

export function editToAfter({
  path,
  after,
  executable,
}: Pick<FileSpan, "path" | "after" | "executable">): TreeEdit {
  return [path, after ? { oid: after, executable } : null];
}

export function editToBefore({ path, before, wasExecutable }: FileSpan): TreeEdit {
  return [path, before ? { oid: before, executable: wasExecutable } : null];
}

/** What a range of commits did to each file, taken together. By path. */
export async function netRevisions(core: Core, range: CommitRange): Promise<FileSpan[]> {
  return range.after < range.upTo ? core.db.query(netChanges({ ...range, projectIds: null })) : [];
}

/** Changes that were made after commit `number`, at the paths that later moves and renames have given their files. */
export async function atPresentPaths(
  core: Core,
  changes: FileChange[],
  number: number,
): Promise<FileChange[]> {
  const project = changes[0]?.path.split("/", 2).join("/") ?? "";
  const moves = await core.db.prisma.revision.findMany({
    where: { path: { gt: `${project}/`, lt: `${project}0` }, number: { gt: number }, movedTo: { not: null } },
    select: { path: true, movedTo: true },
    orderBy: { number: "asc" },
  });
  return changes.map((change) => {
    let { path } = change;
    for (const move of moves as { path: string; movedTo: string }[]) {
      // Only a rename moves an agent's instructions, and it takes along the rules that did not exist then.
      const [folder, renamed] = [agentFolderOf(path), agentFolderOf(move.movedTo)];
      if (move.path === path) path = move.movedTo;
      else if (folder && renamed && move.path === `${folder}/prompt.md`)
        path = renamed + path.slice(folder.length);
    }
    return { ...change, path };
  });
}
