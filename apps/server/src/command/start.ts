import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { Core } from "@dugout/core/kernel";
import { ownDatabase } from "../data-directory/open-database.ts";
import { storedSecretKey, storeSecretKey } from "../data-directory/secret-key.ts";
import { provideProgram, putOnPath } from "../programs/provide-program.ts";
import type { RunningServer } from "../start-server.ts";
import type { CommandSettings, NodeRole } from "./settings.ts";
import { staySmall } from "./stay-small.ts";
import { stopSignal } from "./stop-signal.ts";

export async function start(settings: CommandSettings, sample: boolean): Promise<void> {
  let started: RunningServer | undefined;
  staySmall(() => started?.core.db.closeIdleConnections());
  // The server's code loads while PostgreSQL starts in its own process.
  const [database, { startServer }] = await Promise.all([
    ownDatabase(settings),
    import("../start-server.ts"),
  ]);
  // Everything but packing, cloning and pushing works without Git.
  await provideProgram("git").then(putOnPath, (error: Error) => console.error(error.message));
  const stopping = stopSignal();
  const stopped = once(stopping, "abort");
  try {
    const { secretKeyFault } = await import("../data-directory/sealed-keys.ts");
    const { dataDir } = settings;
    const secretKey = settings.secretKey ?? storedSecretKey(dataDir) ?? storeSecretKey(dataDir);
    // The sample acts as the admin through the public API, with a token that ends with this process.
    const adminToken = settings.adminToken ?? (sample ? randomBytes(32).toString("base64url") : undefined);
    const { backUpBeforeUpgrade, backUpDaily } = await import("../backup/own-backups.ts");
    const backups = settings.soleNode &&
      settings.backups > 0 && { dataDir, url: database.url, keep: settings.backups };
    const before = backups && (await backUpBeforeUpgrade(backups));
    if (before) console.log(`Upgrading the data. The backup from before is ${before}`);
    const server = await startServer({ ...settings, databaseUrl: database.url, secretKey, adminToken });
    started = server;
    const url = settings.publicUrl ?? server.url;
    database.holder.url = url;

    const keyFault = await secretKeyFault(server.core.db, { dataDir, secretKey });
    if (keyFault) console.error(keyFault);
    const advice = await howToSignIn(server.core, url, { role: settings.role, sample });
    console.log(`Dugout is listening on ${server.url}, with its data in ${dataDir}`);
    console.log(advice);
    if (sample && adminToken) tellSample(server, adminToken, stopping);
    const warn = (error: Error): void =>
      server.core.log.warn({ reason: error.message }, "the daily backup failed");
    if (backups) stopping.addEventListener("abort", backUpDaily(backups, warn));

    await stopped;
    // Whoever presses Ctrl-C is waiting. Runs that are cut short start again, at the cost of no attempt.
    await server.stop({ awaitRuns: stopping.reason === "SIGTERM" });
  } finally {
    await database.close();
  }
  process.exit(0);
}

async function howToSignIn(
  core: Core,
  origin: string,
  { role, sample }: { role: NodeRole; sample: boolean },
): Promise<string> {
  // A new link would end the one that another node has printed.
  if (role === "worker") return "Sign in with another node, since a worker serves no pages.";
  const link = await (await import("./link.ts")).firstLink(core, origin);
  if (!link) {
    const way = core.settings.singleSignOn ? "single sign-on or your password" : "your password";
    return `Sign in with ${way}, or run \`dugout link\`.`;
  }
  // The first-run page opens by itself only while there is no project, and the sample makes one.
  return `Sign in with this one-time link: ${sample ? link.replace("#", "?next=/welcome#") : link}`;
}

function tellSample({ core, url }: RunningServer, token: string, signal: AbortSignal): void {
  import("../sample/start-sample.ts")
    .then(({ startSample }) => startSample({ core, url, token, print: console.log, signal }))
    .catch((error: Error) => signal.aborted || console.error(`The sample stopped early: ${error.message}`));
}
