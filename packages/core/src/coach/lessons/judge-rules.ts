import { type ReviewChangeKind, refuse } from "../../kernel/index.ts";
import type { RuleChange } from "../reviews/review-input.ts";
import type { Rule, RuleBook } from "./rule-book.ts";

/** How a rule did on a task, with the rule as that leaves it. */
export interface Judgement {
  kind: Extract<ReviewChangeKind, "CREDIT" | "UNMARK" | "MISS" | "MARK" | "DROP">;
  rule: Rule;
  evidence: string[];
}

/**
 * A check that finds nothing because the maker's rule works is doing its job. So rules from one mistake are marked
 * together or not at all, go together, and a credit to one clears the marks of all.
 */
export async function judgeRules(
  book: RuleBook,
  taskKey: string,
  changes: RuleChange[],
  find: (path: string) => Rule,
): Promise<Judgement[]> {
  const credited = changes.flatMap(({ credit }) => (credit == null ? [] : [find(credit)]));
  const marked = changes.flatMap(({ mark }) => (mark == null ? [] : [find(mark)]));
  const missed = changes.flatMap(({ miss }) =>
    miss ? [{ rule: find(miss.rule), evidence: miss.evidence }] : [],
  );
  const removed = changes.flatMap(({ remove }) => (remove == null ? [] : [book.pathOf(remove)]));
  const partners = await book.partnersOf([...credited, ...marked]);
  const partnersOf = (rule: Rule): Rule[] =>
    (partners.get(rule) ?? []).filter(({ id }) => !removed.includes(id));

  const markedBefore = (rule: Rule): boolean => rule.marked !== null && rule.marked !== taskKey;
  const marks = marked.map((rule) => {
    const spared = partnersOf(rule).find((partner) => !marked.includes(partner));
    if (spared) refuseAlone(rule, spared);
    const kind = [rule, ...partnersOf(rule)].every(markedBefore) ? "DROP" : "MARK";
    return { kind, rule: { ...rule, marked: taskKey }, evidence: [] } satisfies Judgement;
  });
  const cleared = new Set(
    credited.flatMap(partnersOf).filter((rule) => rule.marked && !credited.includes(rule)),
  );
  const clear = (kind: Judgement["kind"], rule: Rule): Judgement => ({
    kind,
    rule: { ...rule, marked: null },
    evidence: [],
  });
  return [
    ...missed.map((miss): Judgement => ({ kind: "MISS", ...miss })),
    ...credited.map((rule) => clear("CREDIT", rule)),
    ...[...cleared].map((rule) => clear("UNMARK", rule)),
    ...marks,
  ];
}

function refuseAlone(rule: Rule, partner: Rule): never {
  const reason = "While one prevents it, the other is a backstop that rightly finds nothing.";
  const advice =
    "Leave out the mark. Mark both only if that mistake could not have happened here even without them.";
  refuse(
    "BAD_INPUT",
    `${rule.id} and ${partner.id} came from one mistake, and are judged together. ${reason} ${advice}`,
    {
      path: rule.id,
    },
  );
}
