import { z } from "zod";
import { operation, reference } from "../../kernel/index.ts";
import { readContents } from "../files/blobs.ts";
import { refuseFile, tidyPath } from "../files/layout.ts";
import { findFile } from "../files/read-files.ts";
import { pointOf, resolveOid } from "../files/snapshots.ts";
import { Lineage, pathOnRoster } from "../history/lineage.ts";
import { type MemoryChange, writeFiles } from "./write-memory.ts";

/**
 * A write of the file as it was at `from`, by whoever may write it. `path` is the one that it had then, or failing
 * that the one that it has now. Either way it is written where it lies now.
 */
export const restoreFile = operation(
  z.object({ path: reference.overwrite(tidyPath), from: reference, base: reference }),
  async (caller, { path, from, base }): Promise<MemoryChange> => {
    const { core } = caller;
    let file = await findFile(caller, path, from);
    const lineage = await Lineage.of(core, path);
    if (!file) {
      const { number } = await pointOf(core, await resolveOid(caller, from));
      const then = lineage.pathIn(number, path);
      file = then === null ? null : await findFile(caller, then, from);
    }
    if (!file)
      refuseFile(path, "did not exist at that commit. Choose one from the file's history.", "NOT_FOUND");
    const { bytes, executable } = (await readContents(caller.core, [file]))(file);

    const present = pathOnRoster(lineage.follow(file.path, file.at.number));
    // The write is made on `base`, and follows the file from there.
    const start = await pointOf(core, await resolveOid(caller, base));

    const message = `Restore ${present.split("/").slice(2).join("/")} from ${file.at.oid.slice(0, 10)}`;
    const files = [{ path: lineage.pathIn(start.number, present) ?? present, content: bytes, executable }];
    return writeFiles(caller, { files, message, base: start.oid }, "RESTORE");
  },
);
