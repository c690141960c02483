import { isLive } from "../../board/index.ts";
import {
  type Caller,
  type Core,
  findProject,
  type LogLine,
  MAX_INT,
  MAX_PAGE,
  may,
  pageSize,
  type Run,
  refuse,
  subscription,
  type Viewer,
} from "../../kernel/index.ts";
import { findRun } from "../find-run.ts";

type LogRequest = { [K in "first" | "after" | "last" | "before"]?: number | null | undefined };

/**
 * For a viewer who can see the run. The CEO and the Coach bring HQ's prompts and rules to every project, and their logs
 * may quote them. The Coach reads the CEO's to review its work.
 */
export function mayReadLog(viewer: Viewer, { agentId }: Pick<Run, "agentId">): boolean {
  const { actor, directory } = viewer;
  if (actor.id === agentId || actor.id === directory.coach.id) return true;
  // The Coach's log holds the cases that it wrote.
  if (actor.kind === "AGENT" && agentId === directory.coach.id) return false;
  return may(viewer, "read", directory.actor(agentId).projectId as string);
}

function permitLog(viewer: Viewer, run: Pick<Run, "agentId">): void {
  if (!mayReadLog(viewer, run))
    refuse(
      "FORBIDDEN",
      "This log may quote HQ's prompts, and is for those who can see HQ. Read the task's thread.",
    );
}

export async function readLog(
  { core, viewer }: Caller,
  run: Pick<Run, "id" | "agentId">,
  request: LogRequest,
): Promise<LogLine[]> {
  permitLog(viewer, run);
  return linesOf(core, run.id, request);
}

/** Of a run or a replay. Oldest first, whichever end the page is taken from. */
export async function linesOf(
  core: Core,
  runId: string,
  { first, after, last, before }: LogRequest,
): Promise<LogLine[]> {
  if (first != null && last != null) refuse("BAD_INPUT", "Give `first` or `last`, not both.");
  const backwards = last != null || (first == null && before != null);
  const range = { gt: after ?? 0, lt: before ?? MAX_INT };
  const [direction, take] = [backwards ? "desc" : "asc", pageSize(first ?? last, MAX_PAGE)] as const;
  const { logLine, logPack } = core.db.prisma;
  const lines = await logLine.findMany({
    where: { runId, number: range },
    orderBy: { number: direction },
    take,
  });
  const mayBePacked = lines.length === 0;
  while (mayBePacked && lines.length < take) {
    const where = { runId, last: { gt: range.gt }, first: { lt: range.lt } };
    const pack = await logPack.findFirst({ where, orderBy: { first: direction } });
    if (!pack) break;
    const within = pack.lines
      .map((text, index) => ({ runId, number: pack.first + index, text }))
      .filter(({ number }) => number > range.gt && number < range.lt);
    lines.push(...(backwards ? within.reverse() : within).slice(0, take - lines.length));
    Object.assign(range, backwards ? { lt: pack.first } : { gt: pack.last });
  }
  return backwards ? lines.reverse() : lines;
}

/** The lines after `after`, then each new one. It completes with the run. */
export async function watchLog(
  caller: Caller,
  reference: string,
  after: number | null | undefined,
): Promise<AsyncIterableIterator<LogLine>> {
  const watched = await findRun(caller, reference);
  const { id, projectId } = watched;
  const { key } = caller.viewer.directory.project(projectId);
  return subscription(
    caller,
    (viewer) => {
      findProject(viewer, key);
      permitLog(viewer, watched);
    },
    async function* (watch) {
      watch.listen(`log:${id}`);
      watch.listen(`ended:${id}`);
      let cursor = after;
      do {
        const run = await findRun(caller, id);
        for (let more = true; more && !watch.closed; ) {
          const lines = await readLog(caller, run, { after: cursor });
          yield* lines;
          cursor = lines.at(-1)?.number ?? cursor;
          more = lines.length === MAX_PAGE;
        }
        if (!isLive(run)) return;
      } while (await watch.next());
    },
  );
}
