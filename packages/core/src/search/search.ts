import { hash } from "node:crypto";
import { z } from "zod";
import { wordsOf } from "../board/index.ts";
import {
  badCursor,
  type Core,
  type Entry,
  findProject,
  idsOf,
  including,
  inSlices,
  MAX_PAGE,
  type Operation,
  type Project,
  padded,
  pageSize,
  type RowSelection,
  readOperation,
  reference,
  type Task,
  text,
  visibleProjects,
  type Where,
  type Work,
} from "../kernel/index.ts";
import { fileAt, headOf, type MemoryFile } from "../memory/index.ts";
import { excerptAround } from "./excerpt.ts";
import { searchTerms, withoutPunctuation } from "./fold.ts";
import { type Match, matchingComments, matchingTexts } from "./sql.ts";
import { updateIndex } from "./update-index.ts";

/** A task, with the comment if that is where the words are, or a memory file. */
export interface SearchHit {
  task: Task | null;
  comment: Entry | null;
  file: MemoryFile | null;
  excerpt: string;
  /** Its place among the hits, and what was found there. */
  cursor: string;
}

const searchInput = z.object({
  text: text(500),
  project: reference.nullish(),
  first: z.int().nullish(),
  after: reference.nullish(),
});

/** First the task whose key it is, then matches in titles, in texts and in comments, each newest first. */
export const searchSelecting = (ofTasks: RowSelection<"Task">): Operation<typeof searchInput, SearchHit[]> =>
  readOperation(searchInput, async ({ core, viewer }, input): Promise<SearchHit[]> => {
    const first = pageSize(input.first, 20);
    const after = input.after ? placeOf(input.after) : null;
    const size = first + (after ? after.place + DRIFT : 0);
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
    const moved = after ? matches.findIndex((match) => markOf(match) === after.mark) + 1 : 0;
    const from = moved || (after?.place ?? 0);
    const page = matches.slice(from, from + first);
    const placed = page.map((match, index) => ({ ...match, cursor: `${from + index + 1}.${markOf(match)}` }));
    return hitsOf(core, placed, term, ofTasks);
  });

export const search = searchSelecting({});

/** The cursor's hit is looked for this far beyond its place, in case newer ones have come before it. */
const DRIFT = MAX_PAGE;

function placeOf(cursor: string): { place: number; mark: string } {
  const [, place, mark] = /^(\d{1,6})\.(\w{8})$/.exec(cursor) ?? [];
  return mark ? { place: Number(place), mark } : badCursor(cursor);
}

function markOf({ id, taskId }: Match): string {
  return hash("sha1", taskId ?? id).slice(0, 8);
}

/** `WEB-12`, `web 12`, or `12` and `#12` for that number in any of the projects. Then the key that a task had before its import. */
async function byKey(core: Core, projects: Project[], search: string): Promise<Match[]> {
  const [, key, number] =
    /^(?:([A-Z][A-Z0-9]*)[- ]|#)?(\d{1,9})$/.exec(withoutPunctuation(search.trim()).toUpperCase()) ?? [];
  const idsWith = async (where: Where<"Task">, among: Project[]): Promise<string[]> =>
    idsOf(
      await core.db.prisma.task.findMany({
        where: { ...where, projectId: { in: padded(idsOf(among)) } },
        select: { id: true },
        orderBy: { id: "desc" },
        take: MAX_PAGE,
      }),
    );
  const named = projects.filter((project) => !key || project.key === key);
  const oldKeys = [search.trim(), key ? `${key}-${number}` : search.trim()];
  const found = await Promise.all([
    number ? idsWith({ number: Number(number) }, named) : [],
    number || /^\S*\d$/.test(search.trim()) ? idsWith({ oldKey: { in: oldKeys } }, projects) : [],
  ]);
  return [...new Set(found.flat())].map((id) => ({ id, taskId: id }));
}

async function hitsOf(
  core: Core,
  matches: (Match & { cursor: string })[],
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
  function* hits(): Work<SearchHit[]> {
    const found: SearchHit[] = [];
    for (const { id, taskId, cursor } of matches) {
      const task = tasks.get(taskId) ?? null;
      const comment = comments.get(id) ?? null;
      const file = task ? null : memory && fileAt(memory, id);
      if (!task && !file) continue;
      const own = task
        ? [task.description, task.rules, task.summary, task.title]
        : [files.get(id)?.text ?? ""];
      const excerpt = yield* excerptAround(task && comment ? [wordsOf(comment)] : own, term);
      found.push({ task, comment, file: file ?? null, cursor, excerpt });
      if (!task) yield;
    }
    return found;
  }
  return inSlices(hits());
}
