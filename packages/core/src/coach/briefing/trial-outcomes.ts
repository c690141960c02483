import type { Core, Directory, Run } from "../../kernel/index.ts";

const MOST = 8;

/** The trials that have ended since the project's last review began, and the rules that trials withdrew, which stay news. */
export async function trialOutcomes(core: Core, directory: Directory, run: Run): Promise<string[]> {
  const { prisma } = core.db;
  const { projectId } = run;
  const ended = await prisma.trial.findMany({
    where: { projectId, parentId: null, endedAt: { not: null }, NOT: { stopped: true, verdict: "UNCLEAR" } },
    select: {
      kind: true,
      title: true,
      agentId: true,
      verdict: true,
      summary: true,
      commitOid: true,
      endedAt: true,
    },
    orderBy: { endedAt: "desc" },
    take: 200,
  });
  if (ended.length === 0) return [];
  // A review that the server wrote by itself never started.
  const last = await prisma.run.findFirst({
    where: { projectId, kind: "REVIEW", status: "SUCCEEDED", memoryCommit: { not: null } },
    select: { startedAt: true },
    orderBy: { id: "desc" },
  });
  const since = last?.startedAt ?? new Date(0);
  return ended
    .filter(({ kind, commitOid, endedAt }) => (endedAt as Date) >= since || (kind === "RULE" && commitOid))
    .slice(0, MOST)
    .map(({ kind, title, agentId, verdict, summary }) => {
      const whose = kind === "RULE" && agentId ? ` of @${directory.actor(agentId).handle}` : "";
      return `${verdict} ${JSON.stringify(`${title}${whose}: ${summary}`)}`;
    });
}
