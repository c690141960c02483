import { type Page, type PageRequest, type Project, pageSize, quoted, refuse } from "../../kernel/index.ts";
import { projectFolder } from "./layout.ts";
import { filesUnder, type MemoryFile, skillFiles } from "./read-files.ts";
import type { MemoryState } from "./snapshots.ts";

/** In Git's order. The cursor is a path, so paging goes on rightly past files that come and go. */
export function listFiles(
  memory: MemoryState,
  project: Project,
  kind: "DOCUMENT" | "SKILL",
  { first, after }: PageRequest,
): Page<MemoryFile> {
  const folder = projectFolder(project);
  if (after != null && !after.startsWith(`${folder}/`)) {
    refuse("BAD_INPUT", `${quoted(after)} is not a cursor of this list. Pass one that the server gave you.`);
  }
  const files = kind === "SKILL" ? skillFiles(memory, project) : filesUnder(memory, `${folder}/docs`);
  const cursor = Buffer.from(after ?? "");
  const rest = after == null ? files : files.filter(({ path }) => Buffer.from(path).compare(cursor) > 0);
  const nodes = rest.slice(0, pageSize(first));
  return {
    nodes,
    totalCount: () => files.length,
    pageInfo: {
      hasNextPage: rest.length > nodes.length,
      hasPreviousPage: rest.length < files.length,
      startCursor: nodes[0]?.path ?? null,
      endCursor: nodes.at(-1)?.path ?? null,
    },
  };
}
