import assert from "node:assert/strict";
import type { Client } from "../client.ts";
import { largeJira } from "../import-samples.ts";
import { importAs } from "../imports.ts";

export const MOVED = "MOVED";
/** Enough for several writes. */
const TASKS = 30;
const FILE = [...largeJira(TASKS)].join("");

/** Each name is another export. */
export function importNamed(client: Client, name: string, preview = false) {
  return importAs(
    client,
    MOVED,
    { [name]: FILE.replaceAll("BIG-", `${name.replaceAll("-", "_")}-`) },
    { preview },
  );
}

/** However often each was cut off and run again, all of it is there, and once. */
export async function verifyImports(admin: Client, names: string[]): Promise<void> {
  for (const name of names) {
    const { added, known, notes } = await importNamed(admin, name, true);
    assert.deepEqual(
      [Object.values(added), known, notes],
      [[0, 0, 0, 0, 0], { tasks: TASKS, comments: 5 * TASKS }, []],
      name,
    );
  }
  const { tasks, top } = await admin.ask(`{ project(key: "${MOVED}") {
    tasks { totalCount } top: tasks(topLevel: true, first: 100) { nodes { subtaskCount subtasks { totalCount } } } } }`);
  assert.equal(tasks.totalCount, TASKS * names.length);
  for (const task of top.nodes) assert.equal(task.subtaskCount, task.subtasks.totalCount);
}
