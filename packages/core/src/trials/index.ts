export { type CaseState, checksOf, standingOf } from "./cases/case-checks.ts";
export { checkCase, createCase, deleteCase, updateCase } from "./cases/edit-cases.ts";
export { type Case, findCase, listCases } from "./cases/read-cases.ts";
export { setTrialShare, shareLeft } from "./new-rules/trial-share.ts";
export { tryNewRules, untriedRules } from "./new-rules/try-new-rules.ts";
export { bookReplay, endReplay, type ReplayEnding, renewReplay, sweepReplays } from "./replays/end-replay.ts";
export { emptyReplaysOf, eraseFromReplays, restartReplaysAfter } from "./replays/erase-from-replays.ts";
export { judge } from "./replays/judge.ts";
export { codeThen, placeCode } from "./replays/past/code-then.ts";
export { type Player, type RunThen, runThen } from "./replays/past/run-then.ts";
export { queueReplays, type ReplayOrder, stopReplays } from "./replays/queue-replays.ts";
export { beginReplayLog, findReplay, readReplayLog } from "./replays/read-replays.ts";
export {
  type CodeState,
  keepCode,
  keepCodeSoFar,
  type RunCode,
  type Scene,
  scenesOf,
} from "./replays/scene.ts";
export { useScriptedModel } from "./replays/scripted-model.ts";
export {
  armInput,
  plainSetup,
  promptUnder,
  resolveSetup,
  type Setup,
  setupsDiffer,
} from "./replays/setup.ts";
export { judgeOf, playerOf, startReplays } from "./replays/start-replays.ts";
export { remoteWith, replayedWork, storedWork, type Work, type Written } from "./replays/work.ts";
export type { Difference } from "./statistics/difference.ts";
export { noteReplay } from "./trials/advance-trial.ts";
export { changesBetween } from "./trials/arm-changes.ts";
export { progressOf, statusOf, waitingOn } from "./trials/progress.ts";
export {
  type CaseResult,
  type Comparison,
  compare,
  comparePart,
  isLive,
  resultsByCase,
  spentOn,
  type Tally,
  tally,
} from "./trials/results.ts";
export { proofsOf, type RuleProof } from "./trials/rule-proof.ts";
export { estimateTrial, startTrial, stopTrial, type TrialEstimate } from "./trials/start-trial.ts";
export { armName } from "./trials/summary.ts";
export { findTrial, listTrials, mayReadTrials, setupOf, watchTrials } from "./trials/trial.ts";
