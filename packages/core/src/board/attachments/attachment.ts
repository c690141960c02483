import { z } from "zod";
import { type Entry, identifier, type Task } from "../../kernel/index.ts";

export const MAX_ATTACHMENT_BYTES = 25 * 1024 * 1024;
export const CHUNK_BYTES = 256 * 1024;
/** How long a file that nothing holds can still be attached. */
export const UNATTACHED_SECONDS = 24 * 60 * 60;

export const MAX_FILES = 100;

export const attachmentIds = z.array(identifier).max(MAX_FILES).nullish();

/** These never change, so a task or a comment keeps a copy, and showing its files takes no query. */
export type AttachedFile = { id: string; name: string; mediaType: string; size: number };

export function filesOf(holder: Pick<Task | Entry, "attachments">): AttachedFile[] {
  return (holder.attachments ?? []) as AttachedFile[];
}

/** As a model reads them, a line for each. */
export function describeFiles(holder: Task | Entry): string {
  return filesOf(holder)
    .map(
      ({ id, name, mediaType, size }) =>
        `\n- ${JSON.stringify(name)} (${mediaType}, ${size} bytes, id ${id})`,
    )
    .join("");
}
