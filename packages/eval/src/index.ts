export { type Candidate, environmentCoach, installedCoach, withPrompt } from "./candidate.ts";
export { evaluate, type Result } from "./evaluate.ts";
export { Judge, type Usage } from "./judge.ts";
export { describeResult, describeTotals, totalsOf } from "./report.ts";
export { MAX_RULES } from "./thread.ts";
export { chooseThreads, readThreads } from "./threads.ts";
