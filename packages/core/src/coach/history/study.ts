import { isLive, LIVE } from "../../board/index.ts";
import type { Core, Filter, Row, Run } from "../../kernel/index.ts";

export type HistoryStudy = Row<"HistoryStudy">;

/** What somebody with write access said in the review of a merged pull request. */
export type PastComment = {
  /** Short, since the Coach cites it: `12.3` is the third of pull request 12. */
  id: string;
  pull: number;
  title: string;
  login: string;
  url: string | null;
  path: string | null;
  /** The line that it is about. */
  code: string | null;
  body: string;
};

export type LeftOut = { outsiders: number; bots: number; ownWork: number; noRoom: number };

export type StudyLesson = { proposalId: string; text: string; commentIds: string[] };

export const studyStatuses = ["ESTIMATED", "PENDING", "FINISHED", "UNFINISHED"] as const;

export function commentsOf(study: Pick<HistoryStudy, "comments">): PastComment[] {
  return study.comments as PastComment[];
}

export function leftOutOf(study: HistoryStudy): LeftOut {
  return study.leftOut as LeftOut;
}

export function lessonsOfStudy(study: HistoryStudy): StudyLesson[] {
  return study.lessons as StudyLesson[];
}

export function liveStudyRuns(projectId: string): Filter<"Run"> {
  return { projectId, taskId: null, kind: "HISTORY", ...LIVE };
}

/** A study cannot be replaced while its run lives, so that run's is the project's one without a summary. */
export function studyOfRun(core: Core, { projectId }: Run): Promise<HistoryStudy> {
  return core.db.prisma.historyStudy.findFirstOrThrow({ where: { projectId, summary: null } });
}

/** `runId` is null while the run waits for the Coach to connect. */
export async function standingOf(
  core: Core,
  { projectId, startedAt, summary, runId }: HistoryStudy,
): Promise<{ status: (typeof studyStatuses)[number]; runId: string | null }> {
  if (summary !== null) return { status: "FINISHED", runId };
  if (!startedAt) return { status: "ESTIMATED", runId: null };
  const runs = await core.db.prisma.run.findMany({
    where: { projectId, taskId: null, kind: "HISTORY", createdAt: { gte: startedAt } },
    orderBy: { id: "desc" },
  });
  const shown = runs.find(({ status }) => status !== "WAITING");
  return { status: runs.some(isLive) ? "PENDING" : "UNFINISHED", runId: shown?.id ?? null };
}
