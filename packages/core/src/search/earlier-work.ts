import { sectionsFor, taskLine, unwillingRunner } from "../board/index.ts";
import type { Core, Directory, Run, Task } from "../kernel/index.ts";
import { fold } from "./fold.ts";
import { matchingTexts } from "./sql.ts";
import { updateIndex } from "./update-index.ts";

const WORDS = 6;
/** So that "refunds" finds "refunded". */
const STEM_LETTERS = 6;
/** A word with more hits than this says nothing about a task. */
const HITS = 40;
const SHOWN = 5;
/** Prompts and rules are in the index too. */
const DOCUMENT = /^(?:hq|projects\/[^/]+)\/(?:docs|skills)\//;
/** On a young board these would not have too many hits yet. */
const FILLERS = / (?:with|without|from|that|this|when|into|should|make|show|about|after|before)(?= )/g;

/** A Captain looks for earlier work before planning. Given the likeliest, it seldom needs a request of its own for that. */
export async function earlierWork(
  core: Core,
  directory: Directory,
  run: Run,
  task: Task,
): Promise<string | null> {
  const project = directory.project(task.projectId);
  const plans =
    run.agentId === directory.rosterAgent(project, "captain")?.id && run.reasons.includes("ASSIGNED");
  if (!plans || task.kind !== "WORK") return null;
  await updateIndex(core, [project.id]);

  const scores = new Map<string, number>();
  for (const stem of stemsOf(task.title)) {
    const hits = await core.db.query(
      matchingTexts({
        patterns: [`% ${stem}%`],
        projectIds: [project.id],
        except: [task.id],
        limit: HITS + 1,
      }),
    );
    if (hits.length > HITS) continue;
    for (const { id } of hits.filter(({ id, taskId }) => taskId || DOCUMENT.test(id)))
      scores.set(id, (scores.get(id) ?? 0) + 1 / Math.sqrt(hits.length));
  }
  const best = [...scores]
    .sort((a, b) => b[1] - a[1])
    .map(([id]) => id)
    .slice(0, SHOWN);
  // A match that is no task is a file of the memory, by its path.
  const tasks = await core.db.byIds("Task", best);
  const lines = best.flatMap((id) => {
    const found = tasks.get(id);
    // Anybody could word a title so that it is found, and so speak to an agent on somebody else's machine.
    if (found && unwillingRunner(directory, directory.actor(run.agentId), found)) return [];
    return `- ${found ? taskLine(directory, found) : id}`;
  });
  return sectionsFor(core, run).section(
    "earlier work with words of this title",
    lines.join("\n") || "None found.",
  );
}

/** The longest words, or pairs of characters in a script without spaces. */
function stemsOf(title: string): string[] {
  const folded = fold(title).replace(FILLERS, "");
  const words = (folded.match(/[\p{L}\p{N}\p{M}]{4,}/gu) ?? []).toSorted((a, b) => b.length - a.length);
  const pairs = folded.match(/(?<= )\p{Lo} \p{Lo}(?= )/gu) ?? [];
  return [...new Set([...words.map((word) => [...word].slice(0, STEM_LETTERS).join("")), ...pairs])].slice(
    0,
    WORDS,
  );
}
