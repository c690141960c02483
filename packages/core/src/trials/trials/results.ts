import type { Core, Draft, Row, Trial, TrialVerdict } from "../../kernel/index.ts";
import { type Difference, differenceOf } from "../statistics/difference.ts";
import type { Count, Stratum } from "../statistics/exact-test.ts";
import {
  pValueOf,
  type Result,
  type Rounds,
  stratumOf,
  verdictOf,
  verdictsByCase,
} from "../statistics/verdict.ts";
import type { Arm } from "./trial.ts";

const select = {
  id: true,
  trialId: true,
  caseId: true,
  arm: true,
  status: true,
  outcome: true,
  reason: true,
  tokens: true,
  judgeTokens: true,
  cost: true,
} as const;

/** A replay without its work. */
export type Attempt = Pick<Row<"Replay">, keyof typeof select>;

export interface Tally extends Count {
  /** Neither passed nor failed. */
  undecided: number;
  /** The agent's, without the judge's. */
  tokens: number;
  /** Of the replays that passed or failed. */
  meanTokens: number | null;
  meanCost: number | null;
}

export interface Comparison {
  baseline: Tally;
  candidate: Tally;
  verdict: TrialVerdict;
  pValue: number;
  difference: Difference | null;
  /** 0.25 is a quarter more tokens for a replay under the candidate. */
  tokenChange: number | null;
}

export interface CaseResult {
  caseId: string;
  taught: boolean;
  baseline: Tally;
  candidate: Tally;
  verdict: TrialVerdict;
  /** In the order of their rounds. */
  attempts: Attempt[];
}

/** Each trial's replays, in the order in which they were queued. */
export async function attemptsOf(core: Core, trialIds: readonly string[]): Promise<Attempt[][]> {
  const where = { trialId: { in: [...trialIds] } };
  const attempts = await core.db.prisma.replay.findMany({ where, select, orderBy: { id: "asc" } });
  return trialIds.map((id) => attempts.filter(({ trialId }) => trialId === id));
}

/** With what this write has changed. `draft.find` would read every replay's work. */
export async function attemptsIn(draft: Draft, trial: Trial): Promise<Attempt[]> {
  const [stored = []] = await attemptsOf(draft.core, [trial.id]);
  const changed = (draft.effects.changedIn("Replay") as Attempt[]).filter(
    ({ trialId }) => trialId === trial.id,
  );
  return [...new Map([...stored, ...changed].map((attempt) => [attempt.id, attempt])).values()];
}

export function isLive({ status }: Attempt): boolean {
  return status === "QUEUED" || status === "RUNNING";
}

export function spentOn(attempts: Attempt[]): { tokens: number; cost: number | null } {
  const costs = attempts.flatMap(({ cost }) => cost ?? []);
  return {
    tokens: sum(attempts.map(({ tokens, judgeTokens }) => tokens + judgeTokens)),
    cost: costs.length > 0 ? sum(costs) : null,
  };
}

export function compare(attempts: Attempt[]): Comparison {
  const cases = [...byCase(attempts).values()];
  const strata: Stratum[] = cases.map(roundsOf).map(stratumOf);
  const means = cases
    .map((own) => [tally(own, "BASELINE").meanTokens, tally(own, "CANDIDATE").meanTokens])
    .filter((pair): pair is [number, number] => !pair.includes(null));
  const [before, after] = [sum(means.map(([mean]) => mean)), sum(means.map(([, mean]) => mean))];
  return {
    baseline: tally(attempts, "BASELINE"),
    candidate: tally(attempts, "CANDIDATE"),
    verdict: verdictOf(cases.map(roundsOf)),
    pValue: pValueOf(strata),
    difference: differenceOf(strata),
    tokenChange: before > 0 ? after / before - 1 : null,
  };
}

/** On the cases that taught a changed rule, or on the others. Null where there are none. */
export function comparePart(trial: Trial, attempts: Attempt[], taught: boolean): Comparison | null {
  const part = attempts.filter(({ caseId }) => trial.taughtIds.includes(caseId) === taught);
  return part.length > 0 ? compare(part) : null;
}

export function resultsByCase(trial: Trial, attempts: Attempt[]): CaseResult[] {
  const cases = [...byCase(attempts)];
  const verdicts = verdictsByCase(cases.map(([, own]) => roundsOf(own)));
  return cases.map(([caseId, own], index) => ({
    caseId,
    taught: trial.taughtIds.includes(caseId),
    baseline: tally(own, "BASELINE"),
    candidate: tally(own, "CANDIDATE"),
    verdict: verdicts[index] as TrialVerdict,
    attempts: own,
  }));
}

export function tally(attempts: Attempt[], arm: Arm): Tally {
  const own = attempts.filter((attempt) => attempt.arm === arm);
  const decided = own.filter(({ outcome }) => outcome === "PASSED" || outcome === "FAILED");
  return {
    attempts: decided.length,
    passed: own.filter(({ outcome }) => outcome === "PASSED").length,
    undecided: own.filter(({ outcome }) => outcome === "UNDECIDED").length,
    tokens: sum(own.map(({ tokens }) => tokens)),
    meanTokens: mean(decided.map(({ tokens }) => tokens)),
    meanCost: mean(decided.flatMap(({ cost }) => cost ?? [])),
  };
}

function byCase(attempts: Attempt[]): Map<string, Attempt[]> {
  const cases = new Map<string, Attempt[]>();
  for (const attempt of attempts) {
    if (!cases.has(attempt.caseId)) cases.set(attempt.caseId, []);
    cases.get(attempt.caseId)?.push(attempt);
  }
  return cases;
}

function roundsOf(attempts: Attempt[]): Rounds {
  const results = (arm: Arm): Result[] =>
    attempts
      .filter((attempt) => attempt.arm === arm)
      .map(({ outcome }) => (outcome === "UNDECIDED" ? "VOID" : (outcome ?? "OPEN")));
  return { baseline: results("BASELINE"), candidate: results("CANDIDATE") };
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

function mean(numbers: number[]): number | null {
  return numbers.length > 0 ? sum(numbers) / numbers.length : null;
}
