export { type Candidate, environmentCoach, installedCoach, withPrompt } from "./candidate.ts";
export { evaluate, type Result } from "./evaluate.ts";
export { describeResult, describeTotals, totalsOf } from "./report.ts";
export { chooseThreads, threads } from "./threads.ts";
