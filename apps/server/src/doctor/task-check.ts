import { taskKey, waitingOnText } from "@dugout/core/board";
import { type Database, readDirectory } from "@dugout/core/kernel";
import { findQuietTasks } from "@dugout/core/schedule";
import type { CommandSettings } from "../command/settings.ts";
import { clusterFolder, withDatabase } from "../data-directory/open-database.ts";
import { withConnection } from "../postgres/connect.ts";
import { appliedMigrations, knownMigrations } from "../postgres/migrate.ts";
import { clusterMajor } from "../postgres/private-cluster.ts";
import { withStore } from "../postgres/with-store.ts";
import { SetupError } from "../setup-error.ts";

/** Lists the open tasks that nothing will move. */
export async function checkTasks(settings: CommandSettings): Promise<string> {
  if (!settings.databaseUrl && !clusterMajor(clusterFolder(settings.dataDir))) return "there are none yet";
  return withDatabase(settings, async ({ url }) => {
    if ((await withConnection(url, appliedMigrations)).length !== knownMigrations().length)
      throw new SetupError("They cannot be checked until this version has started on the database.");
    const lines = await withStore(url, describeQuietTasks);
    if (lines.length === 0) return "none has gone quiet";
    const advice =
      "Nothing will move these, and they are in nobody's inbox. Comment on each, or press Run now:";
    throw new SetupError([advice, ...lines].join("\n       "));
  });
}

async function describeQuietTasks(db: Database): Promise<string[]> {
  const directory = await readDirectory(db);
  if (!directory) return describeQuietTasks(db);
  return (await findQuietTasks(db, directory)).map(
    (task) =>
      `${taskKey(directory, task)} is ${task.status}. ${waitingOnText(directory, task) ?? "It has no run."}`,
  );
}
