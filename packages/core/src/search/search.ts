import { z } from "zod";
import { wordsOf } from "../board/index.ts";
import {
  type Core,
  type Entry,
  findProject,
  including,
  type Operation,
  operation,
  type Project,
  padded,
  pageSize,
  type RowSelection,
  reference,
  type Task,
  text,
  visibleProjects,
} from "../kernel/index.ts";
import { fileAt, headOf, type MemoryFile } from "../memory/index.ts";
import { excerptAround } from "./excerpt.ts";
import { searchTerms } from "./fold.ts";
import { type Match, matchingComments, matchingTexts } from "./sql.ts";
import { updateIndex } from "./update-index.ts";

/** A task, with the comment if that is where the words are, or a memory file. */
export interface SearchHit {
  task: Task | null;
  comment: Entry | null;
  file: MemoryFile | null;
  excerpt: string;
}

const searchInput = z.object({ text: text(500), project: reference.nullish(), first: z.int().nullish() });

/** First the task whose key it is, then matches in titles, in texts and in comments, each newest first. */
export const searchSelecting = (ofTasks: RowSelection<"Task">): Operation<typeof searchInput, SearchHit[]> =>
  operation(searchInput, async ({ core, viewer }, input): Promise<SearchHit[]> => {
    const size = pageSize(input.first, 20);
    const projects = input.project ? [findProject(viewer, input.project)] : visibleProjects(viewer);
    const projectIds = projects.map(({ id }) => id);
    const terms = searchTerms(input.text);
    const [term] = terms;
    if (!term) return [];
    await updateIndex(core, projectIds);

    const patterns = terms.map((each) => `%${each.replace(/[\\%_]/g, "\\$&")}%`);
    const matches = await byKey(core, projects, input.text);
    for (const matching of [matchingTexts, matchingComments]) {
      if (matches.length >= size) break;
      const except = matches.flatMap(({ taskId }) => taskId ?? []);
      matches.push(
        ...(await core.db.query(matching({ patterns, projectIds, except, limit: size - matches.length }))),
      );
    }
    return hitsOf(core, matches.slice(0, size), term, ofTasks);
  });

export const search = searchSelecting({});

/** `WEB-12`, `web 12`, or `12` and `#12` for that number in any of the projects. */
async function byKey(core: Core, projects: Project[], search: string): Promise<Match[]> {
  const [, key, number] = /^(?:([A-Z][A-Z0-9]*)[- ]|#)?(\d{1,9})$/.exec(search.trim().toUpperCase()) ?? [];
  if (!number) return [];
  const ids = projects.filter((project) => !key || project.key === key).map(({ id }) => id);
  const tasks = await core.db.prisma.task.findMany({
    where: { projectId: { in: padded(ids) }, number: Number(number) },
    select: { id: true },
    orderBy: { id: "desc" },
  });
  return tasks.map(({ id }) => ({ id, taskId: id }));
}

async function hitsOf(
  core: Core,
  matches: Match[],
  term: string,
  ofTasks: RowSelection<"Task">,
): Promise<SearchHit[]> {
  const paths = matches.map(({ id, taskId }) => (taskId ? null : id));
  const [tasks, comments, files, memory] = await Promise.all([
    core.db.byIds(
      "Task",
      matches.map(({ taskId }) => taskId),
      including(ofTasks, "title", "description", "rules", "summary"),
    ),
    core.db.byIds(
      "Entry",
      matches.map(({ id, taskId }) => (taskId && taskId !== id ? id : null)),
    ),
    core.db.byIds("MemoryFile", paths),
    paths.some(Boolean) ? headOf(core) : null,
  ]);
  return matches.flatMap(({ id, taskId }): SearchHit[] => {
    const task = tasks.get(taskId);
    const comment = comments.get(id) ?? null;
    if (!task) {
      const file = memory && fileAt(memory, id);
      return file
        ? [{ task: null, comment, file, excerpt: excerptAround([files.get(id)?.text ?? ""], term) }]
        : [];
    }
    const texts = comment ? [wordsOf(comment)] : [task.description, task.rules, task.summary, task.title];
    return [{ task, comment, file: null, excerpt: excerptAround(texts, term) }];
  });
}
