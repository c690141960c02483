export { type AcpPreset, acpPresets, presetOf } from "./acp-presets.ts";
export { readAgentsFile } from "./agents-file.ts";
export {
  mayMerge,
  whyPersonMerges,
  withdrawApproval,
} from "./approval.ts";
export {
  BRANCH_PREFIX,
  type BranchWork,
  beginBranch,
  branchName,
  branchOf,
  changeBranch,
  inTurn,
  requireTip,
} from "./branch.ts";
export { branchDiff, changedFileText, missingCommit, readBranchDiff } from "./branch-diff.ts";
export { versionsOf } from "./branch-versions.ts";
export { lastLookOf, markBranchViewed, recordView, viewsOf } from "./branch-views.ts";
export {
  type Carried,
  carriedBytesOf,
  carriedWorkOf,
  storeCarriedWork,
  takeCarriedWork,
} from "./carried-work.ts";
export { type CheckJob, checksStopped } from "./checks/check-command.ts";
export { checksOf, defaultMergeRules } from "./checks/check-state.ts";
export { overrideChecks, rerunCheckCommand } from "./checks/override-checks.ts";
export { checkOnReview, keepChecksMoving } from "./checks/settle-checks.ts";
export { sweepChecks } from "./checks/sweep-checks.ts";
export { codeBriefing } from "./code-briefing.ts";
export { labelsOf } from "./file-labels.ts";
export { fetchAndFollow, followBranch } from "./follow-branch.ts";
export type {
  Check,
  ForgeApi,
  ForgeCheck,
  ForgeIssues,
  ForgeNote,
  Issue,
  MergedPull,
  MergeRequest,
  Pull,
  PullReviews,
  Writers,
} from "./forge.ts";
export { closeIssues } from "./forge-issues/close-issues.ts";
export { defaultIssueWatch, setIssueLabel } from "./forge-issues/issue-watch.ts";
export { takeIssues } from "./forge-issues/take-issues.ts";
export { markOf } from "./forge-reviews/remarks.ts";
export { queueReplies, sendReplies } from "./forge-reviews/send-replies.ts";
export {
  type Grants,
  grantedSecrets,
  grantStarterWorkspace,
  grantsOf,
  hasWorkspace,
  type McpServer,
  noGrants,
  storedGrants,
} from "./grants.ts";
export { defaultHosts, type HostRule, parseHost, showHost } from "./hosts.ts";
export { leaveRepository } from "./leave-repository.ts";
export {
  type CodeDiff,
  type CodeFile,
  type CodeMatch,
  type FetchedSource,
  type Machine,
  type MergeCommit,
  type MirrorTarget,
  machineOf,
  provideMachine,
  type Remote,
  type SourceFiles,
  type SourceRequest,
} from "./machine.ts";
export {
  commitsBehind,
  findMemoryMirror,
  pushMemoryMirror,
  removeMemoryMirror,
  setMemoryMirror,
  sweepMemoryMirror,
} from "./memory-mirror.ts";
export { approveTask, gitIdentity, mergePullRequest } from "./merge.ts";
export { approverOf, passOnMergeRequest, withdrawMergeRequest } from "./merge-request.ts";
export { setCheckCommand, updateMergeRules } from "./merge-rules.ts";
export { NamedLocks } from "./named-locks.ts";
export { closePullRequest, openPullRequest } from "./pull-requests.ts";
export { commentsOnLines, quoteLines } from "./quote-lines.ts";
export { type CodeReading, readCode, viewOfBranch } from "./read-code.ts";
export {
  hasRepository,
  isMain,
  remoteOf,
  removeRepository,
  repositoriesOf,
  repositoryOf,
  setAgentsMayMerge,
  setRepository,
  setSetupCommand,
  setupCommandOf,
} from "./repository.ts";
export { describeGuide, repositoryGuide } from "./repository-guide.ts";
export { branchName as refName, locateOnForge, parseAddress } from "./repository-input.ts";
export { recordStrayWork, saveCommits } from "./save-commits.ts";
export { sweepBranches } from "./sweep-branches.ts";
export { removeMcpServer, setAgentSecret, setMcpServer, updateGrants } from "./update-grants.ts";
export { windDownBranch } from "./wind-down.ts";
export { closedAndIdle, storedTask, tellThread } from "./workspace-tasks.ts";
