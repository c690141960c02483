export { BRIEFING_TOKENS, BYTES_PER_TOKEN, sizeOf } from "./briefing/briefing-budget.ts";
export { coachBriefing } from "./briefing/coach-briefing.ts";
export { secondReaderCredential } from "./guards/second-reader.ts";
export { historyBriefing } from "./history/history-briefing.ts";
export { estimateHistoryStudy, startHistoryStudy } from "./history/request-study.ts";
export {
  commentsOf,
  type LeftOut,
  leftOutOf,
  lessonsOfStudy,
  type PastComment,
  type StudyLesson,
  standingOf,
  studyStatuses,
} from "./history/study.ts";
export { submitHistoryStudy } from "./history/submit-study.ts";
export { bringBackRule } from "./lessons/bring-back-rule.ts";
export { partnersIn } from "./lessons/partners.ts";
export { type RejectedRule, rejectedRules, rejections, rejectionsOf } from "./lessons/rejected-rules.ts";
export {
  caughtOn,
  lessonsIn,
  missedOn,
  openMisses,
  ruleRecordsOf,
  runsWithRule,
} from "./lessons/rule-record.ts";
export { findingsAnswered, judgingOf, retrospectiveStatuses } from "./retrospectives/read-retrospectives.ts";
export { rotateRetrospectives, runRetrospective } from "./retrospectives/run-retrospective.ts";
export { submitRetrospective } from "./retrospectives/submit-retrospective.ts";
export { type CoachingWeek, coachingWeeks } from "./reviews/coaching-weeks.ts";
export { eraseFromReviews } from "./reviews/erase-from-reviews.ts";
export { listReviews, reviewsOf } from "./reviews/read-reviews.ts";
export { catchUpReviews, requestReview, takeAnotherLook } from "./reviews/request-review.ts";
export { submitCorrection } from "./reviews/submit-correction.ts";
export { submitReview } from "./reviews/submit-review.ts";
export { lessonsOfItem } from "./reviews/tell-admins.ts";
export { recordVerdict } from "./reviews/verdicts.ts";
