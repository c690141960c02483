// A disk like a cloud's: a library, preloaded into PostgreSQL, that adds 3 ms to each fdatasync. Linux only.
import { execFileSync } from "node:child_process";
import {
  chmodSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { providePostgres } from "@dugout/server/postgres";

const SOURCE = `
#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int fdatasync(int file) {
  struct timespec left = { 0, 3000000 };
  while (nanosleep(&left, &left) && errno == EINTR);
  return syscall(SYS_fdatasync, file);
}`;

let library: string | undefined;

/**
 * Slows every private cluster that this process or its children start, until the returned function is called. A cluster
 * inherits no variables, so a `postgres` that preloads the library is put first on the PATH.
 */
export async function useSlowDisk(): Promise<() => void> {
  if (library) return () => {};
  const { bin } = await providePostgres();
  const folder = mkdtempSync(join(tmpdir(), "dugout-slow-disk-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  chmodSync(folder, 0o755);
  library = join(folder, "slow-disk.so");
  execFileSync("cc", ["-shared", "-fPIC", "-xc", "-o", library, "-"], { input: SOURCE });
  for (const program of readdirSync(bin))
    if (program !== "postgres") symlinkSync(join(bin, program), join(folder, program));
  const script = `#!/bin/sh\nLD_PRELOAD='${library}' exec '${join(bin, "postgres")}' "$@"\n`;
  writeFileSync(join(folder, "postgres"), script, { mode: 0o755 });
  const { PATH } = process.env;
  process.env.PATH = [folder, PATH].join(delimiter);
  return () => {
    process.env.PATH = PATH;
    library = undefined;
  };
}

/** For a Node program that starts a PostgreSQL of its own, which inherits no variables either. Empty on the usual disk. */
export function slowDiskVariables(): Record<string, string> {
  if (!library) return {};
  const hook = `${library}.cjs`;
  writeFileSync(
    hook,
    `const processes = require("node:child_process"), { spawn } = processes;
    processes.spawn = (program, args, options) => spawn(program, args, program.endsWith("/postgres")
      ? { ...options, env: { ...options.env, LD_PRELOAD: ${JSON.stringify(library)} } } : options);
    require("node:module").syncBuiltinESMExports();`,
  );
  return { NODE_OPTIONS: `--require ${hook}` };
}

/** Fails if the slow disk is in use, and the cluster somewhere in `folder` runs without it. */
export function requireSlowDisk(folder: string): void {
  if (!library) return;
  const file = execFileSync("find", [folder, "-name", "postmaster.pid"], { encoding: "utf8" }).trim();
  const pid = Number.parseInt(readFileSync(file, "utf8"), 10);
  // Only the process's own user may read its map, even where root starts it.
  const { uid, gid } = statSync(file);
  if (!execFileSync("cat", [`/proc/${pid}/maps`], { uid, gid, cwd: "/", encoding: "utf8" }).includes(library))
    throw new Error(`The PostgreSQL in ${folder} has not loaded the slow disk.`);
}
