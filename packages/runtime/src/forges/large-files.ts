import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Mirror } from "./mirror.ts";

/** A pointer is shorter than this, by the specification of Git LFS. */
const POINTER_BYTES = 1024;
const POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\nsize (\d+)$/gm;

export interface LargeFile {
  oid: string;
  size: number;
}

export async function usesLfs(mirror: Mirror, commit: string): Promise<boolean> {
  return (
    (await mirror.read(["grep", "-qF", "filter=lfs", commit, "--", ":(glob)**/.gitattributes"])).code === 0
  );
}

/** Those that the commits up to `head` bring, apart from the commits that the remote has. */
export async function newLargeFiles(mirror: Mirror, head: string): Promise<LargeFile[]> {
  const small = ["rev-list", "--objects", "--no-object-names", `--filter=blob:limit=${POINTER_BYTES}`];
  const objects = await mirror.git([...small, head, "--not", "--branches", "--"]);
  if (!objects) return [];
  const texts = await mirror.git(["cat-file", "--batch"], { input: `${objects}\n`, maxBytes: 256_000_000 });
  return [...texts.matchAll(POINTER)].map(([, oid = "", size]) => ({ oid, size: Number(size) }));
}

/** Where Git LFS keeps an object, within a Git folder. */
export function placeOfObject(oid: string): string {
  return join("lfs", "objects", oid.slice(0, 2), oid.slice(2, 4), oid);
}

export function hasObject(mirror: Mirror, oid: string): boolean {
  return existsSync(join(mirror.folder, placeOfObject(oid)));
}

/** False, and nothing is stored, where the content is longer than `maxBytes` or is not what its name says. */
export async function storeObject(
  mirror: Mirror,
  oid: string,
  content: AsyncIterable<Buffer>,
  maxBytes: number,
): Promise<boolean> {
  const [aside, target] = [
    join(mirror.folder, "lfs", `captured-${randomUUID()}`),
    join(mirror.folder, placeOfObject(oid)),
  ];
  const digest = createHash("sha256");
  let size = 0;
  async function* measured(): AsyncGenerator<Buffer> {
    for await (const chunk of content) {
      size += chunk.length;
      if (size > maxBytes) return;
      digest.update(chunk);
      yield chunk;
    }
  }
  await mkdir(dirname(target), { recursive: true });
  try {
    await pipeline(measured, createWriteStream(aside));
    const whole = digest.digest("hex") === oid;
    if (whole) await rename(aside, target);
    return whole;
  } finally {
    await rm(aside, { force: true });
  }
}

/** The store is the remote's own. A repository's `.lfsconfig` cannot send the server elsewhere. */
export function lfsSettings(url: string): [string, string][] {
  const store = /^https?:/.test(url) ? `${url.replace(/(\.git)?$/, ".git")}/info/lfs` : url;
  return [
    ["remote.origin.url", url],
    ["lfs.url", store],
    ["lfs.pushurl", store],
    ["lfs.locksverify", "false"],
    ["lfs.transfer.maxretries", "2"],
  ];
}
