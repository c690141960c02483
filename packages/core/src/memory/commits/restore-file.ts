import { z } from "zod";
import { operation, reference } from "../../kernel/index.ts";
import { readContents } from "../files/blobs.ts";
import { refuseFile, tidyPath } from "../files/layout.ts";
import { findFile } from "../files/read-files.ts";
import { resolveOid } from "../files/snapshots.ts";
import { earlierPaths } from "../history/history.ts";
import { type MemoryChange, writeFiles } from "./write-memory.ts";

/** A write of the file as it was at `from`, by whoever may write it. */
export const restoreFile = operation(
  z.object({ path: reference.overwrite(tidyPath), from: reference, base: reference }),
  async (caller, { path, from, base }): Promise<MemoryChange> => {
    let file = await findFile(caller, path, from);
    for (const earlier of file ? [] : await earlierPaths(caller.core, path, path)) {
      file ??= await findFile(caller, earlier.path, from);
    }
    if (!file)
      refuseFile(path, "did not exist at that commit. Choose one from the file's history.", "NOT_FOUND");
    const { bytes, executable } = (await readContents(caller.core, [file]))(file);
    const message = `Restore ${path.split("/").slice(2).join("/")} from ${file.at.oid.slice(0, 10)}`;
    const files = [{ path, content: bytes, executable }];
    return writeFiles(caller, { files, message, base: await resolveOid(caller, base) }, "RESTORE");
  },
);
