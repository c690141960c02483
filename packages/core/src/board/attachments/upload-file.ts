import { z } from "zod";
import {
  type Caller,
  type Core,
  findProject,
  limitsOf,
  line,
  newId,
  type Project,
  parseInput,
  permit,
  reference,
  refuse,
  secondsAfter,
} from "../../kernel/index.ts";
import { type AttachedFile, CHUNK_BYTES, MAX_ATTACHMENT_BYTES, UNATTACHED_SECONDS } from "./attachment.ts";
import { mediaTypeOf } from "./media-type.ts";
import { addChunk } from "./sql.ts";

/** Without its folders, and without the controls with which a name can show a false ending. */
export const fileName = line(255)
  .overwrite((name) => name.replace(/^.*[/\\]/, "").replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ""))
  .regex(/[^.\s]/, "names no file. Give a name such as report.pdf");

const uploadInput = z.object({
  project: reference,
  name: fileName,
  mediaType: z.string().nullish(),
  /** Where the sender has announced it. */
  size: z.number().nullish(),
});

type Content = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Stores a file as it arrives, for its uploader to attach. It decides nothing, so it needs no project's turn. */
export async function uploadFile(
  { core, viewer }: Caller,
  given: z.input<typeof uploadInput>,
  content: Content,
  id: string = newId(),
): Promise<AttachedFile> {
  const input = parseInput(uploadInput, given);
  const project = findProject(viewer, input.project);
  permit(viewer, "comment", project);
  const requireRoom = await roomIn(core, project);
  requireRoom(input.size ?? 0);

  const now = core.clock.now();
  const file = { id, name: input.name, mediaType: "", size: 0 };
  const owner = { projectId: project.id, uploaderId: viewer.actor.id };
  const times = { expiresAt: secondsAfter(now, UNATTACHED_SECONDS), createdAt: now };
  if (core.fork) {
    for await (const chunk of inChunks(content)) {
      file.mediaType ||= mediaTypeOf(file.name, input.mediaType, chunk);
      requireRoom(file.size + chunk.length);
      const bytes = new Uint8Array(chunk);
      core.fork.put("AttachmentChunk", { attachmentId: file.id, number: file.size / CHUNK_BYTES, bytes });
      file.size += chunk.length;
    }
    core.fork.put("Attachment", { ...file, ...owner, ...times });
    return file;
  }
  await core.db.prisma.attachment.create({ data: { ...file, size: null, ...owner, ...times } });
  try {
    for await (const chunk of inChunks(content)) {
      file.mediaType ||= mediaTypeOf(file.name, input.mediaType, chunk);
      requireRoom(file.size + chunk.length);
      await core.db.query(addChunk({ id: file.id, number: file.size / CHUNK_BYTES, bytes: chunk }));
      file.size += chunk.length;
    }
    await core.db.prisma.attachment.updateMany({
      where: { id: file.id },
      data: { size: file.size, mediaType: file.mediaType },
    });
    // Uploads that arrived together could not count each other before now.
    (await roomIn(core, project))(0);
    return file;
  } catch (error) {
    await discardUpload(core, file.id);
    throw error;
  }
}

export async function discardUpload(core: Core, id: string): Promise<void> {
  await core.db.prisma.attachment.deleteMany({ where: { id, expiresAt: { not: null } } });
}

/** Waits an hour past their expiry, so that it cannot meet a write that is just attaching one. */
export async function removeExpiredUploads(core: Core): Promise<void> {
  await core.db.prisma.attachment.deleteMany({
    where: { expiresAt: { lt: secondsAfter(core.clock.now(), -3600) } },
  });
}

/** Gives the check that so many more bytes fit beside the uploads that are complete now. */
async function roomIn({ db }: Core, project: Project): Promise<(size: number) => void> {
  const { uploadMegabytes } = limitsOf(project);
  const { _sum } = await db.prisma.attachment.aggregate({
    where: { projectId: project.id },
    _sum: { size: true },
  });
  const limit = uploadMegabytes * 1e6;
  return (size) => {
    requireWithinLimit(size);
    if ((_sum.size ?? 0) + size <= limit) return;
    refuse(
      "TOO_LARGE",
      `The files of ${project.key} may take ${uploadMegabytes.toLocaleString("en")} MB, and this one does not fit. Link to it, or ask an admin to raise the project's limit.`,
      { limit },
    );
  };
}

function requireWithinLimit(size: number): void {
  if (size <= MAX_ATTACHMENT_BYTES) return;
  refuse("TOO_LARGE", "An attachment may be at most 25 MB. Compress it, split it, or link to it.", {
    limit: MAX_ATTACHMENT_BYTES,
  });
}

/** Full chunks and then the rest, which may be empty. Each is good only until the next is asked for. */
async function* inChunks(content: Content): AsyncGenerator<Buffer> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let filled = 0;
  for await (let piece of content) {
    while (filled + piece.length >= CHUNK_BYTES) {
      chunk.set(piece.subarray(0, CHUNK_BYTES - filled), filled);
      piece = piece.subarray(CHUNK_BYTES - filled);
      filled = 0;
      yield chunk;
    }
    chunk.set(piece, filled);
    filled += piece.length;
  }
  yield chunk.subarray(0, filled);
}
