import { lessonsOfItem, listReviews, reviewsOf, secondReaderCredential } from "@dugout/core/coach";
import { ReviewChangeKind } from "@dugout/core/enums";
import {
  type Entry,
  may,
  type Proposal,
  type Review,
  type ReviewChange,
  type Run,
  type Task,
} from "@dugout/core/kernel";
import { AgentType } from "../agents/agent.ts";
import { builder, type Context } from "../builder.ts";
import { connection, forwardArgs } from "../connections.ts";
import { InboxItemType } from "../inbox/inbox.ts";
import { batched, loadActor, loadEntry, loadRun, loadTask, optional } from "../loaders.ts";
import { CommitType, loadCommit } from "../memory/commit.ts";
import { loadProposal, ProposalType } from "../memory/proposal.ts";
import { RunType } from "../runs/run.ts";
import { TaskType } from "../tasks/task.ts";
import { CommentType, ThreadEntryType } from "../threads/thread.ts";

type Evidence = { entry: Entry | null; run: Run | null };

const loadReviews = batched(({ core }, tasks: readonly Pick<Task, "id">[]) => reviewsOf(core, tasks));

/** The CEO's rules are in HQ and are learned in any project, so either end may be hidden. */
export async function visible<T extends { projectId: string }>(
  { viewer }: Context,
  rows: Promise<T>[],
): Promise<T[]> {
  return (await Promise.all(rows)).filter((row) => may(viewer, "read", row.projectId));
}

export async function loadEvidence(context: Context, changes: ReviewChange[]): Promise<Evidence[]> {
  const cited = (ids: "entryIds" | "runIds"): string[] => [
    ...new Set(changes.flatMap((change) => change[ids])),
  ];
  const [entries, runs] = await Promise.all([
    visible(
      context,
      cited("entryIds").map((id) => loadEntry(context, id)),
    ),
    visible(
      context,
      cited("runIds").map((id) => loadRun(context, id)),
    ),
  ]);
  return [...entries.map((entry) => ({ entry, run: null })), ...runs.map((run) => ({ entry: null, run }))];
}

function loadProposals(context: Context, review: Review): Promise<Proposal[]> {
  return visible(
    context,
    review.proposalIds.map((id) => loadProposal(context, id)),
  );
}

export const EvidenceType = builder.objectRef<Evidence>("Evidence").implement({
  description: "What the Coach cited for a rule. It has one of the two.",
  fields: (t) => ({
    entry: t.expose("entry", { type: ThreadEntryType, nullable: true }),
    run: t.expose("run", { type: RunType, nullable: true }),
  }),
});

const ReviewChangeKindType = builder.enumType(ReviewChangeKind, {
  name: "ReviewChangeKind",
  description:
    "DROP is a mark from a second task, which removed the rule. MISS is a rule that was ignored. UNMARK is a mark cleared by a credit to a rule that it is judged with.",
});

builder.prismaObject("ReviewChange", {
  fields: (t) => ({
    kind: t.expose("kind", { type: ReviewChangeKindType }),
    rule: t.exposeID("path", { description: "The path that the rule had then." }),
    text: t.exposeString("text"),
    agent: t.field({
      type: AgentType,
      nullable: true,
      description: "Null for a rule of the whole roster.",
      resolve: (change, _, context) => optional(loadActor, context, change.agentId),
    }),
    mergedFrom: t.exposeIDList("mergedFrom"),
    proposed: t.boolean({
      description: "Whether it went to an admin for approval.",
      resolve: (change) => change.proposalId !== null,
    }),
    evidence: t.field({
      type: [EvidenceType],
      resolve: (change, _, context) => loadEvidence(context, [change]),
    }),
  }),
});

export const ReviewType = builder.prismaObject("Review", {
  fields: (t) => ({
    id: t.exposeID("id"),
    task: t.field({
      type: TaskType,
      resolve: (review, _, context, info) => loadTask(context, review.taskId, info),
    }),
    run: t.field({
      type: RunType,
      resolve: (review, _, context, info) => loadRun(context, review.runId, info),
    }),
    completion: t.exposeInt("completion", {
      description: "Which of the task's completions it looked at, from 1.",
    }),
    summary: t.field({
      type: CommentType,
      resolve: (review, _, context, info) => loadEntry(context, review.summaryId, info),
    }),
    commit: t.field({
      type: CommitType,
      nullable: true,
      resolve: (review, _, context) => optional(loadCommit, context, review.commitOid),
    }),
    proposal: t.field({
      type: ProposalType,
      nullable: true,
      description: "The first of `proposals`.",
      resolve: async (review, _, context) => (await loadProposals(context, review))[0],
    }),
    proposals: t.field({
      type: [ProposalType],
      description:
        "What went to the admins, one for each rule, document or skill. Those for the CEO's rules are in HQ.",
      resolve: (review, _, context) => loadProposals(context, review),
    }),
    changes: t.relation("changes", {
      description: "What it did to learned rules.",
      query: (_, { viewer }) => ({
        where: may(viewer, "read", viewer.directory.hq.id)
          ? {}
          : { projectId: { not: viewer.directory.hq.id } },
        orderBy: { id: "asc" },
      }),
    }),
    alert: t.exposeString("alert", {
      nullable: true,
      description: "What the Coach told the admins besides.",
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

const ReviewConnection = connection<Review>("Review", ReviewType);

builder.prismaObjectFields(TaskType, (t) => ({
  review: t.field({
    select: { completions: true },
    type: ReviewType,
    nullable: true,
    description: "The Coach's review of its latest completion.",
    resolve: async (task, _, context) =>
      (await loadReviews(context, task)).find(({ completion }) => completion === task.completions),
  }),
  reviews: t.field({
    type: [ReviewType],
    description: "Newest first.",
    resolve: (task, _, context) => loadReviews(context, task),
  }),
}));

builder.prismaObjectField("Project", "reviews", (t) =>
  t.field({
    type: ReviewConnection,
    description: "Newest first.",
    args: forwardArgs,
    resolve: (project, args, { core }) => listReviews(core, project, args),
  }),
);

builder.prismaObjectField(InboxItemType, "lessons", (t) =>
  t.field({
    select: { projectId: true, firstLesson: true, lastLesson: true },
    type: ReviewConnection,
    description: "The reviews that a LESSON item has gathered, newest first. `revertCommit` undoes one.",
    args: forwardArgs,
    resolve: (item, args, { core }) => lessonsOfItem(core, item, args),
  }),
);

builder.prismaObjectField("Project", "hasSecondReader", (t) =>
  t.boolean({
    description:
      "Whether there is a credential on which a second model can read the Coach's changes before they apply.",
    resolve: (_, __, { viewer }) => secondReaderCredential(viewer.directory) !== undefined,
  }),
);
