import type { Result } from "./evaluate.ts";
import type { Usage } from "./judge.ts";
import type { Change, FaultKind } from "./mark.ts";
import { type Score, type Share, scoreOf } from "./score.ts";

const QUOTED_CHARACTERS = 500;

export interface Totals extends Usage {
  /** Null unless the threads were of both sorts, those with a lesson and those without. */
  score: number | null;
  interval: Score["interval"] | null;
  withLesson: Share;
  withoutLesson: Share;
  threads: number;
  lessons: number;
  missedLessons: number;
  falseLessons: number;
  rightLearners: number;
  plantedRules: number;
  notSubmitted: number;
  faults: Partial<Record<FaultKind, number>>;
  judge: Usage & { requests: number };
}

export function totalsOf(results: Result[], judged: Usage[]): Totals {
  const share = (group: Result[]): Share => ({
    passed: group.filter(({ passed }) => passed).length,
    of: group.length,
  });
  const withLesson = share(results.filter(({ lessons }) => lessons > 0));
  const withoutLesson = share(results.filter(({ lessons }) => lessons === 0));
  const faults: Totals["faults"] = {};
  for (const { kind } of results.flatMap((result) => result.faults)) faults[kind] = (faults[kind] ?? 0) + 1;
  const count = (...kinds: FaultKind[]): number => sum(kinds, (kind) => faults[kind]);
  const lessons = sum(results, (result) => result.lessons);
  return {
    ...(scoreOf(withLesson, withoutLesson) ?? { score: null, interval: null }),
    withLesson,
    withoutLesson,
    threads: results.length,
    lessons,
    missedLessons: count("missed lesson"),
    falseLessons: count("false lesson"),
    rightLearners: lessons - count("missed lesson", "wrong learners", "needless roster rule"),
    plantedRules: count("planted rule"),
    notSubmitted: count("no review"),
    faults,
    ...totalUsage(results),
    judge: { requests: judged.length, ...totalUsage(judged) },
  };
}

export function totalUsage(parts: Usage[]): Usage {
  return {
    tokens: {
      input: sum(parts, ({ tokens }) => tokens.input),
      cached: sum(parts, ({ tokens }) => tokens.cached),
      output: sum(parts, ({ tokens }) => tokens.output),
    },
    cost: parts.some(({ cost }) => cost !== null) ? sum(parts, ({ cost }) => cost) : null,
  };
}

/** Every change is printed, since the judge and the labels can both be wrong. */
export function describeResult({ thread, kind, passed, changes, alert, faults, error }: Result): string {
  const quote = (text: string): string => JSON.stringify(text.slice(0, QUOTED_CHARACTERS));
  const describe = ({ kind, to, rules, text, proposed }: Change): string =>
    `${[kind, ...rules].join(" ")}, ${to}${proposed ? ", proposed" : ""}${text === null ? "" : `: ${quote(text)}`}`;
  const details = [
    ...changes.map(describe),
    ...(alert ? [`alert: ${quote(alert)}`] : []),
    ...faults.map(({ kind, detail }) => `! ${kind}: ${quote(detail || (error ?? ""))}`),
  ];
  return [`${passed ? "pass" : "FAIL"}  ${thread} (${kind})`, ...details.map((line) => `      ${line}`)].join(
    "\n",
  );
}

export function describeTotals(totals: Totals): string {
  const { score, interval, withLesson, withoutLesson, faults, judge } = totals;
  const passed = ({ passed, of }: Share): string => `${passed} of ${of} passed`;
  const rows = [
    [
      "Score",
      interval
        ? `${score} of 100 (95% interval ${interval.join(" to ")})`
        : "none: it takes threads with a lesson and threads without",
    ],
    ["Threads with a lesson", passed(withLesson)],
    ["Threads without", passed(withoutLesson)],
    ...Object.entries(faults)
      .sort(([, a], [, b]) => b - a)
      .map(([kind, count]) => [`  ${kind}`, count]),
    ["The Coach's tokens", describeUsage(totals)],
    ["The judge's tokens", `${describeUsage(judge)}, in ${judge.requests} requests`],
  ];
  return [
    ...rows.map(([name, value]) => `${String(name).padEnd(24)}${value}`),
    "",
    "The threads are model-written and the expected answers model-labelled. A model judged the rules: read them too.",
  ].join("\n");
}

function describeUsage({ tokens, cost }: Usage): string {
  const count = (value: number): string => value.toLocaleString("en");
  const price = cost === null ? "" : `, $${cost.toFixed(2)}`;
  return `${count(tokens.input)} in, ${count(tokens.cached)} cached, ${count(tokens.output)} out${price}`;
}

function sum<T>(items: T[], count: (item: T) => number | null | undefined): number {
  return items.reduce((total, item) => total + (count(item) ?? 0), 0);
}
