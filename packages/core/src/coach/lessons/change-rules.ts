import { type ReviewChangeKind, refuse } from "../../kernel/index.ts";
import type { RuleCase, RuleChange, Wording } from "../reviews/review-input.ts";
import { judgeRules } from "./judge-rules.ts";
import type { Rule, RuleBook } from "./rule-book.ts";

/** What one change did to the book. */
export interface AppliedChange {
  kind: ReviewChangeKind;
  /** As the change left it, or as it was when it went. */
  rule: Rule;
  mergedFrom: string[];
  evidence: string[];
  /** Present where the rule has a new text, which must then be no copy. */
  distinctFrom?: string[];
  case?: RuleCase;
}

/** Applies a review's changes to the book. Their order makes no difference: a rule is judged before it is rewritten. Without a task, rules can only be added. */
export async function changeRules(
  book: RuleBook,
  taskKey: string | null,
  changes: RuleChange[],
): Promise<AppliedChange[]> {
  const applied: AppliedChange[] = [];
  const record = (kind: ReviewChangeKind, rule: Rule, more: Partial<AppliedChange> = {}): void => {
    if (kind === "REMOVE" || kind === "DROP") book.rules.delete(rule.id);
    else book.rules.set(rule.id, rule);
    applied.push({ kind, rule, mergedFrom: [], evidence: [], ...more });
  };
  const distinct = ({ distinctFrom }: Wording): string[] =>
    (distinctFrom ?? []).map((path) => book.pathOf(path));
  const worded = ({ text, cost }: Wording): Pick<Rule, "text" | "cost"> => ({ text, cost: cost || null });
  const tasks = taskKey ? [taskKey] : [];
  for (const { mark, remove, reword, merge } of changes)
    for (const path of [mark, remove, reword?.rule, ...(merge?.rules ?? [])])
      if (path != null) book.requireOwn(path);
  const judge = onceEach(book, "marked, credited or missed");
  const rewrite = onceEach(book, "reworded, merged or removed");

  for (const { kind, rule, evidence } of taskKey ? await judgeRules(book, taskKey, changes, judge) : [])
    record(kind, rule, { evidence });

  for (const { add, reword, merge, remove } of changes) {
    if (remove != null) record("REMOVE", rewrite(remove));
    if (add) {
      const owner = book.learner(add.agent);
      const rule = {
        id: await book.newPath(owner, add.text),
        owner,
        ...worded(add),
        tasks,
        marked: null,
      };
      record("ADD", rule, { evidence: add.evidence, distinctFrom: distinct(add), case: add.case });
    }
    if (reword) {
      const earlier = rewrite(reword.rule);
      const rule = { ...earlier, ...worded(reword), tasks: [...new Set([...earlier.tasks, ...tasks])] };
      record("REWORD", rule, {
        evidence: reword.evidence,
        distinctFrom: distinct(reword),
        case: reword.case,
      });
    }
    if (merge) {
      const sources = merge.rules.map(rewrite);
      const rule = { ...inheritance(sources), ...worded(merge) };
      for (const { id } of sources) book.rules.delete(id);
      const id = await book.newPath(rule.owner, merge.text);
      record(
        "MERGE",
        { ...rule, id },
        { mergedFrom: sources.map(({ id }) => id), distinctFrom: distinct(merge) },
      );
    }
  }
  return applied;
}

/** Only a credit clears a mark, so a merge keeps one. */
function inheritance(sources: Rule[]): Pick<Rule, "owner" | "tasks" | "marked"> {
  const { owner } = sources[0] as Rule;
  if (sources.some((rule) => rule.owner !== owner)) {
    const advice = "Remove them, and add the rule for whoever needs it.";
    refuse("BAD_INPUT", `A merge takes the rules of one agent, or those of the roster. ${advice}`);
  }
  const tasks = [...new Set(sources.flatMap((rule) => rule.tasks))];
  return { owner, tasks, marked: sources.find((rule) => rule.marked)?.marked ?? null };
}

function onceEach(book: RuleBook, done: string): (path: string) => Rule {
  const seen = new Set<string>();
  return (path) => {
    const id = book.pathOf(path);
    if (seen.has(id))
      refuse("BAD_INPUT", `${id} is ${done} twice in this review. Keep one of the two.`, { path: id });
    seen.add(id);
    const advice = "Leave out the mark or the other change.";
    return (
      book.find(id) ?? refuse("BAD_INPUT", `${id} is removed by its second mark. ${advice}`, { path: id })
    );
  };
}
