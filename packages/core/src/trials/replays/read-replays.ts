import {
  type Caller,
  type Core,
  type LogLine,
  notFound,
  type Replay,
  standingIn,
  storable,
} from "../../kernel/index.ts";
import { linesOf, mayReadLog, shortened } from "../../runs/index.ts";

const LINE_CHARACTERS = 16_000;
const LOG_CHARACTERS = 2_000_000;

/** A replay shows its case, and so exists only for people. */
export async function findReplay({ core, viewer }: Caller, id: string): Promise<Replay> {
  const replay = await core.db.prisma.replay.findUnique({ where: { id: id.trim() } });
  const visible = replay && viewer.actor.kind === "PERSON" && standingIn(viewer, replay.projectId);
  return visible ? replay : notFound("replay", id.trim());
}

/** Oldest first. Empty for those who may not read the log of its run. */
export async function readReplayLog(
  { core, viewer }: Caller,
  { id, runId }: Replay,
  { first, after }: { first?: number | null | undefined; after?: number | null | undefined },
): Promise<LogLine[]> {
  const run = await core.db.prisma.run.findUnique({ where: { id: runId }, select: { agentId: true } });
  return run && mayReadLog(viewer, run) ? linesOf(core, id, { first, after }) : [];
}

/** Begins the log of a replay's present start, in place of any earlier one. Returns what adds lines, which must be masked. */
export async function beginReplayLog(
  core: Core,
  replay: Replay,
): Promise<(lines: string[]) => Promise<void>> {
  const { logLine } = core.db.prisma;
  if (replay.starts > 1) await logLine.deleteMany({ where: { runId: replay.id } });
  let [number, room] = [0, LOG_CHARACTERS];
  return async (lines) => {
    const data = lines.flatMap((line) => {
      if (room < 0) return [];
      const kept = storable(shortened(line, LINE_CHARACTERS));
      room -= kept.length + 100;
      const text = room < 0 ? "[The log is cut here: it has reached the limit for a replay.]" : kept;
      return [{ runId: replay.id, number: ++number, text }];
    });
    if (data.length > 0) await logLine.createMany({ data, skipDuplicates: true });
  };
}
