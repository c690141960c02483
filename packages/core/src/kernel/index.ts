export { atOnce, giveWay, inSlices, type Work } from "@dugout/memory/give-way";
export {
  authenticate,
  authenticateRunner,
  bearerToken,
  unsavedUses,
} from "./access/authenticate.ts";
export {
  type Action,
  activeProjects,
  findProject,
  may,
  permit,
  permitAccount,
  permitBoard,
  permitGlobalAdmin,
  permitRunner,
  permitWriting,
  requireActive,
  rightsKey,
  roleIn,
  standingIn,
  visibleProjects,
} from "./access/policy.ts";
export {
  keyFor,
  newTokenSecret,
  RUN_TOKEN_PREFIX,
  RUNNER_TOKEN_PREFIX,
  seal,
  tokenHash,
  unseal,
} from "./access/secrets.ts";
export { issueSignInLink, newSignInLink, redeemSignInLink, type SignInLink } from "./access/sign-in-links.ts";
export type { Caller, Viewer } from "./access/viewer.ts";
export { type Clock, isDue, latestPossible, SKEW_SECONDS, secondsAfter, systemClock } from "./clock.ts";
export { type Core, perNode, type SandboxLimits, type Settings, type SingleSignOn } from "./core.ts";
export { addActor, isFreeHandle, requireFreeHandle } from "./directory/actors.ts";
export {
  type BudgetUse,
  budgetLevelAt,
  budgetLevelOf,
  budgetText,
  costLevelAt,
  costText,
  dailyBudgetText,
  dollars,
} from "./directory/budget.ts";
export { Directories } from "./directory/directories.ts";
export { Directory, HQ_KEY } from "./directory/directory.ts";
export { agentNamed, findActor, findPerson } from "./directory/find-actor.ts";
export { type Limits, limitsInput, limitsOf, MAX_INT, mapLimits } from "./directory/limits.ts";
export { readDirectory } from "./directory/read-directory.ts";
export {
  markRevoked,
  mayHost,
  type Program,
  planLimitsOf,
  programsOf,
  stillHosts,
} from "./directory/runners.ts";
export { type CallerDraft, Draft } from "./draft/draft.ts";
export { type Filter, whereOf } from "./draft/filter.ts";
export { Lane } from "./draft/lane.ts";
export type { Lookup } from "./draft/lookup.ts";
export { finishFollowUps, rehearse, write } from "./draft/write.ts";
export { writeAcross } from "./draft/write-across.ts";
export {
  asRefusal,
  type ErrorCode,
  errorCodes,
  notFound,
  quoted,
  Refusal,
  refuse,
  temporaryFolderFault,
} from "./errors.ts";
export { type ForkedCore, forkCore } from "./fork-core.ts";
export { EVENT_PAGE, EventFeeds, type TaskEvent } from "./live/event-feeds.ts";
export { Signals, type Topic } from "./live/signals.ts";
export { subscription, watchAccess } from "./live/subscription.ts";
export type { ModelAnswer, ModelCall, ModelUsage } from "./model-call.ts";
export {
  globalOperation,
  type Operation,
  operation,
  parseInput,
  projectOperation,
  readOperation,
  runnerOperation,
  writeAs,
} from "./operation.ts";
export {
  badCursor,
  DEFAULT_PAGE,
  type Listing,
  MAX_PAGE,
  numberCursor,
  type Page,
  type PageInfo,
  type PageRequest,
  pageArguments,
  pageSize,
  planPage,
  readPage,
} from "./paging.ts";
export { proxyFor, proxyVariables, useProxies } from "./proxies.ts";
export type { Erasure, FollowUps, MentionTaken, NewInboxItem, Reactions } from "./reaction-types.ts";
export { ScratchFile } from "./scratch-file.ts";
export { Database, inLists, oneOf, padded } from "./store/database.ts";
export { type Views, wholeTable } from "./store/fork.ts";
export { idempotencyKey, scopedKey } from "./store/idempotency.ts";
export { openPool } from "./store/open-pool.ts";
export { outageOf } from "./store/outage.ts";
export { ReadMeter, unmetered } from "./store/read-meter.ts";
export {
  type Actor,
  type Attachment,
  type AuditArea,
  type AuditEntry,
  type Branch,
  type BranchChecks,
  type BranchVersion,
  type BranchView,
  type Briefing,
  type BudgetLevel,
  type CheckState,
  type CodeRepository,
  type CommentVersion,
  type CommitKind,
  type Credential,
  type Delivery,
  type Entry,
  type FindArguments,
  type Forge,
  type ForgeReply,
  type ForgeReviews,
  type Grant,
  type Hold,
  type InboxItem,
  type InboxKind,
  idsOf,
  including,
  type Label,
  type Lease,
  type LogLine,
  type MemoryFileKind,
  type MergeMethod,
  type MergeRules,
  type MonthlySpending,
  newId,
  type Pairing,
  type PendingErasure,
  type Prisma,
  type Project,
  type Proposal,
  type ProposalStatus,
  type Provider,
  type PullRequestState,
  type Replay,
  type ReplayKind,
  type ReplayOutcome,
  type Retrospective,
  type Review,
  type ReviewChange,
  type ReviewChangeKind,
  type Revision,
  type Role,
  type Row,
  type RowSelection,
  type Run,
  type RunKind,
  type Runner,
  type RunStatus,
  type SearchCursor,
  type SearchText,
  type SecondFactor,
  type Signal,
  type SignalKind,
  type SignInSession,
  type Spending,
  type Table,
  type TableWithId,
  type Task,
  type TaskEventType,
  type TaskField,
  type TaskStatus,
  type Token,
  type Trial,
  type TrialKind,
  type TrialVerdict,
  type Verdict,
  type VerdictKind,
  type View,
  type Webhook,
  type WebhookFormat,
  type Where,
} from "./store/rows.ts";
export {
  commitId,
  filledText,
  fitsIn,
  identifier,
  line,
  mapTexts,
  newHandle,
  plainHandle,
  reference,
  shortened,
  storable,
  storableDeep,
  text,
  textLimits,
  timeZoneInput,
} from "./text.ts";
