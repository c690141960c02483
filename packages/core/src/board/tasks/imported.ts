import { hash } from "node:crypto";
import { storable, type Task } from "../../kernel/index.ts";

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
