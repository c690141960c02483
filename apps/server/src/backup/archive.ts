// A backup is gzip around a signature and a series of frames, each a 32-bit length and that many bytes.
// The first frame is the manifest. Each table's rows follow in COPY's text format, closed by an empty frame.
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { z } from "zod";
import { SetupError } from "../setup-error.ts";

const signature = Buffer.from("Dugout backup 1\n");

const table = z.object({ name: z.string().min(1), columns: z.array(z.string()) });
const manifestShape = z.object({
  createdAt: z.string(),
  migrations: z.array(z.string()),
  tables: z.array(table),
  sequences: z.array(z.object({ name: z.string(), value: z.string() })),
  secretKey: z.string().optional(),
});

export type Manifest = z.infer<typeof manifestShape>;
export type Table = z.infer<typeof table>;

export interface Archive {
  manifest: Manifest;
  /** The rows of the manifest's next table. */
  nextTable(): AsyncGenerator<Buffer>;
  /** Reads on to gzip's checksum. */
  finish(): Promise<void>;
}

export async function* encodeArchive(
  manifest: Manifest,
  rowsOf: (table: Table) => AsyncIterable<Buffer>,
): AsyncGenerator<Buffer> {
  yield signature;
  yield frame(Buffer.from(JSON.stringify(manifest)));
  for (const table of manifest.tables) {
    for await (const rows of rowsOf(table)) if (rows.length > 0) yield frame(rows);
    yield frame(Buffer.alloc(0));
  }
}

export async function openArchive(file: string): Promise<Archive> {
  const chunks = pipeline(createReadStream(file), createGunzip(), () => {})[Symbol.asyncIterator]();
  const damaged = new SetupError(
    `${file} is cut short, damaged or not a Dugout backup: restore a whole one.`,
  );
  let rest: Buffer = Buffer.alloc(0);

  const next = (): Promise<IteratorResult<Buffer>> =>
    chunks.next().catch(({ code, syscall }: NodeJS.ErrnoException) => {
      throw syscall ? new SetupError(`${file} cannot be read (${code}): check its path.`) : damaged;
    });

  async function take(length: number): Promise<Buffer> {
    const parts = [rest];
    for (let held = rest.length; held < length; ) {
      const { done, value } = await next();
      if (done) throw damaged;
      parts.push(value);
      held += value.length;
    }
    const bytes = parts.length === 1 ? rest : Buffer.concat(parts);
    rest = bytes.subarray(length);
    return bytes.subarray(0, length);
  }
  const takeFrame = async (): Promise<Buffer> => take((await take(4)).readUInt32BE());

  if (!signature.equals(await take(signature.length))) throw damaged;
  const manifest = await takeFrame()
    .then((bytes) => manifestShape.parse(JSON.parse(bytes.toString())))
    .catch(() => Promise.reject(damaged));
  return {
    manifest,
    async *nextTable(): AsyncGenerator<Buffer> {
      for (let rows = await takeFrame(); rows.length > 0; rows = await takeFrame()) yield rows;
    },
    async finish(): Promise<void> {
      if (rest.length > 0 || !(await next()).done) throw damaged;
    },
  };
}

/** Reads the whole file, and refuses it unless every byte is as it was written. */
export async function verifyArchive(file: string): Promise<Manifest> {
  const archive = await openArchive(file);
  for (const _ of archive.manifest.tables) for await (const _ of archive.nextTable());
  await archive.finish();
  return archive.manifest;
}

function frame(bytes: Buffer): Buffer {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(bytes.length);
  return Buffer.concat([length, bytes]);
}
