import { z } from "zod";
import {
  type Attachment,
  type Caller,
  type Core,
  notFound,
  readOperation,
  reference,
  standingIn,
  type Task,
} from "../../kernel/index.ts";
import { type AttachedFile, CHUNK_BYTES, filesOf } from "./attachment.ts";
import { readChunk } from "./sql.ts";

type StoredFile = Attachment & AttachedFile;

/** For whoever has shown a right to it. */
export async function storedFile(core: Core, id: string): Promise<StoredFile> {
  const unexpired = [{ expiresAt: null }, { expiresAt: { gte: core.clock.now() } }];
  const file = await core.db.prisma.attachment.findFirst({
    where: { id, size: { not: null }, OR: unexpired },
  });
  return (file as StoredFile | null) ?? notFound("attachment", id);
}

/** Until it is attached, a file is its uploader's alone. */
export async function findAttachment({ core, viewer }: Caller, id: string): Promise<AttachedFile> {
  const file = await storedFile(core, id);
  const visible =
    standingIn(viewer, file.projectId) && (!file.expiresAt || file.uploaderId === viewer.actor.id);
  return visible ? file : notFound("attachment", id);
}

/** Those of a task and of its thread. */
export async function filesOnTask(core: Core, task: Task): Promise<AttachedFile[]> {
  const entries = await core.db.prisma.entry.findMany({
    where: { taskId: task.id, attachments: { array_contains: [] } },
    select: { attachments: true },
  });
  return [task, ...entries].flatMap(filesOf);
}

/** The bytes from `from` up to `to`, read as they are asked for. */
export async function* contentOf(
  core: Core,
  file: AttachedFile,
  from = 0,
  to: number = file.size,
): AsyncGenerator<Buffer> {
  for (let number = Math.floor(from / CHUNK_BYTES); number * CHUNK_BYTES < to; number++) {
    const chunk = await core.db.first(readChunk({ id: file.id, number }));
    if (!chunk) notFound("attachment", file.id);
    const start = number * CHUNK_BYTES;
    yield Buffer.from(chunk.base64, "base64").subarray(Math.max(0, from - start), to - start);
  }
}

/** A file, or `length` bytes of it from `offset`. */
export const readAttachment = readOperation(
  z.object({ attachment: reference, offset: z.int().min(0).nullish(), length: z.int().min(0).nullish() }),
  async (caller, input): Promise<{ attachment: AttachedFile; bytes: Buffer }> => {
    const attachment = await findAttachment(caller, input.attachment);
    const from = Math.min(input.offset ?? 0, attachment.size);
    const to = Math.min(from + (input.length ?? attachment.size), attachment.size);
    const pieces: Buffer[] = [];
    for await (const piece of contentOf(caller.core, attachment, from, to)) pieces.push(piece);
    return { attachment, bytes: Buffer.concat(pieces) };
  },
);
