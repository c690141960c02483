export { workBriefing } from "./briefing/briefing.ts";
export { fairShare } from "./briefing/fair-share.ts";
export { takeNews } from "./briefing/news.ts";
export { triggersOfEach, type WokenRun } from "./briefing/triggers.ts";
export { requireCommentsSeen } from "./briefing/unseen-comments.ts";
export { costLimitInput, reviewCostLimit, tellOfAgentsCost, tellOfUnpriced } from "./budget/cost-limits.ts";
export {
  knownCost,
  type MonthSpending,
  type Payer,
  spendingInMonth,
  spentOnTasks,
  spentThisMonth,
  type Used,
} from "./budget/monthly-spending.ts";
export { bookSpending, bookUsage, bookUsageRegardless, countedTokens } from "./budget/record-usage.ts";
export {
  type DaySpending,
  hasSpentTokens,
  reviewBudget,
  reviewBudgets,
  spendingByDay,
} from "./budget/spending.ts";
export { chargeOrigins } from "./budget/token-ceiling.ts";
export { type Correction, correctedRuns } from "./corrected-run.ts";
export { findRun, ownRun } from "./find-run.ts";
export type { BegunRun } from "./lifecycle/begin-run.ts";
export { type Claim, handOver, keepBriefing } from "./lifecycle/claim.ts";
export { claimReview } from "./lifecycle/claim-review.ts";
export { claimRun, takeRun } from "./lifecycle/claim-run.ts";
export { type Ending, endRun, stopAssignee, stopRunsOn } from "./lifecycle/end-run.ts";
export { finishRun } from "./lifecycle/finish-run.ts";
export { grantLease, renewLease, revokeLease } from "./lifecycle/lease.ts";
export { reportRun } from "./lifecycle/report-run.ts";
export { reportWork } from "./lifecycle/report-work.ts";
export type { Failure } from "./lifecycle/retry.ts";
export { charactersCommented, earlierErrors, hasLease } from "./lifecycle/run-facts.ts";
export { startRun } from "./lifecycle/start-run.ts";
export { stopRun } from "./lifecycle/stop-run.ts";
export { watchRunEnd } from "./lifecycle/watch-run-end.ts";
export { listAgentRuns, listProjectRuns, listRunsAcross, listTaskRuns } from "./list-runs.ts";
export { appendLog, shortened } from "./log/append-log.ts";
export { dropWakesOf, eraseFromLog, eraseFromRuns } from "./log/erase-from-runs.ts";
export { maskInput } from "./log/mask-input.ts";
export { instanceSecrets, type Mask, maskFor, maskOf } from "./log/mask-secrets.ts";
export { linesOf, mayReadLog, readLog, watchLog } from "./log/run-log.ts";
export { type Obstacle, stuckWork } from "./overview/stuck-work.ts";
export { type TotalSpending, totalSpending } from "./overview/total-spending.ts";
export { watchActivity } from "./overview/watch-activity.ts";
export { noteReturnedAgents, reportAbsentAgents } from "./queue/absent-agents.ts";
export { Admission, type QueueReason, queueReasons, queueTexts } from "./queue/admission.ts";
export { watchAssignedRuns } from "./queue/assigned-runs.ts";
export { freeRuns } from "./queue/free-runs.ts";
export { Offers } from "./queue/offers.ts";
export { pausedUntil } from "./queue/rate-limit.ts";
export { inBatches, offerUnclaimed, requeueUnclaimed, resettle, serveWakes } from "./queue/serve-wakes.ts";
export { startHostedRuns } from "./queue/start-hosted-runs.ts";
export { watchRunState } from "./queue/watch-run-state.ts";
