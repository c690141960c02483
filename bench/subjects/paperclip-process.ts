import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { freePort } from "@dugout/testkit/services";
import { slowDiskVariables } from "@dugout/testkit/slow-disk";
import { send } from "../harness/http.ts";

const VERSION = "2026.916.1";
const NOBODY = 65534;

/** Outside the checkout, and kept between runs. */
export const peerFolder = process.env.BENCH_PEER_DIR ?? join(tmpdir(), "dugout-bench-peer");
const PATH = [join(peerFolder, "node/bin"), process.env.PATH].join(delimiter);

export interface PaperclipProcess {
  url: string;
  pid: number;
  /** From spawning it until it was healthy. */
  startSeconds: number;
  stop(): Promise<void>;
}

/** Paperclip needs Node 24, which comes from conda-forge where this Node is older. */
export function installPaperclip(): void {
  if (existsSync(join(peerFolder, "node_modules/.bin/paperclipai"))) return;
  console.log(`Installing Paperclip ${VERSION} in ${peerFolder}…`);
  mkdirSync(peerFolder, { recursive: true });
  const run = (program: string, ...args: string[]): unknown =>
    execFileSync(program, args, { cwd: peerFolder, env: { ...process.env, PATH }, stdio: "inherit" });
  if (Number.parseInt(process.versions.node, 10) < 24)
    run("micromamba", "create", "-qy", "-p", "./node", "-c", "conda-forge", "nodejs=24");
  run("npm", "install", "--prefix", ".", "--loglevel=error", `paperclipai@${VERSION}`);
}

/** A data folder that Paperclip, which refuses to run as root, can write. */
export function paperclipHome(): { home: string; remove(): void } {
  const home = mkdtempSync(join(tmpdir(), "dugout-bench-paperclip-"));
  if (process.getuid?.() === 0) chownSync(home, NOBODY, NOBODY);
  return { home, remove: () => rmSync(home, { recursive: true, force: true, maxRetries: 10 }) };
}

export async function startPaperclip(home: string): Promise<PaperclipProcess> {
  const dataDir = join(home, "data");
  const port = await freePort();
  const command = existsSync(dataDir) ? ["run"] : ["onboard", "--yes", "--no-install-service"];
  const start = performance.now();
  const child = spawn(
    join(peerFolder, "node_modules/.bin/paperclipai"),
    [...command, "--data-dir", dataDir],
    {
      cwd: home,
      stdio: "ignore",
      detached: true,
      ...(process.getuid?.() === 0 && { uid: NOBODY, gid: NOBODY }),
      env: {
        PATH,
        ...slowDiskVariables(),
        HOME: home,
        HOST: "127.0.0.1",
        PORT: String(port),
        DO_NOT_TRACK: "1",
        PAPERCLIP_TELEMETRY_DISABLED: "1",
        PAPERCLIP_UPDATE_CHECK: "0",
        PAPERCLIP_ANNOUNCEMENTS_ENABLED: "false",
        PAPERCLIP_NO_BROWSER: "1",
      },
    },
  );
  const exited = once(child, "exit");
  const url = `http://127.0.0.1:${port}`;
  const pid = child.pid as number;
  // A Paperclip whose connections have deadlocked ignores SIGTERM. Its PostgreSQL is in the same process group.
  const stop = async (): Promise<void> => {
    if (child.exitCode !== null) return;
    process.kill(-pid, "SIGTERM");
    const lastResort = setTimeout(() => process.kill(-pid, "SIGQUIT"), 10_000);
    await exited;
    clearTimeout(lastResort);
  };
  const healthy = (): Promise<boolean> =>
    send<{ status: string }>("GET", `${url}/api/health`).then(
      ({ status }) => status === "ok",
      () => false,
    );
  while (!(await healthy())) {
    if (child.exitCode !== null || performance.now() - start > 300_000) {
      await stop();
      throw new Error("Paperclip did not start.");
    }
    await delay(25);
  }
  return { url, pid, startSeconds: (performance.now() - start) / 1000, stop };
}
