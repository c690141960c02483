import { taskKey } from "../../board/index.ts";
import { type Caller, inLists, standingIn, type Task } from "../../kernel/index.ts";

/** The tasks that rules name. A person may write any key into a rule, so one that is unknown or hidden is null. */
export async function tasksByKey(
  { core, viewer }: Caller,
  keys: readonly string[],
): Promise<(Task | null)[]> {
  const numbersIn = new Map<string, number[]>();
  for (const key of keys) {
    const [projectKey = "", number] = key.split("-");
    const project = viewer.directory.projectByKey(projectKey);
    if (!project || !standingIn(viewer, project.id)) continue;
    if (!numbersIn.has(project.id)) numbersIn.set(project.id, []);
    numbersIn.get(project.id)?.push(Number(number));
  }
  const reads = [...numbersIn].flatMap(([projectId, numbers]) =>
    [...inLists(numbers)].map((list) =>
      core.db.prisma.task.findMany({ where: { projectId, number: { in: list } } }),
    ),
  );
  const tasks = (await Promise.all(reads)).flat();
  const byKey = new Map(tasks.map((task) => [taskKey(viewer.directory, task), task]));
  return keys.map((key) => byKey.get(key) ?? null);
}
