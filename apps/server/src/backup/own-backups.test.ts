import { existsSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCommand, spawnCommand, startCommand, temporaryFolder } from "@dugout/testkit/command";
import pg from "pg";
import { afterAll, beforeAll, expect, it } from "vitest";
import { clusterFolder } from "../data-directory/open-database.ts";
import { clusterSocket } from "../postgres/cluster-socket.ts";
import { inTransaction } from "../postgres/connect.ts";
import { applyMigrations, knownMigrations } from "../postgres/migrate.ts";
import { startPrivateCluster } from "../postgres/private-cluster.ts";
import { verifyArchive } from "./archive.ts";

const dataDir = temporaryFolder();
const folder = join(dataDir, "backups");
const released = knownMigrations().slice(0, 9);
let dugout;

beforeAll(async () => {
  const cluster = await startPrivateCluster(clusterFolder(dataDir));
  await inTransaction(cluster.url, (client) => applyMigrations(client, released));
  await cluster.stop();
});
afterAll(() => dugout?.stop());

it("upgrades nothing while the backup before it cannot be written", async () => {
  writeFileSync(folder, "In the way");
  const { code, output } = await runCommand(["start", "--port", "0", "--data-dir", dataDir]);
  expect([code, output]).toEqual([1, expect.stringContaining("Nothing was upgraded")]);
  rmSync(folder);
});

it("keeps the data from before an upgrade, and takes no daily backup on its first day", async () => {
  dugout = await startCommand({ dataDir });
  const [, file] = /The backup from before is (.*)/.exec(dugout.output());
  expect((await verifyArchive(file)).migrations).toEqual(released);
  await dugout.stop();
  expect(readdirSync(folder)).toEqual([expect.stringMatching(/^upgrade-/)]);
});

it("takes one a day, keeps the newest three, and leaves other files alone", async () => {
  const [upgrade] = readdirSync(folder);
  const old = [1, 2, 3].map((day) => `daily-2020-01-0${day}T000000Z.backup`);
  for (const name of [...old, "daily-mine.backup", "mine.backup.1.partial", `${old[0]}.1.partial`]) {
    writeFileSync(join(folder, name), "");
    utimesSync(join(folder, name), new Date("2020-01-03"), new Date("2020-01-03"));
  }
  dugout = await startCommand({ dataDir });
  await expect.poll(() => existsSync(join(folder, old[0]))).toBe(false);
  const names = readdirSync(folder).sort();
  expect(names).toEqual([
    old[1],
    old[2],
    expect.stringMatching(/^daily-2/),
    "daily-mine.backup",
    "mine.backup.1.partial",
    upgrade,
  ]);
  expect((await verifyArchive(join(folder, names[2]))).migrations).toEqual(knownMigrations());
  expect(dugout.output()).not.toContain("Upgrading");
});

it("leaves no partial file when a backup is killed", async () => {
  const { url, release } = clusterSocket(clusterFolder(dataDir));
  const blocker = new pg.Client(url);
  await blocker.connect();
  await blocker.query('BEGIN; LOCK "SignInAccount"');
  const target = temporaryFolder();
  const backup = spawnCommand(["backup", join(target, "mine.backup"), "--data-dir", dataDir]);
  await expect.poll(() => readdirSync(target)).toEqual([expect.stringContaining(".partial")]);
  await backup.kill();
  await expect.poll(() => readdirSync(target)).toEqual([]);
  await blocker.end();
  release();
});
