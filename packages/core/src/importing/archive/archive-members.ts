import { pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import type { z } from "zod";
import { parseInput, quoted, Refusal, refuse } from "../../kernel/index.ts";
import type { UploadedFile } from "../records.ts";

const MAX_UNPACKED_BYTES = 4_000_000_000;
const MAX_MEMBERS = 1_000_000;
// Names are kept in memory, and tar allows each to be megabytes long.
const LONGEST_NAME = 4096;
const MAX_NAME_CHARACTERS = 100_000_000;

export interface Member {
  /** Within the archive's one folder. */
  path: string;
  size: number;
  executable: boolean;
  /** Good only until the next member is asked for. */
  chunks: AsyncIterable<Buffer>;
}

export async function isArchive(file: UploadedFile): Promise<boolean> {
  return (await buffer(file.bytes(0, 2))).toString("hex") === "1f8b";
}

export function refuseArchive({ name }: UploadedFile, cause: string): never {
  refuse("BAD_INPUT", `${name} ${cause}. Nothing has been imported.`);
}

/** The archive's plain files, in its order. No name of one is ever used on the disk. */
export async function* membersOf(file: UploadedFile): AsyncGenerator<Member> {
  const { extract } = await import("tar-stream");
  const failed = (error: unknown): never => {
    if (error instanceof Refusal || (error as Error).name === "AbortError") throw error;
    refuseArchive(file, "is cut short, damaged, or no export of Dugout's");
  };
  async function* counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size > MAX_UNPACKED_BYTES)
        refuseArchive(file, `unpacks to more than ${MAX_UNPACKED_BYTES / 1e9} GB`);
      yield chunk;
    }
  }
  async function* guarded(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    try {
      yield* chunks;
    } catch (error) {
      failed(error);
    }
  }
  const tar = extract();
  const unpacked = pipeline(Readable.from(file.bytes()), createGunzip({ chunkSize: 2 ** 16 }), () => {});
  pipeline(Readable.from(counted(unpacked)), tar, () => {});
  const entries = tar[Symbol.asyncIterator]();
  try {
    for (let count = 1, characters = 0; ; count++) {
      const { done, value: entry } = await entries.next().catch(failed);
      if (done) return;
      if (count > MAX_MEMBERS)
        refuseArchive(file, `holds more than ${MAX_MEMBERS.toLocaleString("en")} files`);
      const { name, type, size = 0, mode = 0 } = entry.header;
      characters += name.length;
      if (name.length > LONGEST_NAME || characters > MAX_NAME_CHARACTERS)
        refuseArchive(file, "holds files with longer names than an export's");
      const [top, ...parts] = name.replace(/^\.\//, "").split("/");
      if (type !== "directory") {
        if (type !== "file" || [top, ...parts].some((part) => !part || part === ".." || part === "."))
          refuseArchive(file, `holds ${quoted(name)}, which is a link or lies outside its folder`);
        yield {
          path: parts.join("/"),
          size,
          executable: (mode & 0o100) !== 0,
          chunks: guarded(entry as AsyncIterable<Buffer>),
        };
      }
      entry.resume();
    }
  } finally {
    tar.destroy();
    unpacked.destroy();
  }
}

export function requireSize(file: UploadedFile, { path, size }: Member, limit: number): void {
  if (size > limit)
    refuseArchive(file, `holds ${quoted(path)}, which is larger than ${Math.round(limit / 2 ** 20)} MB`);
}

export function bytesOf(file: UploadedFile, member: Member, limit: number): Promise<Buffer> {
  requireSize(file, member, limit);
  return buffer(member.chunks);
}

export async function jsonOf(file: UploadedFile, member: Member, limit: number): Promise<unknown> {
  const text = (await bytesOf(file, member, limit)).toString();
  try {
    return JSON.parse(text);
  } catch {
    refuseArchive(file, `holds ${quoted(member.path)}, which is not JSON`);
  }
}

export function checked<Shape extends z.ZodType>(
  file: UploadedFile,
  path: string,
  shape: Shape,
  value: unknown,
): z.output<Shape> {
  try {
    return parseInput(shape, value);
  } catch (error) {
    const cause = error instanceof Refusal ? error.message.replace(/\.$/, "") : "it is nested too deeply";
    refuseArchive(file, `has a fault in ${quoted(path)}: ${cause}`);
  }
}
