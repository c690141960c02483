import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import type { GitObject } from "./objects.ts";

const TYPE_CODES = { commit: 1, tree: 2, blob: 3 } as const;
const REF_DELTA = 7;
const MAX_INSERT = 127;

/**
 * Collects objects as a thin pack. A large folder's tree changes by one entry in each commit, so only
 * the difference is kept: isomorphic-git would write and compress the whole tree every time.
 */
export class Pack {
  private readonly added = new Set<string>();
  private readonly entries: Buffer[] = [];
  private readonly bases = new Set<string>();

  add({ oid, type, bytes, like }: GitObject): void {
    // An object that a delta already leans on is there, and adding it again could close a circle.
    if (this.added.has(oid) || this.bases.has(oid)) return;
    this.added.add(oid);
    if (like) this.bases.add(like.oid);
    const body = like ? delta(like.bytes, bytes) : bytes;
    const code = like ? REF_DELTA : TYPE_CODES[type];
    const more = body.length > 15;
    const head = [
      (more ? 0x80 : 0) | (code << 4) | (body.length & 15),
      ...(more ? varint(body.length >> 4) : []),
    ];
    const deflated = deflateSync(body, { level: body.length < 256 ? 0 : 1 });
    this.entries.push(Buffer.concat([Buffer.from(head), Buffer.from(like?.oid ?? "", "hex"), deflated]));
  }

  /** Hands over the objects since the last call, for a pack that is too large to hold. */
  take(): Buffer {
    return Buffer.concat(this.entries.splice(0));
  }

  header(): Buffer {
    const header = Buffer.from("PACK\0\0\0\x02\0\0\0\0", "latin1");
    header.writeUInt32BE(this.added.size, 8);
    return header;
  }

  encode(): Buffer {
    const content = Buffer.concat([this.header(), ...this.entries]);
    return Buffer.concat([content, createHash("sha1").update(content).digest()]);
  }
}

/** How many bytes two versions share at the start, and how many of the rest at the end. */
export function sharedEnds(base: Buffer, target: Buffer): [head: number, tail: number] {
  const most = Math.min(base.length, target.length);
  let [head, tail] = [0, 0];
  while (head < most && base[head] === target[head]) head++;
  while (tail < most - head && base[base.length - 1 - tail] === target[target.length - 1 - tail]) tail++;
  return [head, tail];
}

/** Copies the ends that the two share, and inserts what lies between. */
function delta(base: Buffer, target: Buffer): Buffer {
  const [head, tail] = sharedEnds(base, target);
  const parts: Uint8Array[] = [
    Buffer.from([...varint(base.length), ...varint(target.length)]),
    copy(0, head),
  ];
  for (let at = head; at < target.length - tail; at += MAX_INSERT) {
    const inserted = target.subarray(at, Math.min(at + MAX_INSERT, target.length - tail));
    parts.push(Buffer.of(inserted.length), inserted);
  }
  return Buffer.concat([...parts, copy(base.length - tail, tail)]);
}

function copy(offset: number, size: number): Buffer {
  const instruction = Buffer.alloc(size > 0 ? 8 : 0, 0xff);
  if (size > 0) instruction.writeUIntLE(size, instruction.writeUInt32LE(offset, 1), 3);
  return instruction;
}

function varint(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >> 7)];
}
