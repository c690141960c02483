import type { TreeEdit } from "@dugout/memory";
import type { Core } from "../../kernel/index.ts";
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
