import { ProposalStatus } from "@dugout/core/enums";
import { may, type Proposal } from "@dugout/core/kernel";
import { decideProposal, findProposal, proposedChanges, waitingProposals } from "@dugout/core/memory";
import { builder } from "../builder.ts";
import { InboxItemType } from "../inbox/inbox.ts";
import { loadActor, loadRun, loadTask, optional, rowLoader } from "../loaders.ts";
import { ActorType } from "../people/actor.ts";
import { ProjectType } from "../projects/project.ts";
import { RunType } from "../runs/run.ts";
import { TaskType } from "../tasks/task.ts";
import { CommitType, ifVisible, loadCommit } from "./commit.ts";
import { batchedFiles, FileDiffType } from "./file-diff.ts";
import { FileInput } from "./file-input.ts";
import { ResolutionInput } from "./resolution.ts";

export const loadProposal = rowLoader("Proposal");
const loadChanges = batchedFiles(proposedChanges);

const ProposalStatusType = builder.enumType(ProposalStatus, { name: "ProposalStatus" });

export const ProposalType = builder.objectRef<Proposal>("Proposal").implement({
  description: "A change of the memory that waits for an admin.",
  fields: (t) => ({
    id: t.exposeID("id"),
    message: t.exposeString("message"),
    status: t.expose("status", { type: ProposalStatusType }),
    reasons: t.exposeStringList("reasons", { description: "Why this waits for an admin, a sentence each." }),
    edited: t.exposeBoolean("edited", {
      description: "The admin changed it before approving. `commit` has what was approved.",
    }),
    project: t.field({
      type: ProjectType,
      resolve: ({ projectId }, _, { viewer }) => viewer.directory.project(projectId),
    }),
    author: t.field({ type: ActorType, resolve: ({ authorId }, _, context) => loadActor(context, authorId) }),
    task: t.field({
      type: TaskType,
      nullable: true,
      resolve: ({ taskId }, _, context, info) => ifVisible(loadTask, context, taskId, info),
    }),
    run: t.field({
      type: RunType,
      nullable: true,
      resolve: ({ runId }, _, context, info) => ifVisible(loadRun, context, runId, info),
    }),
    files: t.field({
      type: [FileDiffType],
      description: "As proposed. Approval merges them with any edits made since.",
      resolve: ({ id }, _, context) => loadChanges(context, id),
    }),
    commit: t.field({
      type: CommitType,
      nullable: true,
      description: "What approval made, unless the memory was like that already.",
      resolve: ({ commitOid }, _, context) => optional(loadCommit, context, commitOid),
    }),
    decidedBy: t.field({
      type: ActorType,
      nullable: true,
      resolve: ({ deciderId }, _, context) => optional(loadActor, context, deciderId),
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    decidedAt: t.expose("decidedAt", { type: "DateTime", nullable: true }),
    viewerCanDecide: t.boolean({
      resolve: ({ status, projectId }, _, { viewer }) =>
        status === "WAITING" && may(viewer, "administer", projectId),
    }),
  }),
});

builder.prismaObjectField("Project", "proposals", (t) =>
  t.field({
    type: [ProposalType],
    description: "Those still waiting, oldest first.",
    resolve: (project, _, { core }) => waitingProposals(core, project),
  }),
);

builder.prismaObjectField(InboxItemType, "proposal", (t) =>
  t.field({
    select: { proposalId: true },
    type: ProposalType,
    nullable: true,
    resolve: (item, _, context) => ifVisible(loadProposal, context, item.proposalId),
  }),
);

builder.queryField("proposal", (t) =>
  t.field({
    type: ProposalType,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, caller) => findProposal(caller, id),
  }),
);

builder.mutationField("decideProposal", (t) =>
  t.field({
    type: ProposalType,
    description:
      "Approval commits it, checked again against the memory as it is now. A refusal leaves it waiting.",
    args: {
      proposal: t.arg.id({ required: true }),
      approve: t.arg.boolean({ required: true }),
      resolution: t.arg({ type: ResolutionInput }),
      edits: t.arg({
        type: [FileInput],
        description: "In place of what was proposed for these files. A file's earlier content leaves it out.",
      }),
    },
    resolve: (_, args, caller) => decideProposal(caller, args),
  }),
);
