import { hash } from "node:crypto";
import { type Core, type Draft, storable, type Task } from "../../kernel/index.ts";

/** What a task was where it came from. Its people are only names, and stand for nobody here. */
export type Imported = {
  /** The product, such as Jira. */
  source: string;
  url: string | null;
  author: string | null;
  assignee: string | null;
  status: string | null;
};

/** An index takes only short values. */
const LONGEST_ID = 200;

export function importedOf(task: Pick<Task, "imported">): Imported | null {
  return task.imported as Imported | null;
}

/** The `idempotencyKey` of what has this id at its source. A caller's keys begin with their own id, so none can be the same. */
export function importKey(id: string): string {
  return `import ${id.length > LONGEST_ID ? hash("sha256", id) : storable(id)}`;
}

/** Call when a task is erased, so that no later import brings it back. */
export async function rememberDeleted(draft: Draft, { projectId, idempotencyKey }: Task): Promise<void> {
  if (!idempotencyKey?.startsWith(importKey(""))) return;
  const id = deletedId(projectId, idempotencyKey);
  // A forge's label may have filed it anew since an earlier deletion.
  if (!(await draft.row("DeletedImport", id))) draft.insert("DeletedImport", { id, projectId });
}

/** Those of these `importKey`s under which the project has had a task that was deleted. */
export async function deletedImports({ db }: Core, projectId: string, keys: string[]): Promise<Set<string>> {
  const ids = keys.map((key) => deletedId(projectId, key));
  const rows = await db.byIds("DeletedImport", ids);
  return new Set(keys.filter((_, index) => rows.has(ids[index] as string)));
}

/** A hash, so that nothing of the task is left to read. */
function deletedId(projectId: string, key: string): string {
  return hash("sha256", `${projectId} ${key}`, "base64url");
}

/** Gives the `idempotencyKey` of each of a thread's entries in turn. Those that share an id are told apart by their order. */
export function threadKeys(): (id: string) => string {
  const seen = new Map<string, number>();
  return (id) => {
    const earlier = seen.get(id) ?? 0;
    seen.set(id, earlier + 1);
    return importKey(earlier ? `${id} (${earlier})` : id);
  };
}
