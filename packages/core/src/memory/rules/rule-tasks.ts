import { taskKey } from "../../board/index.ts";
import { type Caller, standingIn, type Task } from "../../kernel/index.ts";
import { sql } from "../../kernel/store/sql.ts";

/** The tasks that rules name. A person may write any key into a rule, so one that is unknown or hidden is null. */
export async function tasksByKey(
  { core, viewer }: Caller,
  keys: readonly string[],
): Promise<(Task | null)[]> {
  const named = [...new Set(keys)].flatMap((key) => {
    const [projectKey = "", number] = key.split("-");
    const project = viewer.directory.projectByKey(projectKey);
    return project && standingIn(viewer, project.id) ? [{ id: project.id, number: Number(number) }] : [];
  });
  const tasks = await core.db.query<Task>(sql`
    SELECT task.* FROM unnest(${named.map(({ id }) => id)}::text[], ${named.map(({ number }) => number)}::int[]) named(id, number),
      LATERAL (SELECT * FROM "Task" WHERE "projectId" = named.id AND number = named.number LIMIT 1) task`);
  const byKey = new Map(tasks.map((task) => [taskKey(viewer.directory, task), task]));
  return keys.map((key) => byKey.get(key) ?? null);
}
