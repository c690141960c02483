import { openRedis } from "@dugout/runtime/redis";
import { refuseUnnamedCluster } from "../cluster/check-redis.ts";
import type { CommandSettings } from "../command/settings.ts";
import { clusterFolder, withDatabase } from "../data-directory/open-database.ts";
import { secretKeyFault } from "../data-directory/sealed-keys.ts";
import { storedSecretKey } from "../data-directory/secret-key.ts";
import { withConnection } from "../postgres/connect.ts";
import { findPostgres, postgresPackages } from "../postgres/installations.ts";
import { appliedMigrations, knownMigrations, refuseNewer } from "../postgres/migrate.ts";
import { clusterMajor } from "../postgres/private-cluster.ts";
import { withStore } from "../postgres/with-store.ts";
import { installAdvice } from "../programs/install.ts";
import { SetupError } from "../setup-error.ts";
import { serverFacts } from "./sql.ts";

export async function checkDatabase(settings: CommandSettings): Promise<string> {
  if (!settings.databaseUrl) {
    const major = clusterMajor(clusterFolder(settings.dataDir));
    const installation = findPostgres(major);
    const packages = postgresPackages(major);
    if (!installation) throw new SetupError(`${packages.title} is missing: ${installAdvice(packages)}.`);
    if (!major) return `version ${installation.major}; the first start makes a private cluster`;
  }

  return withDatabase(settings, async ({ url }) => {
    const applied = await withConnection(url, appliedMigrations);
    refuseNewer(applied, "This data");
    return withStore(url, async (db) => {
      const facts = await db.first(serverFacts());
      if (!facts?.durable)
        throw new SetupError("A crash could lose writes: turn on fsync and synchronous_commit.");
      if (!facts.hasTrigrams)
        throw new SetupError("pg_trgm is missing: install PostgreSQL's contrib package.");
      if (!facts.knowsScripts) {
        throw new SetupError(
          "Search would miss letters outside ASCII: use a database with LC_CTYPE 'C.UTF-8'.",
        );
      }
      const secretKey = settings.secretKey ?? storedSecretKey(settings.dataDir) ?? "";
      const keyFault = applied.length > 0 && (await secretKeyFault(db, { ...settings, secretKey }));
      if (keyFault) throw new SetupError(keyFault);
      const pending = knownMigrations().length - applied.length;
      return `version ${facts.version}, ${pending ? `${pending} migrations for the next start` : "up to date"}`;
    });
  });
}

export async function checkRedis({ redisUrl }: CommandSettings): Promise<string> {
  if (!redisUrl) return "not set, and not needed for one node";
  const redis = openRedis(redisUrl, { lazyConnect: true, once: true, commandTimeout: 5000 });
  let reason: string | undefined;
  redis.on("error", (error: Error) => {
    reason ??= error.message;
  });
  try {
    await redis.connect();
    await refuseUnnamedCluster(redis);
    return `version ${/redis_version:(\S+)/.exec(await redis.info("server"))?.[1]}`;
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(
      `Redis does not answer (${reason ?? (error as Error).message}): check DUGOUT_REDIS_URL, and that it is running.`,
    );
  } finally {
    redis.disconnect();
  }
}
