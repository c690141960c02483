import {
  deletedTask,
  eraseFromBoard,
  keepReviewsMoving,
  matchOriginHold,
  recordProgress,
  requireHandBackAnswered,
  requireNotTaken,
} from "./board/index.ts";
import {
  coachBriefing,
  eraseFromReviews,
  historyBriefing,
  recordVerdict,
  requestReview,
  takeAnotherLook,
} from "./coach/index.ts";
import type { Reactions } from "./kernel/index.ts";
import { movePointers, requireChangesSeen } from "./memory/index.ts";
import { matchRunsToRunners, placeNewAgents, stopUnvouchedRuns } from "./runners/index.ts";
import {
  chargeOrigins,
  dropWakesOf,
  eraseFromRuns,
  maskInput,
  noteReturnedAgents,
  offerUnclaimed,
  requireCommentsSeen,
  serveWakes,
  stopAssignee,
  stopRunsOn,
  tellOfAgentsCost,
  tellOfUnpriced,
  workBriefing,
} from "./runs/index.ts";
import { earlierWork, eraseFromIndex, refuseQuotations } from "./search/index.ts";
import {
  announceSettings,
  auditChanges,
  eraseProject,
  eraseTask,
  passOnItems,
  suspendRuns,
} from "./team/index.ts";
import { eraseFromReplays, noteReplay, restartReplaysAfter } from "./trials/index.ts";
import { eraseFromDeliveries, queueInboxItem, queueTaskEvents } from "./webhooks/index.ts";
import {
  checkOnReview,
  codeBriefing,
  grantedSecrets,
  keepChecksMoving,
  leaveRepository,
  queueReplies,
  quoteLines,
  windDownBranch,
  withdrawApproval,
  withdrawMergeRequest,
} from "./workspaces/index.ts";

/** What each higher feature does when a lower layer announces something. Each list runs in order. */
export const reactions: Reactions = {
  inWrite: {
    taskClosing: [requireNotTaken, requireHandBackAnswered, requireChangesSeen, requireCommentsSeen],
    statusChanged: [recordVerdict, withdrawMergeRequest, withdrawApproval, checkOnReview],
    taskFinished: [requestReview],
    tasksCancelled: [stopRunsOn],
    taskTaken: [stopAssignee],
    vouchLost: [stopUnvouchedRuns],
    taskWoundDown: [windDownBranch],
    repositoryChanging: [leaveRepository],
    linesCommented: [quoteLines],
    replayEnded: [noteReplay],
    commentDeleting: [dropWakesOf, restartReplaysAfter],
    handled: [placeNewAgents, keepChecksMoving, queueReplies, keepReviewsMoving],
    drafted: [refuseQuotations, announceSettings, auditChanges, queueTaskEvents],
  },
  inboxItemAdded: [queueInboxItem],
  agentMentioned: [takeAnotherLook],
  commentErased: [
    eraseFromDeliveries,
    eraseFromIndex,
    eraseFromBoard,
    eraseFromReviews,
    eraseFromRuns,
    eraseFromReplays,
  ],
  followUps: {
    suspendRuns,
    eraseTask,
    eraseProject,
    matchOriginHold,
    chargeOrigins,
    recordProgress,
    passOnItems,
    movePointers,
    offerUnclaimed,
    tellOfAgentsCost,
    tellOfUnpriced,
  },
  directoryChanged: [matchRunsToRunners, serveWakes, noteReturnedAgents],
  deletedTask,
  briefings: {
    WORK: workBriefing,
    REVIEW: coachBriefing,
    RETROSPECTIVE: coachBriefing,
    HISTORY: historyBriefing,
  },
  briefingParts: [codeBriefing, earlierWork],
  runInput: maskInput,
  runSecrets: [grantedSecrets],
};
