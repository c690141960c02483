import { dropRun, liveRunsOf, secretLikeWords, tracesOf } from "../../board/index.ts";
import { type Draft, type Entry, type Erasure, idsOf, padded, type Task } from "../../kernel/index.ts";
import { triggersOfEach } from "../briefing/triggers.ts";
import { runsThatMention } from "../sql.ts";

const RUNS_AT_ONCE = 128;
const LINES_AT_ONCE = 100;
const MOST_CLUES = 20;
/** Plain enough to read the same however it is escaped. */
const PLAIN_PHRASE = /[\p{L}\d][\p{L}\d ,.-]{7,30}/u;

/** A run that has not started loses the wakes that were only this comment's. One that waits for an answer keeps its own. */
export async function dropWakesOf(draft: Draft, task: Task, comment: Entry): Promise<void> {
  const pending = (await liveRunsOf(draft, task)).filter(({ status }) => status !== "RUNNING");
  if (comment.woke.length === 0 || pending.length === 0) return;
  const triggers = await triggersOfEach(draft.core, pending);
  for (const [index, run] of pending.entries()) {
    if (idsOf(triggers[index] ?? []).join() !== comment.id) continue;
    const reasons = run.reasons.filter((reason) => reason !== "MENTION" && reason !== "COMMENT");
    if (reasons.length > 0) draft.update("Run", run, { reasons });
    else dropRun(draft, task, run, "The comment that woke it was deleted.");
  }
}

/**
 * Goes through the briefing, log and note of every run that may have seen the comment: those on its task, and any
 * other of its project or HQ that names the task or quotes from it.
 */
export async function eraseFromRuns(erasure: Erasure): Promise<void> {
  const { core, task, key, comment, texts, rewrite } = erasure;
  const { prisma } = core.db;
  const projectId = { in: [task.projectId, (await core.directories.known()).hq.id] };

  // First, so that no line can be added behind the search.
  const live = await prisma.run.findMany({ where: { projectId, endedAt: null }, select: { id: true } });
  await prisma.lease.updateMany({
    where: { id: { in: padded(idsOf(live)) }, NOT: { erased: { has: comment.id } } },
    data: { erased: { push: [comment.id, ...tracesOf(core, texts)] } },
  });

  const quotes = [
    ...texts.flatMap(secretLikeWords),
    ...texts.flatMap((text) => PLAIN_PHRASE.exec(text) ?? []),
  ];
  const clues = [comment.id, `${key} `, ...[...new Set(quotes)].slice(0, MOST_CLUES)];
  const patterns = clues.map((clue) => `%${clue.replace(/[\\%_]/g, "\\$&")}%`);
  const since = [{ endedAt: null }, { endedAt: { gte: comment.createdAt } }];
  for (let after = ""; ; ) {
    const runs = await prisma.run.findMany({
      where: { projectId, id: { gt: after }, startedAt: { not: null }, OR: since },
      select: { id: true },
      orderBy: { id: "asc" },
      take: RUNS_AT_ONCE,
    });
    if (runs.length === 0) return;
    const ids = idsOf(
      await core.db.query(runsThatMention({ runIds: idsOf(runs), taskId: task.id, patterns })),
    );
    await rewrite("Briefing", { id: { in: padded(ids) } }, ["text"]);
    await rewrite("Run", { id: { in: padded(ids) } }, ["note", "error"]);
    for (const id of ids) await eraseFromLog(erasure, id);
    // After the lines, which may have been packed meanwhile.
    await rewrite("LogPack", { runId: { in: padded(ids) } }, ["lines"]);
    after = runs.at(-1)?.id as string;
  }
}

export async function eraseFromLog({ core, erase }: Erasure, runId: string): Promise<void> {
  const { logLine } = core.db.prisma;
  for (let after = 0, more = true; more; ) {
    const where = { runId, number: { gt: after } };
    const lines = await logLine.findMany({ where, orderBy: { number: "asc" }, take: LINES_AT_ONCE });
    more = lines.length === LINES_AT_ONCE;
    for (const line of lines) {
      const text = erase(line.text);
      // Another erasure may have changed the line meanwhile. Reading goes on from that line.
      if (text !== line.text && (await logLine.updateMany({ where: line, data: { text } })).count === 0) {
        more = true;
        break;
      }
      after = line.number;
    }
  }
}
