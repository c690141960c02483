import type { FileChange, TreeEdit } from "@dugout/memory";
import type { Core, Revision } from "../../kernel/index.ts";
import { all, type Sql, sql } from "../../kernel/store/sql.ts";
import { agentFolderOf } from "../files/layout.ts";

/** A file's two sides over one commit or several. */
export type Span = Pick<Revision, "path" | "before" | "after" | "wasExecutable" | "executable">;

export function treeEdit(span: Span, side: "before" | "after"): TreeEdit {
  const oid = span[side];
  return [
    span.path,
    oid ? { oid, executable: side === "before" ? span.wasExecutable : span.executable } : null,
  ];
}

/** What a range of commits did to each file, taken together. By path. */
export function netRevisions(
  core: Core,
  range: { after: number; upTo: number },
  where?: Sql,
): Promise<Span[]> {
  if (range.after >= range.upTo) return Promise.resolve([]);
  return core.db.query(sql`
    SELECT first.path, first.before, first."wasExecutable", last.after, last.executable
    FROM (
      SELECT path, min(number) AS oldest, max(number) AS newest FROM "Revision"
      WHERE ${all(sql`number > ${range.after} AND number <= ${range.upTo}`, where)} GROUP BY path) touched,
      LATERAL (SELECT * FROM "Revision" WHERE number = oldest AND path = touched.path LIMIT 1) first,
      LATERAL (SELECT * FROM "Revision" WHERE number = newest AND path = touched.path LIMIT 1) last
    WHERE (first.before, first."wasExecutable") IS DISTINCT FROM (last.after, last.executable)
    ORDER BY touched.path`);
}

/** A condition on `path`. The character after the slash ends the range. */
export function under(folder: string): Sql {
  return sql`(path > ${`${folder}/`} AND path < ${`${folder}0`})`;
}

/** Changes that were made after commit `number`, at the paths that later moves and renames have given their files. */
export async function atPresentPaths(
  core: Core,
  changes: FileChange[],
  number: number,
): Promise<FileChange[]> {
  const project = changes[0]?.path.split("/", 2).join("/") ?? "";
  const moves = await core.db.query<{ path: string; movedTo: string }>(sql`
    SELECT path, "movedTo" FROM "Revision" WHERE ${under(project)} AND number > ${number} AND "movedTo" IS NOT NULL
    ORDER BY number`);
  return changes.map((change) => {
    let { path } = change;
    for (const move of moves) {
      // Only a rename moves an agent's instructions, and it takes along the rules that did not exist then.
      const [folder, renamed] = [agentFolderOf(path), agentFolderOf(move.movedTo)];
      if (move.path === path) path = move.movedTo;
      else if (folder && renamed && move.path === `${folder}/prompt.md`)
        path = renamed + path.slice(folder.length);
    }
    return { ...change, path };
  });
}
