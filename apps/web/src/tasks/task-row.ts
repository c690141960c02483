import { graphql, type ResultOf } from "../api/graphql.ts";

/**
 * What lists show of a task. Every event carries it, so these fields are always current.
 * Ask for `version` only through this: an edit of one of these fields sends it as the version that was seen.
 */
export const TaskRow = graphql(`
  fragment TaskRow on Task {
    id key version kind title status priority cadence hold waitingOn
    subtaskCount openSubtaskCount createdAt updatedAt dueOn rank
    project { id timeZone }
    labels { __typename id name colour }
    takenBy { __typename id handle name }
    assignee { __typename id handle name }
    runState { badge queueReason assigneeLock runningAgents { __typename id handle name } }
  }
`);

export type TaskRow = ResultOf<typeof TaskRow>;

/** Events leave these out, so each has a version of its own, which is as old as the text that is shown. */
export const TaskTexts = graphql(`
  fragment TaskTexts on Task {
    description rules summary
    descriptionVersion: versionOf(field: DESCRIPTION)
    rulesVersion: versionOf(field: RULES)
    summaryVersion: versionOf(field: SUMMARY)
  }
`);

export type TaskTexts = ResultOf<typeof TaskTexts>;
