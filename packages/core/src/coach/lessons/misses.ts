import { type Draft, idsOf, padded, refuse } from "../../kernel/index.ts";
import { listedRule, systemPromptsOf } from "../../memory/index.ts";
import type { RuleChange } from "../reviews/review-input.ts";
import type { ReviewScope } from "../reviews/review-scope.ts";
import type { Rule, RuleBook } from "./rule-book.ts";
import { citedIn, openMisses, ruleRecordsOf } from "./rule-record.ts";

const RUNS_SEARCHED = 200;

/**
 * Refuses a miss of a rule that came after the work. Returns the ids from earlier tasks that this review may cite:
 * those of a rule's open misses, for its rewording alone. Call it before the book is changed.
 */
export async function checkMisses(
  draft: Draft,
  scope: ReviewScope,
  book: RuleBook,
  changes: RuleChange[],
): Promise<string[]> {
  const [earlier, others]: [string[], string[]] = [[], []];
  for (const { add, miss, reword } of changes) {
    if (miss) await requireGiven(draft, scope, book.find(miss.rule) as Rule);
    const rule = reword && book.find(reword.rule);
    // The CEO's rules are missed in every project, and evidence stays within one.
    const [record = []] =
      rule?.owner.project.id === draft.project.id ? await ruleRecordsOf(draft.core, [rule.id]) : [];
    const allowed = rule ? citedIn(openMisses(record, rule)) : [];
    for (const id of (add ?? miss ?? reword)?.evidence ?? [])
      (allowed.includes(id) ? earlier : others).push(id);
  }
  return earlier.filter((id) => !others.includes(id));
}

async function requireGiven(
  { core }: Draft,
  { taskIds }: ReviewScope,
  { id, owner, text }: Rule,
): Promise<void> {
  const runs = await core.db.prisma.run.findMany({
    where: {
      taskId: { in: padded(taskIds) },
      kind: "WORK",
      startedAt: { not: null },
      ...(owner.agent && { agentId: owner.agent.id }),
    },
    orderBy: { id: "desc" },
    take: RUNS_SEARCHED,
    select: { id: true },
  });
  const prompts = await systemPromptsOf(core, idsOf(runs));
  if (runs.length === 0 || prompts.some((prompt) => prompt?.includes(listedRule(text)))) return;
  refuse(
    "BAD_INPUT",
    `No run on this task had ${id} as it reads now, so it was not ignored here. Leave out the miss.`,
    { path: id },
  );
}
