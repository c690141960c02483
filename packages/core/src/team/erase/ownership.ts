import type { Row, Table } from "../../kernel/index.ts";

type Column<T extends Table> = keyof Row<T> & string;
type ListColumn<T extends Table> = { [C in Column<T>]: Row<T>[C] extends string[] ? C : never }[Column<T>];
type NullableColumn<T extends Table> = { [C in Column<T>]: null extends Row<T>[C] ? C : never }[Column<T>];

/** Each entry gives a column, and the table whose id it holds. */
export interface Ties<T extends Table> {
  /** The row is deleted with any of these. Name its project too, where it has one. */
  of?: { [C in Column<T>]?: Table | Table[] };
  /** The row stays, and the column becomes null. */
  mentions?: { [C in NullableColumn<T>]?: Table };
  /** The row stays, and the id is taken out of the list. */
  lists?: { [C in ListColumn<T>]?: Table };
  /** The row outlives its project, and becomes HQ's. */
  inherited?: "projectId" extends Column<T> ? true : never;
}

const ofProject = { of: { projectId: "Project" } } as const;
const ofTask = { of: { projectId: "Project", taskId: "Task" } } as const;
const sharesRunId = { of: { id: "Run" } } as const;
const ofNeither = {};

/**
 * What becomes of each table's rows when a task or a project is deleted. It has a line for every table, so a new
 * one does not compile until somebody has decided that.
 */
export const ownership: { [T in Table]: Ties<T> } = {
  Instance: ofNeither,
  Project: ofNeither,
  Sequence: { of: { id: "Project" } },
  FollowUp: ofProject,
  Deletion: ofNeither,
  DeletedImport: ofProject,
  Actor: ofProject,
  Membership: ofProject,
  Token: { of: { projectId: "Project", actorId: "Actor" } },
  Runner: { lists: { projectIds: "Project" } },
  Credential: ofNeither,
  SignInLink: ofNeither,
  SignInUser: ofNeither,
  SignInSession: ofNeither,
  SignInAccount: ofNeither,
  SecondFactor: ofNeither,
  Identity: ofNeither,
  Pairing: ofNeither,
  AuditEntry: ofNeither,
  NotificationChoices: ofNeither,
  PushDevice: ofNeither,

  Task: {
    ...ofProject,
    mentions: { heldFromId: "Task", handBackFromId: "Task" },
    lists: { blockerIds: "Task", lineage: "Task" },
  },
  Entry: { ...ofTask, mentions: { runId: "Run" } },
  CommentVersion: { of: { entryId: "Entry" } },
  PendingErasure: { of: { id: "Entry" } },
  Event: ofTask,
  InboxItem: { ...ofTask, mentions: { entryId: "Entry", runId: "Run" } },
  Label: ofProject,
  View: ofProject,
  // A task names its files in JSON, so `eraseTask` deletes those itself.
  Attachment: ofProject,
  AttachmentChunk: { of: { attachmentId: "Attachment" } },

  Run: ofTask,
  Lease: sharesRunId,
  Briefing: sharesRunId,
  RunMemory: sharesRunId,
  LogLine: { of: { runId: ["Run", "Replay"] } },
  // `eraseTask` takes out what one has of a task.
  LogPack: { of: { runId: ["Run", "Replay"] } },
  Replay: ofProject,
  Trial: { ...ofProject, mentions: { proposalId: "Proposal" } },
  Spending: ofProject,
  MonthlySpending: ofProject,

  // The memory is one line of Git commits, from which none can be taken.
  Commit: {
    inherited: true,
    mentions: { taskId: "Task", runId: "Run", proposalId: "Proposal", authorId: "Actor", agentId: "Actor" },
  },
  Revision: { inherited: true },
  FolderChange: ofNeither,
  MemoryFile: ofProject,
  SystemPrompt: ofNeither,
  MemoryMirror: ofNeither,
  Proposal: { ...ofProject, mentions: { taskId: "Task", runId: "Run" } },
  ProposedFile: { of: { proposalId: "Proposal" } },
  DocumentOpening: { of: { actorId: "Actor" } },

  Verdict: ofTask,
  Review: ofTask,
  ReviewChange: { of: { reviewId: "Review" }, lists: { entryIds: "Entry", runIds: "Run" } },
  Retrospective: ofProject,
  HistoryStudy: ofProject,
  Signal: { of: { taskId: "Task" }, lists: { taskIds: "Task" } },
  // Hashes, which expire.
  LookAlikeKey: ofNeither,

  SearchText: ofTask,
  SearchCursor: { of: { id: "Project" } },
  Webhook: ofProject,
  DeliveryTry: { of: { webhookId: "Webhook" } },
  Delivery: { of: { webhookId: "Webhook" } },

  Grant: { of: { id: "Actor" } },
  CodeRepository: ofProject,
  SetupCommand: { of: { id: ["Project", "CodeRepository"] } },
  MergeRules: { of: { id: "CodeRepository" } },
  Branch: { of: { projectId: "Project", id: "Task" } },
  CarriedWork: { of: { id: "Task" } },
  BranchChecks: { of: { id: "Task" } },
  ForgeReviews: { of: { id: "Task" } },
  ForgeReply: { of: { taskId: "Task" } },
  IssueWatch: { of: { id: "CodeRepository" } },
  ForgeIssue: { ...ofProject, mentions: { taskId: "Task" } },
  BranchVersion: { of: { taskId: "Task" } },
  BranchView: { of: { taskId: "Task" } },
};
