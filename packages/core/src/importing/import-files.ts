import { z } from "zod";
import { type Caller, line, parseInput, refuse, ScratchFile, timeZoneInput } from "../kernel/index.ts";
import { isArchive } from "./archive/archive-members.ts";
import { readArchive } from "./archive/read-archive.ts";
import { ArrivingFiles, type Content } from "./arriving-files.ts";
import { importTasks } from "./import-tasks.ts";
import { type ImportOptions, projectToImportInto } from "./job.ts";
import { readFiles } from "./read-files.ts";
import { dateOrders } from "./readers/dates.ts";
import type { ImportRecord, Source, UploadedFile } from "./records.ts";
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
export async function importFiles(caller: Caller, upload: Upload, content: Content): Promise<ImportReport> {
  const project = projectToImportInto(caller, upload.project);
  const { files, dateOrder, timeZone } = upload;
  const input = parseInput(uploadInput, { files, dateOrder, timeZone });
  const size = input.files.reduce((sum, file) => sum + file.size, 0);
  if (size > MAX_IMPORT_BYTES) {
    const message = `One import takes at most ${MAX_IMPORT_BYTES / 1e6} MB, and this is ${Math.ceil(size / 1e6)} MB. Export it in parts.`;
    refuse("TOO_LARGE", message, { limit: MAX_IMPORT_BYTES });
  }

  const choices = { dateOrder: input.dateOrder ?? null, timeZone: input.timeZone ?? project.timeZone };
  async function read(uploaded: UploadedFile[]): Promise<Source> {
    for (const file of uploaded) if (await isArchive(file)) return readArchive(caller, project, uploaded);
    return readFiles(uploaded, choices);
  }
  return ScratchFile.use(caller.core, async (scratch) => {
    const arriving = new ArrivingFiles(scratch, input.files, content, upload.signal);
    async function* untilComplete({ records }: Source): AsyncGenerator<ImportRecord> {
      yield* records;
      await arriving.complete;
    }
    try {
      const source = await read(arriving.files);
      return await importTasks(caller, upload, { ...source, records: untilComplete(source) });
    } finally {
      arriving.dropRest();
    }
  });
}
