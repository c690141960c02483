// The backups that Dugout takes unasked of a private cluster. An outside database has its owner's.
import { mkdir, readdir, rm, stat, statfs } from "node:fs/promises";
import { join } from "node:path";
import { clusterFolder } from "../data-directory/open-database.ts";
import { withConnection } from "../postgres/connect.ts";
import { appliedMigrations, knownMigrations, refuseNewer } from "../postgres/migrate.ts";
import { SetupError } from "../setup-error.ts";
import { writeBackup } from "./write-backup.ts";

export interface OwnBackups {
  dataDir: string;
  url: string;
  /** How many of each kind stay. */
  keep: number;
}

type Kind = "daily" | "upgrade";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** What PostgreSQL must still have once the backup is written. */
const SPARE_BYTES = 500e6;

/** The backup's file, if this start is about to migrate existing data. */
export async function backUpBeforeUpgrade(backups: OwnBackups): Promise<string | undefined> {
  const applied = await withConnection(backups.url, appliedMigrations);
  refuseNewer(applied, "This data");
  if (applied.length === 0 || applied.length === knownMigrations().length) return undefined;
  return take(backups, "upgrade").catch((error: Error) => {
    throw new SetupError(
      `Nothing was upgraded, because the backup before it failed. ${error.message} To upgrade without one, set DUGOUT_BACKUPS=0.`,
    );
  });
}

/** Looks now and then each hour, so that a machine which is often off gets its backups too. Returns the function that stops. */
export function backUpDaily(backups: OwnBackups, onFailure: (error: Error) => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  const look = async (): Promise<void> => {
    const newest =
      (await filesOf(backups, "daily")).at(-1) ?? join(clusterFolder(backups.dataDir), "PG_VERSION");
    if (Math.abs(Date.now() - (await stat(newest)).mtimeMs) >= DAY_MS) await take(backups, "daily");
  };
  const keepLooking = (): void => {
    void look()
      .catch(onFailure)
      .then(() => timer?.refresh());
  };
  timer = setTimeout(keepLooking, HOUR_MS).unref();
  keepLooking();
  return () => {
    clearTimeout(timer);
    timer = undefined;
  };
}

async function take(backups: OwnBackups, kind: Kind): Promise<string> {
  const folder = folderOf(backups);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // Another `.partial` may be a backup that the operator is taking.
  const abandoned = (await readdir(folder)).filter((name) => /^(daily|upgrade)-.*\.partial$/.test(name));
  for (const name of abandoned) await rm(join(folder, name));
  const earlier = await filesOf(backups, kind);
  await requireRoom(folder, earlier.at(-1));

  const moment = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  const file = join(folder, `${kind}-${moment}Z.backup`);
  await withConnection(backups.url, (client) => writeBackup(client, file));
  const older = earlier.filter((each) => each !== file);
  for (const old of older.slice(0, Math.max(0, older.length + 1 - backups.keep))) await rm(old);
  return file;
}

/** A backup that filled the disk would stop the database that it protects. */
async function requireRoom(folder: string, last: string | undefined): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= SPARE_BYTES + (last ? (await stat(last)).size : 0)) return;
  throw new SetupError(`The disk of ${folder} has too little room for a backup: make room on it.`);
}

/** Oldest first. Files that somebody else put there have other names, and are left alone. */
async function filesOf(backups: OwnBackups, kind: Kind): Promise<string[]> {
  const names = await readdir(folderOf(backups)).catch(() => []);
  const own = new RegExp(`^${kind}-\\d{4}-\\d\\d-\\d\\dT\\d{6}Z\\.backup$`);
  return names
    .filter((name) => own.test(name))
    .sort()
    .map((name) => join(folderOf(backups), name));
}

function folderOf({ dataDir }: OwnBackups): string {
  return join(dataDir, "backups");
}
