import { sql, statement } from "../../kernel/store/sql.ts";

// Prisma turns bytes into text and back several times over, and a streamed file must stay small in memory.

export const addChunk = statement<{ id: string; number: number; bytes: Buffer }>(
  ({ id, number, bytes }) => sql`
    INSERT INTO "AttachmentChunk" ("attachmentId", number, bytes) VALUES (${id}, ${number}, ${bytes})`,
);

export const readChunk = statement<{ id: string; number: number }, { base64: string }>(
  ({ id, number }) => sql`
    SELECT encode(bytes, 'base64') AS base64 FROM "AttachmentChunk" WHERE "attachmentId" = ${id} AND number = ${number}`,
);
