import { type Core, limitsOf, secondsAfter } from "../../kernel/index.ts";
import { listCases } from "../../trials/index.ts";
import { expireLogs, packLog, unpackedLogs } from "./sql.ts";

/** Large enough for PostgreSQL's compression to find the repeats, and small enough to read for one page. */
const PACK_BYTES = 256 * 1024;
const SETTLED_SECONDS = 3600;
/** The sweep waits meanwhile, so a backlog is left for later heartbeats. */
const PACKING_MS = 3000;

/** Packs the logs of ended runs and replays, and deletes those that an admin has given an expiry. */
export async function tidyLogs(core: Core): Promise<void> {
  const ago = (seconds: number): Date => secondsAfter(core.clock.now(), -seconds);
  const until = performance.now() + PACKING_MS;
  for (const { id } of await core.db.query(unpackedLogs({ endedBefore: ago(SETTLED_SECONDS) }))) {
    await core.db.query(packLog({ runId: id, packBytes: PACK_BYTES }));
    if (performance.now() > until) break;
  }

  for (const project of (await core.directories.fresh()).rows.projects) {
    const { logDays } = limitsOf(project);
    if (logDays === 0) continue;
    const spared = (await listCases(core, project)).map(({ runId }) => runId);
    const notice = `[This log was deleted after ${logDays} ${logDays === 1 ? "day" : "days"}, as the project's limits ask.]`;
    await core.db.query(
      expireLogs({ projectId: project.id, endedBefore: ago(logDays * 86_400), spared, notice }),
    );
  }
}
