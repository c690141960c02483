import { z } from "zod";
import { type Caller, line, parseInput, refuse, ScratchFile, timeZoneInput } from "../kernel/index.ts";
import { isArchive } from "./archive/archive-members.ts";
import { readArchive } from "./archive/read-archive.ts";
import { importTasks } from "./import-tasks.ts";
import { type ImportOptions, projectToImportInto } from "./job.ts";
import { readFiles } from "./read-files.ts";
import { dateOrders } from "./readers/dates.ts";
import type { UploadedFile } from "./records.ts";
import type { ImportReport } from "./report.ts";

const MAX_IMPORT_BYTES = 500_000_000;

const uploadInput = z.object({
  files: z
    .array(z.object({ name: line(255), size: z.int().min(0) }))
    .min(1)
    .max(100),
  dateOrder: z.enum(dateOrders).nullish(),
  timeZone: timeZoneInput.nullish(),
});

export interface Upload extends ImportOptions {
  files: { name: string; size: number }[];
  dateOrder?: string | null | undefined;
  /** Of the times that name none. By default it is the project's. */
  timeZone?: string | null | undefined;
}

/** Imports exported files. `content` is their bytes, one file after the other. */
export async function importFiles(
  caller: Caller,
  upload: Upload,
  content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<ImportReport> {
  const project = projectToImportInto(caller, upload.project);
  const { files, dateOrder, timeZone } = upload;
  const input = parseInput(uploadInput, { files, dateOrder, timeZone });
  const size = input.files.reduce((sum, file) => sum + file.size, 0);
  if (size > MAX_IMPORT_BYTES) {
    const message = `One import takes at most ${MAX_IMPORT_BYTES / 1e6} MB, and this is ${Math.ceil(size / 1e6)} MB. Export it in parts.`;
    refuse("TOO_LARGE", message, { limit: MAX_IMPORT_BYTES });
  }

  return ScratchFile.use(caller.core, async (scratch) => {
    for await (const bytes of content) {
      await scratch.append(bytes);
      if (scratch.size > size) break;
    }
    if (scratch.size !== size)
      refuse("BAD_INPUT", "What was sent is not as long as the files' sizes say. Send the files again.");
    await scratch.flush();
    let offset = 0;
    const uploaded = input.files.map(({ name, size }): UploadedFile => {
      const start = offset;
      offset += size;
      return {
        name,
        size,
        async *bytes(from = 0, to = size) {
          for await (const chunk of scratch.chunks(start + from, start + Math.min(to, size))) {
            upload.signal?.throwIfAborted();
            yield chunk;
          }
        },
      };
    });
    for (const file of uploaded)
      if (await isArchive(file))
        return importTasks(caller, upload, await readArchive(caller, project, uploaded));
    const choices = { dateOrder: input.dateOrder ?? null, timeZone: input.timeZone ?? project.timeZone };
    return importTasks(caller, upload, await readFiles(uploaded, choices));
  });
}
