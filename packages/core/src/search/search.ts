import { z } from "zod";
import {
  type Core,
  type Entry,
  findProject,
  including,
  type Operation,
  operation,
  type Project,
  pageSize,
  type RowSelection,
  reference,
  type Task,
  text,
  visibleProjects,
} from "../kernel/index.ts";
import { sql } from "../kernel/store/sql.ts";
import { fileAt, headOf, type MemoryFile } from "../memory/index.ts";
import { excerptAround } from "./excerpt.ts";
import { searchTerms } from "./fold.ts";
import { updateIndex } from "./update-index.ts";

/** A task, with the comment if that is where the words are, or a memory file. */
export interface SearchHit {
  task: Task | null;
  comment: Entry | null;
  file: MemoryFile | null;
  excerpt: string;
}

interface Match {
  id: string;
  taskId: string | null;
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
    const found = (): string[] => matches.flatMap(({ taskId }) => taskId ?? []);
    matches.push(
      ...(await core.db.query<Match>(sql`
        SELECT id, "taskId" FROM search_texts(${patterns}, ${projectIds}, false) WHERE id <> ALL(${found()})
        ORDER BY "inTitle" DESC, "writtenAt" DESC, id DESC LIMIT ${size}`)),
    );
    if (matches.length < size) {
      matches.push(
        ...(await core.db.query<Match>(sql`
          SELECT max(id) AS id, "taskId" FROM search_texts(${patterns}, ${projectIds}, true)
          WHERE "taskId" <> ALL(${found()}) GROUP BY "taskId" ORDER BY 1 DESC LIMIT ${size - matches.length}`)),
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
  return core.db.query(sql`
    SELECT id, id AS "taskId" FROM "Task" WHERE "projectId" = ANY(${ids}) AND number = ${Number(number)} ORDER BY id DESC`);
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
    const texts = comment ? [comment.body] : [task.description, task.rules, task.summary, task.title];
    return [{ task, comment, file: null, excerpt: excerptAround(texts, term) }];
  });
}
