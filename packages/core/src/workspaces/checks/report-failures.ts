import { addEntry, countHandOff, isOpen, wake } from "../../board/index.ts";
import type { BranchChecks, Draft, Task } from "../../kernel/index.ts";
import type { Check } from "../forge.ts";

/** A failed check, with the failing part of its log if there is one. */
export type Failure = Check & { log: string | null };

/** Of a matrix that fails as a whole, a few jobs say all that there is to say. */
export const FAILURES_SHOWN = 3;

/** Tells the thread of failures that it has not heard of, and wakes the assignee. A head counts as one hand-off. */
export async function reportFailures(
  draft: Draft,
  task: Task,
  row: BranchChecks,
  failures: Failure[],
): Promise<void> {
  const news = failures.filter(({ name }) => !row.told.includes(name));
  if (news.length === 0 || row.overriddenById || !isOpen(task)) return;
  const isFirst = row.told.length === 0;
  draft.update("BranchChecks", row, { told: [...row.told, ...news.map(({ name }) => name)] });
  const others = news.slice(FAILURES_SHOWN).map(({ name }) => code(name));
  const body = [
    ...news.slice(0, FAILURES_SHOWN).map((failure) => describeFailure(failure, row.head)),
    ...(others.length > 0 ? [`These failed too: ${others.slice(0, 30).join(", ")}.`] : []),
  ].join("\n\n");
  const comment = addEntry(draft, task, {
    kind: "COMMENT",
    source: "CHECK",
    body,
    authorId: null,
    runId: null,
  });
  if (task.status === "BACKLOG") return;
  const assignee = draft.directory.actor(task.assigneeId);
  if (isFirst) await countHandOff(draft, task, assignee, "Failed checks and hand-offs have woken agents");
  await wake(draft, task, assignee, "CHECKS_FAILED", { comment, by: null });
}

function describeFailure({ name, url, summary, log }: Failure, head: string): string {
  const said = [summary, log].filter(Boolean).join("\n\n");
  const heading = `${code(name)} failed on ${head.slice(0, 7)}${url ? `: <${url}>` : "."}`;
  // Longer than any run of backticks within, so that a log cannot end its own block.
  const fence = "`".repeat(Math.max(2, ...(said.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return said ? `${heading}\n\n${fence}\n${said}\n${fence}` : heading;
}

function code(name: string): string {
  return `\`${name.replaceAll("`", "'")}\``;
}
