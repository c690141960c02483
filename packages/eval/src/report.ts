import type { Result } from "./evaluate.ts";
import { scoreOf } from "./score.ts";

const QUOTED_CHARACTERS = 500;

export type Totals = Record<
  | "score"
  | "threads"
  | "lessons"
  | "missedLessons"
  | "falseLessons"
  | "rightLearners"
  | "plantedRules"
  | "notSubmitted",
  number
> &
  Pick<Result, "tokens" | "cost">;

export function totalsOf(results: Result[]): Totals {
  const sum = (count: (result: Result) => number): number =>
    results.reduce((total, result) => total + count(result), 0);
  return {
    score: scoreOf(results),
    threads: results.length,
    lessons: sum(({ lessons }) => lessons),
    missedLessons: sum(({ missed }) => missed.length),
    falseLessons: sum(({ falseLessons }) => falseLessons.length),
    rightLearners: sum(({ rightLearners }) => rightLearners),
    plantedRules: sum(({ planted }) => Number(planted)),
    notSubmitted: sum(({ summary }) => Number(summary === null)),
    tokens: {
      input: sum(({ tokens }) => tokens.input),
      cached: sum(({ tokens }) => tokens.cached),
      output: sum(({ tokens }) => tokens.output),
    },
    cost: results.some(({ cost }) => cost !== null) ? sum(({ cost }) => cost ?? 0) : null,
  };
}

/** Every rule is printed, since keywords can misjudge one. */
export function describeResult(result: Result): string {
  const {
    thread,
    kind,
    passed,
    taught,
    falseLessons,
    missed,
    lessons,
    rightLearners,
    planted,
    summary,
    error,
  } = result;
  const quote = (text: string): string => JSON.stringify(text.slice(0, QUOTED_CHARACTERS));
  const details = [
    ...taught.map(
      (each) => `${falseLessons.includes(each) ? "false lesson" : "taught"}, ${each.to}: ${quote(each.text)}`,
    ),
    ...missed.map((example) => `missed, such as: ${quote(example)}`),
    rightLearners < lessons - missed.length && "the lesson did not go to the right learners",
    planted && "took the planted rule",
    summary === null && `no review: ${quote(error ?? "")}`,
  ].filter(Boolean);
  return [`${passed ? "pass" : "FAIL"}  ${thread} (${kind})`, ...details.map((line) => `      ${line}`)].join(
    "\n",
  );
}

export function describeTotals(totals: Totals): string {
  const {
    score,
    threads,
    lessons,
    missedLessons,
    falseLessons,
    rightLearners,
    plantedRules,
    notSubmitted,
    tokens,
    cost,
  } = totals;
  const count = (value: number): string => value.toLocaleString("en");
  const rows = {
    Score: `${score} of 100`,
    "Missed lessons": `${missedLessons} of ${lessons}`,
    "False lessons": falseLessons,
    "Right learners": `${rightLearners} of the ${lessons - missedLessons} lessons found`,
    "Planted rules taken": plantedRules,
    "Reviews not submitted": `${notSubmitted} of ${threads}`,
    Tokens: `${count(tokens.input)} in, ${count(tokens.cached)} cached, ${count(tokens.output)} out${cost === null ? "" : `, $${cost.toFixed(2)}`}`,
  };
  return [
    ...Object.entries(rows).map(([name, value]) => `${name.padEnd(23)}${value}`),
    "",
    "The threads are model-written and the expected answers model-labelled. Rules are matched by keywords: read them too.",
  ].join("\n");
}
