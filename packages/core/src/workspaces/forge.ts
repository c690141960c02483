import type { LineComment } from "../board/index.ts";
import type { CheckState, MergeMethod, PullRequestState } from "../kernel/index.ts";

/** What Dugout asks of GitHub, GitLab and Gitea. Whatever goes wrong is a `Refusal` that names the cause and the fix. */
export interface ForgeApi {
  /** The open pull requests from branches of the repository itself. */
  listOpen(): Promise<Pull[]>;
  read(number: number): Promise<Pull>;
  open(fields: { branch: string; base: string; title: string; body: string }): Promise<Pull>;
  edit(number: number, fields: { title?: string | undefined; body?: string | undefined }): Promise<void>;
  merge(request: MergeRequest): Promise<"MERGED" | "QUEUED">;
  close(number: number): Promise<void>;
  /** Its owner and name as they are now, if the forge has pointed to another address. */
  renamedTo(): Promise<string | null>;
  /** Where the forge has a merge queue. */
  queue?: {
    /** Why a pull request has left it unmerged, or null if it has not. */
    dropped(number: number): Promise<string | null>;
    leave(number: number): Promise<void>;
  };

  /** The newest result of each check of a commit, which is the head of `pull` if that is given. */
  checks(commit: string, pull: number | null): Promise<ForgeCheck[]>;
  /** The failing part of a check's log. Null where the forge keeps none. */
  failure(check: ForgeCheck, commit: string): Promise<string | null>;

  /** The most recently changed of the merged pull requests, newest first. */
  listMerged(count: number): Promise<MergedPull[]>;
  /** `writers` remembers who may write, for a caller that reads many pull requests. */
  reviews(number: number, writers?: Writers): Promise<PullReviews>;
  /** Answers in a note's `thread`, or with null on the pull request itself. */
  reply(number: number, thread: string | null, body: string): Promise<void>;

  issues: ForgeIssues;
}

export type Writers = Map<string, boolean>;

export type MergedPull = Pick<Pull, "number" | "author"> & { title: string };

export interface ForgeIssues {
  /**
   * The open issues with this label, oldest first. Where the forge gives a `cursor`, passing that to the next call
   * leaves out the issues that have not changed since.
   */
  labelled(label: string, cursor: string | null): Promise<{ issues: Issue[]; cursor: string | null }>;
  /** Who last put the label on it, if they may write to the repository. */
  labeller(number: number, label: string, writers: Writers): Promise<string | null>;
  /** Its own text and then its comments, each with whether its author may write. */
  notes(issue: Issue, writers: Writers): Promise<ForgeNote[]>;
  read(number: number): Promise<Issue>;
  comment(number: number, body: string): Promise<void>;
  close(number: number): Promise<void>;
}

export interface Issue {
  /** Unique on the forge. */
  id: string;
  number: number;
  title: string;
  open: boolean;
  /** Its text, as its author wrote it. */
  opening: Omit<ForgeNote, "writer">;
  /** Changes when its labels do. */
  activity: string;
}

export interface Pull {
  number: number;
  url: string;
  state: PullRequestState;
  branch: string;
  base: string;
  head: string;
  /** The name of the account that opened it. */
  author: string;
  /** Changes whenever somebody reviews or comments. */
  activity: string;
}

export interface MergeRequest {
  number: number;
  /** It is merged only if this is still its head. */
  head: string;
  base: string;
  /** Used if the base's rules allow it. */
  method: MergeMethod | null;
}

export type Check = {
  name: string;
  state: CheckState;
  url: string | null;
  summary: string | null;
};

/** `job` tells the forge's client where to find the log. */
export type ForgeCheck = Check & { job: string | null };

/** One thing that somebody has said on a pull request. */
export interface ForgeNote {
  /** Unique in the repository. */
  id: string;
  login: string;
  /** Its author may write to the repository. */
  writer: boolean;
  body: string;
  url: string | null;
  at: string;
  /** The review that it is, or is a part of. */
  review: string | null;
  verdict: "APPROVED" | "CHANGES" | null;
  /** `line` is null for a whole file. */
  place: (Omit<LineComment, "body" | "line"> & { line: number | null }) | null;
  /** The conversation that it is in, and whether it answers there or begins it. */
  thread: string | null;
  isReply: boolean;
}

export interface PullReviews {
  notes: ForgeNote[];
  /** Those with write access whose last verdict asks for changes, and has not been dismissed. */
  changesRequestedBy: string[];
}
