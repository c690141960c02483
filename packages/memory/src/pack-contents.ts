import { inflateSync, type Zlib } from "node:zlib";
import type { Work } from "./give-way.ts";

const [COMMIT, BLOB, OFFSET_DELTA, REF_DELTA] = [1, 3, 6, 7];
const HEADER_BYTES = 12;

export interface PackContents {
  commits: number;
  /** Of its files, once they are unpacked. */
  bytes: number;
}

/**
 * At least how much a pack holds, counted only until it passes `most`. Git would first unpack and hash all of it.
 * The count ends where the pack is damaged, which Git then finds and explains.
 */
export function* countPack(pack: Buffer, most: PackContents): Work<PackContents> {
  const found = { commits: 0, bytes: 0 };
  /** By where each object starts. A delta has the type of its base. */
  const types = new Map<number, number | undefined>();
  const reader = new Reader(pack, HEADER_BYTES);
  try {
    for (let left = pack.readUInt32BE(8); left > 0; left--) {
      const [start, first] = [reader.at, reader.byte()];
      const [code, size] = [(first >> 4) & 7, (first & 15) + (first & 0x80 ? 16 * reader.size() : 0)];
      const type = code === OFFSET_DELTA ? types.get(start - reader.distance()) : code;
      types.set(start, type);
      if (code === REF_DELTA) reader.at += 20;
      if (type === COMMIT) found.commits++;
      if (code === BLOB) found.bytes += size;
      if (found.commits > most.commits || found.bytes > most.bytes || size > most.bytes) break;
      const body = new Reader(reader.inflate(size), 0);
      if (code === OFFSET_DELTA && type === BLOB) {
        // A delta begins with the size of its base, and then that of its result.
        body.size();
        found.bytes += body.size();
      }
      yield;
    }
  } catch {}
  return found;
}

class Reader {
  constructor(
    private readonly bytes: Buffer,
    public at: number,
  ) {}

  byte(): number {
    return this.bytes.readUInt8(this.at++);
  }

  /** Seven bits to a byte, the lowest first. */
  size(): number {
    const byte = this.byte();
    return (byte & 0x7f) + (byte & 0x80 ? 128 * this.size() : 0);
  }

  /** Seven bits to a byte, the highest first, where each further byte also adds one. */
  distance(above = 0): number {
    const byte = this.byte();
    const value = above + (byte & 0x7f);
    return byte & 0x80 ? this.distance(128 * (value + 1)) : value;
  }

  inflate(size: number): Buffer {
    const options = { info: true, maxOutputLength: size + 1, chunkSize: size + 64 };
    const { buffer, engine } = inflateSync(this.bytes.subarray(this.at), options) as unknown as {
      buffer: Buffer;
      engine: Zlib;
    };
    this.at += engine.bytesWritten;
    return buffer;
  }
}
