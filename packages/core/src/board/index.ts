export { attachFile, takeUploads } from "./attachments/attach-file.ts";
export { type AttachedFile, filesOf, MAX_ATTACHMENT_BYTES, MAX_FILES } from "./attachments/attachment.ts";
export { isPlainUtf8, isText } from "./attachments/media-type.ts";
export {
  contentOf,
  filesOnTask,
  findAttachment,
  readAttachment,
  storedFile,
} from "./attachments/read-attachment.ts";
export { requireSignature, signedUrl } from "./attachments/signed-url.ts";
export { discardUpload, fileName, removeExpiredUploads, uploadFile } from "./attachments/upload-file.ts";
export { matchRequests, unwillingRunner } from "./consent/ask-owner.ts";
export { narrowToSubtasks } from "./consent/neighbours.ts";
export { narrowVouchers, noteHand, vouch, vouchersOfCaller, vouchersOfRun } from "./consent/vouchers.ts";
export { eraseFromBoard, finishErasures } from "./erasing/erase-copies.ts";
export { secretLikeWords, tracesOf, withoutTraced } from "./erasing/traces.ts";
export { answerCancellation, requestCancellation, withdrawCancellation } from "./hand-backs/hand-back.ts";
export { callAssignee, NO_HAND_BACK } from "./hand-backs/open-hand-back.ts";
export { requireHandBackAnswered, takeHandBackNews } from "./hand-backs/tell-agent.ts";
export { watchHandBack } from "./hand-backs/unanswered.ts";
export { holdText } from "./holds/hold-texts.ts";
export { matchOriginHold, personStepsIn, placeHold, spreadHold } from "./holds/holds.ts";
export { originsOf, shareHoldWithProjects } from "./holds/origins.ts";
export { reportForgottenHold } from "./holds/tell-of-hold.ts";
export {
  addToInboxes,
  canAct,
  closeInboxItems,
  firstAbleOrAdmins,
  isInAnInbox,
  ONLY_INFORMING,
  openInboxItems,
} from "./inbox/inbox-items.ts";
export { markInboxRead } from "./inbox/mark-inbox-read.ts";
export { findInboxItem, type InboxUpdate, readInbox, watchInbox } from "./inbox/read-inbox.ts";
export { deleteLabel, updateLabel } from "./labels/edit-label.ts";
export {
  byName,
  labelKey,
  labelName,
  labelsIn,
  labelsOf,
  MAX_LABEL_LENGTH,
  MAX_LABELS,
  MAX_LABELS_ON_TASK,
} from "./labels/label.ts";
export { labelsNamed } from "./labels/set-labels.ts";
export { countedBy, countTasks } from "./lists/count-tasks.ts";
export {
  filterAcrossProjects,
  listBlocked,
  listSubtasks,
  listTasks,
  listTasksAcross,
} from "./lists/list-tasks.ts";
export { renewPlans } from "./lists/renew-plans.ts";
export { type TaskFilter, taskFilter } from "./lists/task-filter.ts";
export { type TaskOrder, taskOrderInput, taskOrders } from "./lists/task-order.ts";
export { requireNotTaken } from "./taking/gates.ts";
export { passOnTaken } from "./taking/take-task.ts";
export { changeAssignee, findAssignee } from "./tasks/assign-task.ts";
export { requireUnblocked } from "./tasks/blockers.ts";
export { correctedSchedule, nextRoundAfter, parseCadence } from "./tasks/cadence.ts";
export { cancelWithSubtasks } from "./tasks/cancel-task.ts";
export { changeField, fieldVersion, preloadForChange } from "./tasks/change-field.ts";
export { requireNoStrayWork } from "./tasks/closing-gates.ts";
export { createTask } from "./tasks/create-task.ts";
export { day, timeIn } from "./tasks/days.ts";
export { deletedTask } from "./tasks/deleted-task.ts";
export { describeTask, taskLine } from "./tasks/describe-task.ts";
export { owedReminder, remindersReached, remindOfDueDate } from "./tasks/due-date.ts";
export { editUnlessOvertaken } from "./tasks/edit-conflicts.ts";
export { fileTask } from "./tasks/file-task.ts";
export { findTask, findTasks, locateTask } from "./tasks/find-task.ts";
export {
  deletedImports,
  type Imported,
  importedOf,
  importKey,
  rememberDeleted,
  threadKeys,
} from "./tasks/imported.ts";
export { MAX_LEVELS, promoteTask } from "./tasks/move-task.ts";
export { firstRank } from "./tasks/place-task.ts";
export { requestStatus } from "./tasks/request-status.ts";
export { callReviewer, possibleReviewers, reviewerOf, setReviewer } from "./tasks/reviewer.ts";
export { openRound, opensRounds } from "./tasks/rounds.ts";
export { setStatus } from "./tasks/set-status.ts";
export { OPEN_TASK } from "./tasks/sql.ts";
export { escalateReview, keepReviewsMoving, restartReview } from "./tasks/stalled-review.ts";
export { gainSubtask, isOpen, keysOf, OPEN, taskKey } from "./tasks/task.ts";
export { watchTaskEvents } from "./tasks/task-events.ts";
export { blankTask, MAX_BLOCKERS, plainFields } from "./tasks/task-fields.ts";
export { readTaskPages } from "./tasks/task-pages.ts";
export {
  findRepository,
  type InRepository,
  pickRepository,
  refuseWithoutRepository,
  repositoryIdOf,
} from "./tasks/task-repository.ts";
export {
  mayCancel,
  mayReleaseHold,
  mayReopen,
  mayRequestCancellation,
  mayWithdrawCancellation,
} from "./tasks/task-rights.ts";
export { updateTask } from "./tasks/update-task.ts";
export { updateTasks } from "./tasks/update-tasks.ts";
export { isOutOfBudget, waitingOn, waitingOnText, waitingReasons } from "./tasks/waiting-on.ts";
export { addComment } from "./threads/add-comment.ts";
export { authorName, type ForgeOrigin, forgeOriginOf, isByPerson } from "./threads/authors.ts";
export { deleteComment } from "./threads/delete-comment.ts";
export { describeEntry, isBookkeeping } from "./threads/describe-entry.ts";
export { earlierVersionsOfEach, editComment, findComment } from "./threads/edit-comment.ts";
export { addEntry, blankEntry, postNotice } from "./threads/entries.ts";
export {
  type LineComment,
  lineCommentInput,
  linesOf,
  textsOf,
  withLinesInBody,
  wordsOf,
} from "./threads/line-comments.ts";
export { mentionedHandles } from "./threads/mentions.ts";
export { askAdmins } from "./threads/questions.ts";
export { findEntry, readThread, readThreads } from "./threads/read-thread.ts";
export { changedText, restoreText } from "./threads/restore-text.ts";
export { type Section, sectionsFor } from "./threads/sections.ts";
export { renameActorInViews } from "./views/rename-in-views.ts";
export { createView, deleteView, updateView } from "./views/save-view.ts";
export { filterOf, findView, listViews, mayEditView } from "./views/view.ts";
export { AGAIN, ANY_RUN, announceRun, OFFERS_LAPSED, signalFreedRuns } from "./wakes/announce-run.ts";
export { isLive, LIVE, liveRunsOf } from "./wakes/live-runs.ts";
export { addRun, keepWakes, pendingRun } from "./wakes/pending-run.ts";
export { noteProgress, recordProgress } from "./wakes/progress.ts";
export { runNow } from "./wakes/run-now.ts";
export {
  type LiveRun,
  liveRunSelection,
  liveRunsOfEach,
  lockTexts,
  type RunState,
  runState,
} from "./wakes/run-state.ts";
export {
  awaitsRetry,
  dropRun,
  LONGEST_RETRY_SECONDS,
  nextTurn,
  settleRun,
  settleRuns,
} from "./wakes/settle-runs.ts";
export { countHandOff, dropWakes, THE_ASSIGNEE, wake, wakeToStart } from "./wakes/wake.ts";
export { wakeLater, wakeThoseDue } from "./wakes/wake-later.ts";
export { meaningOf, type WakeReason, wakeReasons } from "./wakes/wake-reasons.ts";
