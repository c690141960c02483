import { join } from "node:path";
import type { CommandSettings } from "../command/settings.ts";
import { clusterSocket } from "../postgres/cluster-socket.ts";
import { clusterMajor, startPrivateCluster } from "../postgres/private-cluster.ts";
import { settleSslMode } from "../postgres/ssl-mode.ts";
import { SetupError } from "../setup-error.ts";
import { findHolder, type Holder, lockDataDirectory } from "./lock.ts";

export type OpenDatabase = { url: string; holder?: Holder | undefined; close(): Promise<void> };

export function clusterFolder(dataDir: string): string {
  return join(dataDir, "postgres");
}

/** Takes the data directory for this process alone, and starts its cluster unless an outside database is set. */
export async function ownDatabase(settings: CommandSettings): Promise<OpenDatabase & { holder: Holder }> {
  const { dataDir } = settings;
  const databaseUrl = settings.databaseUrl && (await settleSslMode(settings.databaseUrl));
  const { holder, release } = await lockDataDirectory(dataDir);
  if (databaseUrl) return { url: databaseUrl, holder, close: async () => release() };
  const cluster = await startPrivateCluster(clusterFolder(dataDir)).catch((error: unknown) => {
    release();
    throw error;
  });
  return { url: cluster.url, holder, close: () => cluster.stop().finally(release) };
}

/** Lends `work` the database of an existing Dugout, whether that is running or not. */
export async function withDatabase<T>(
  settings: CommandSettings,
  work: (database: OpenDatabase) => Promise<T>,
): Promise<T> {
  const database = await visit(settings);
  return work(database).finally(database.close);
}

async function visit(settings: CommandSettings): Promise<OpenDatabase> {
  const { dataDir, databaseUrl } = settings;
  const holder = await findHolder(dataDir);
  if (databaseUrl) return { url: await settleSslMode(databaseUrl), holder, close: async () => {} };
  if (!clusterMajor(clusterFolder(dataDir))) throw noDataError(settings);
  if (!holder) return ownDatabase(settings);
  const { url, release } = clusterSocket(clusterFolder(dataDir));
  return { url, holder, close: async () => release() };
}

export function noDataError({ dataDir, databaseUrl }: CommandSettings): SetupError {
  const place = databaseUrl ? "the database of DUGOUT_DATABASE_URL" : dataDir;
  return new SetupError(
    `This user finds no Dugout data in ${place}: use the user, --data-dir and DUGOUT_DATABASE_URL that \`dugout start\` has.`,
  );
}
