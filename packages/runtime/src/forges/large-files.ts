import { existsSync } from "node:fs";
import { join } from "node:path";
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
    (await mirror.attempt(["grep", "-qF", "filter=lfs", commit, "--", ":(glob)**/.gitattributes"])).code === 0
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
