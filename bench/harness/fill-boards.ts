import type { Instance } from "./instance.ts";

/** How many of the first project's oldest tasks have the rare label, and the person who seldom does anything. */
export const RARE = 20;

/**
 * Projects P1 and on, with a year of tasks between them. The oldest four fifths are done. Of the tasks, one in five has
 * the common label and one in six a due date, and one in eight is taken.
 */
export async function fillBoards(
  { ask, sql }: Instance,
  { projects, tasks }: { projects: number; tasks: number },
): Promise<void> {
  await ask(
    'mutation { createPerson(input: { handle: "seldom", name: "Seldom", email: "seldom@example.com" }) { id } }',
  );
  for (let number = 1; number <= projects; number++) {
    await ask(`mutation {
      createProject(input: { key: "P${number}", name: "Project ${number}", template: "software" }) { id }
      createTask(input: { project: "P${number}", title: "The first", status: BACKLOG, labels: ["common", "rare"] }) { id }
    }`);
  }
  await ask('mutation { setRole(project: "P1", person: "seldom", role: MEMBER) { id } }');

  const label = (name: string): string =>
    `(SELECT id FROM "Label" WHERE "projectId" = model."projectId" AND name = '${name}')`;
  const columns = {
    id: "'00000000-0000-7000-8000-' || lpad(to_hex(n * 1000 + substr(key, 2)::int), 12, '0')",
    number: "n + 1",
    rank: "(n + 1) * 1048576::float8",
    title: "'Task ' || n",
    status: "CASE WHEN done THEN 'DONE' WHEN n % 3 = 0 THEN 'BACKLOG' ELSE 'TODO' END",
    priority: "(ARRAY['URGENT', 'HIGH', 'LOW', 'NORMAL', 'NORMAL', 'NORMAL', 'NORMAL'])[1 + n % 7]",
    labelIds: `array_remove(ARRAY[CASE WHEN n % 5 = 0 THEN ${label("common")} END, CASE WHEN rare THEN ${label("rare")} END], NULL)`,
    dueOn: "CASE WHEN n % 6 = 0 THEN to_char(made + interval '10 days', 'YYYY-MM-DD') END",
    takenById: 'CASE WHEN rare THEN seldom.id WHEN n % 8 = 0 THEN model."creatorId" END',
    creatorId: 'CASE WHEN rare THEN seldom.id ELSE model."creatorId" END',
    reviewerId: "CASE WHEN rare THEN seldom.id END",
    createdAt: "made",
    updatedAt: "least(now(), made + n % 9 * interval '1 day')",
    closedAt: "CASE WHEN done THEN made + n % 9 * interval '1 day' END",
  };
  await sql(
    `INSERT INTO "Task" SELECT task.* FROM generate_series(1, $1::int) n, "Task" model JOIN "Project" project ON project.id = "projectId", (SELECT id FROM "Actor" WHERE handle = 'seldom') seldom,
       LATERAL (SELECT n <= $1 * 0.8 AS done, key = 'P1' AND n <= ${RARE} AS rare,
         now() - interval '365 days' * (1 - n::float / $1) - substr(key, 2)::int * interval '1 minute' AS made) facts,
       jsonb_populate_record(model, jsonb_build_object(${Object.entries(columns).map(([name, value]) => `'${name}', ${value}`)})) task
     ORDER BY made`,
    [Math.floor(tasks / projects)],
  );
  await sql('UPDATE "Sequence" SET writes = writes + 1, tasks = tasks + $1 WHERE tasks > 0', [
    Math.floor(tasks / projects),
  ]);
  await sql("VACUUM ANALYZE");
  await sql("CHECKPOINT");
}
