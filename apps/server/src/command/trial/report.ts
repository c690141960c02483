import type { Estimate, Result } from "./documents.ts";

export type Ended = Result & { url: string };

const number = (count: number): string => Math.round(count).toLocaleString("en");
const points = (share: number): string => `${share > 0 ? "+" : ""}${Math.round(share * 100)}`;

export function describeEstimate(project: string, { title, cases, replays, tokens, cost }: Estimate): string {
  const price = cost === null ? "" : ` ($${cost.toFixed(2)})`;
  return `${project}: ${title}. ${replays} replays of ${cases.length === 1 ? "one case" : `${cases.length} cases`}, about ${number(tokens)} tokens${price}.`;
}

export function describeTrial({ verdict, summary, overall: { difference }, cases, tokens }: Result): string {
  const rows = cases.map(({ path, taught, verdict, baseline, candidate }) => {
    const counts = [baseline, candidate].map(({ passed, attempts }) => `${passed}/${attempts}`.padEnd(8));
    const notes = [verdict !== "UNCLEAR" && verdict, taught && "taught the rule"].filter(Boolean);
    return `  ${counts.join("")}${path.split("/").at(-1)}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
  });
  const change = difference
    ? `The pass rate changed by ${points(difference.estimate)} points (90% interval ${points(difference.low)} to ${points(difference.high)}). `
    : "";
  return [
    "",
    "  main    yours   case",
    ...rows,
    "",
    `${verdict}. ${summary}`,
    `${change}It used ${number(tokens)} tokens.`,
  ].join("\n");
}

/** A case that broke fails the command even where another's gain hides it in the total. */
export function statusFor(trials: Result[]): 0 | 1 | 2 {
  if (trials.some((trial) => [trial, ...trial.cases].some(({ verdict }) => verdict === "WORSE"))) return 1;
  // A trial that was cut short, or lost most of its replays, would be UNCLEAR however bad the change.
  const lacking = ({ status, verdict, baseline, candidate }: Result): boolean =>
    verdict === "UNCLEAR" &&
    (status === "STOPPED" || [baseline, candidate].some((arm) => arm.undecided >= arm.attempts));
  return trials.some(lacking) ? 2 : 0;
}
