import { graphql, type ResultOf } from "../api/graphql.ts";
import { Attachment } from "../files/use-uploads.ts";
import { Request } from "../runners/request-notice.tsx";
import { Branch } from "../tasks/branch.ts";
import { HandedBack } from "../tasks/hand-back-actions.tsx";
import { TaskRow, TaskTexts } from "../tasks/task-row.ts";

export const TaskQuery = graphql(
  `query Task($key: ID!) {
    task(id: $key) {
      ...TaskRow
      ...TaskTexts
      reviewerVersion: versionOf(field: REVIEWER) parentVersion: versionOf(field: PARENT)
      holdText waitingOnText awaitingAdmin nextRoundAt onePullRequest
      viewerCanComment viewerCanEdit viewerCanSteer viewerCanReopen viewerCanCancel
      viewerCanRequestCancellation viewerCanReleaseHold
      project { id key }
      runState { queueReasonText assigneeLockText retryAt unclaimed }
      imported { source key url status assignee }
      runnerRequests { ...Request }
      creator { __typename id handle name }
      reviewer { __typename id handle name }
      nextAssignee { id name }
      parent { id key title status }
      blockedBy { id key title status }
      ...HandedBack
      attachments { ...Attachment }
      branch { ...Branch }
      runs(first: 8) {
        totalCount
        nodes { id status reasons createdAt agent { __typename id handle name } }
      }
    }
  }`,
  [TaskRow, TaskTexts, HandedBack, Branch, Attachment, Request],
);

export type Task = ResultOf<typeof TaskQuery>["task"];
