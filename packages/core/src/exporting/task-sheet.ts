import { DateTime } from "luxon";
import { z } from "zod";
import { filterAcrossProjects, labelsOf, listTasksAcross, taskKey, taskOrderInput } from "../board/index.ts";
import { type Caller, type Core, inLists, MAX_PAGE, parseInput, type Task } from "../kernel/index.ts";
import type { Mask } from "../runs/index.ts";
import { creatorOf } from "./archive-task.ts";
import { maskOfProject } from "./known-secrets.ts";
import { asText } from "./sheet-text.ts";

const sheetInput = z.object({
  filter: filterAcrossProjects.strict().nullish(),
  orderBy: taskOrderInput.nullish(),
});

const HEADINGS = [
  "Key",
  "Title",
  "Status",
  "Priority",
  "Assignee",
  "Taken by",
  "Labels",
  "Parent",
  "Blocked by",
  "Due date",
  "Creator",
  "Created",
  "Updated",
  "Closed",
  "Description",
  "Summary",
];

/** Every task of a list, in its order, as the rows of a spreadsheet. A bad request is refused before the first row. */
export async function taskSheet(caller: Caller, request: unknown): Promise<AsyncIterable<string[]>> {
  const asked = { ...parseInput(sheetInput, request), first: MAX_PAGE };
  let page = await listTasksAcross(caller, asked, {});
  async function* rows(): AsyncGenerator<string[]> {
    yield HEADINGS;
    const masks = new Map<string, Mask>();
    for (;;) {
      yield* await rowsOf(caller.core, page.nodes, masks);
      if (!page.pageInfo.hasNextPage) return;
      page = await listTasksAcross(caller, { ...asked, after: page.pageInfo.endCursor }, {});
    }
  }
  return rows();
}

/** `masks` keeps each project's from page to page. */
async function rowsOf(core: Core, tasks: Task[], masks: Map<string, Mask>): Promise<string[][]> {
  const [numbers, directory] = [await numbersOf(core, tasks), await core.directories.fresh()];
  for (const { projectId: id } of tasks)
    if (!masks.has(id)) masks.set(id, await maskOfProject(core, directory, directory.project(id)));
  return tasks.map((task) => {
    const cell = (text: string): string => asText((masks.get(task.projectId) as Mask)(text));
    const zone = directory.project(task.projectId).timeZone;
    const time = (at: Date | null): string =>
      at ? DateTime.fromJSDate(at, { zone }).toFormat("yyyy-MM-dd HH:mm:ss") : "";
    const keys = (ids: (string | null)[]): string =>
      ids
        .flatMap((id) => numbers.get(id ?? "") ?? [])
        .map((number) => taskKey(directory, { ...task, number }))
        .join(", ");
    const handle = (id: string | null): string => (id ? directory.actor(id).handle : "");
    const labels = labelsOf(directory, task).map(({ name }) => name);
    return [
      ...[
        taskKey(directory, task),
        task.title,
        task.status,
        task.priority,
        handle(task.assigneeId),
        handle(task.takenById),
        labels.join(", "),
        keys([task.parentId]),
        keys(task.blockerIds),
      ].map(cell),
      task.dueOn ?? "",
      cell(creatorOf(directory, task) ?? ""),
      ...[task.createdAt, task.updatedAt, task.closedAt].map(time),
      ...[task.description, task.summary].map(cell),
    ];
  });
}

/** The numbers of these tasks' parents and blockers, by id. */
export async function numbersOf({ db }: Core, tasks: Task[]): Promise<Map<string, number>> {
  const ids = new Set(
    tasks.flatMap(({ parentId, blockerIds }) => [...(parentId ? [parentId] : []), ...blockerIds]),
  );
  const numbers = new Map<string, number>();
  for (const list of inLists([...ids]))
    for (const { id, number } of await db.prisma.task.findMany({
      where: { id: { in: list } },
      select: { id: true, number: true },
    }))
      numbers.set(id, number);
  return numbers;
}
