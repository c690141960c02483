import { removeExpiredUploads } from "../board/index.ts";
import { catchUpReviews, rotateRetrospectives } from "../coach/index.ts";
import type { Core } from "../kernel/index.ts";
import { removeExpiredPairings } from "../team/index.ts";
import { tryNewRules } from "../trials/index.ts";
import { heartbeat, takeHeartbeat } from "./heartbeat.ts";
import { watchDisk } from "./storage/disk.ts";
import { tidyLogs } from "./storage/tidy-logs.ts";
import { restartWatch, sweep } from "./sweep.ts";

/** Does whatever the clock says is due. Any number of nodes may tick at once. */
export async function tick(core: Core): Promise<void> {
  try {
    await sweep(core);
  } catch (error) {
    restartWatch(core);
    throw error;
  }
  // A node may die between a write and its signal, and Redis may lose one.
  if (core.settings.soleNode)
    for (const topic of ["workspaces", "webhooks", "notifications"] as const) core.signals.receive(topic, []);
  else core.signals.resync();
  await tryNewRules(core);
  await watchDisk(core).catch((err) => core.log.warn({ err }, "could not look at the disk"));
  if (!(await takeHeartbeat(core))) return;
  await removeExpiredUploads(core);
  await removeExpiredPairings(core);
  for (const project of (await core.directories.fresh()).rows.projects) {
    if (project.archived) continue;
    await heartbeat(core, project)
      .then(() => catchUpReviews(core, project))
      .catch((err) => core.log.error({ err, project: project.key }, "a heartbeat failed"));
  }
  await rotateRetrospectives(core);
  await tidyLogs(core);
}
