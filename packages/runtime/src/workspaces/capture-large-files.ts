import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { newId, refuse } from "@dugout/core/kernel";
import { hasObject, newLargeFiles, placeOfObject } from "../forges/large-files.ts";
import type { Mirror } from "../forges/mirror.ts";
import type { Folders } from "../sandbox/confinement.ts";
import { runProgram } from "../sandbox/run-program.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";

const SECONDS = 600;
/** Arguments: a number of bytes, the file to write, and the command whose output that is. */
const COPY = 'size=$1 target=$2; shift 2; "$@" | head -c "$size" > "$target"';

/** Copies the LFS objects that new commits point at from a checkout into the mirror, and checks each against its name. */
export async function captureLargeFiles(
  sandboxes: Sandboxes,
  folders: Folders,
  mirror: Mirror,
  head: string,
): Promise<void> {
  let room = sandboxes.watchdog.limits.diskMb * 1024 * 1024;
  for (const { oid, size } of await newLargeFiles(mirror, head)) {
    if (hasObject(mirror, oid)) continue;
    const [aside, target] = [
      join(mirror.folder, "lfs", `captured-${newId()}`),
      join(mirror.folder, placeOfObject(oid)),
    ];
    await mkdir(dirname(target), { recursive: true });
    try {
      const read = await sandboxes.commandLine(folders, ["cat", join(".git", placeOfObject(oid))]);
      const copy = ["/bin/sh", "-c", COPY, "sh", `${Math.min(size, room)}`, aside, ...read];
      await runProgram(copy, { env: { PATH: process.env.PATH }, seconds: SECONDS });
      const copied = (await stat(aside)).size;
      // A pointer that came from elsewhere, or a text that quotes one, has no object here.
      if (copied === 0 && room > 0) continue;
      room -= copied;
      const digest = createHash("sha256");
      await pipeline(createReadStream(aside), digest);
      if (digest.digest("hex") !== oid)
        refuse(
          "UNAVAILABLE",
          `The LFS object ${oid.slice(0, 12)} in the checkout is damaged, or passes the limit on disk. Commit its file again.`,
        );
      await rename(aside, target);
    } finally {
      await rm(aside, { force: true });
    }
  }
}
