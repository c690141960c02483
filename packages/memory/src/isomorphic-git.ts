import { randomUUID } from "node:crypto";
import { promises as disk } from "node:fs";
import type { PromiseFsClient } from "isomorphic-git";

type IsomorphicGit = typeof import("isomorphic-git");

let loading: Promise<IsomorphicGit> | undefined;

/** Loaded at first use: a server that only reads never needs it. */
export function isomorphicGit(): Promise<IsomorphicGit> {
  loading ??= import("isomorphic-git");
  return loading;
}

/** isomorphic-git writes in place, so a kill would leave half a file. Git's own clean-up knows the prefix. */
export const atomicDisk: PromiseFsClient = {
  promises: {
    ...disk,
    async writeFile(path: string, content: Uint8Array | string): Promise<void> {
      const temporary = `${path.slice(0, path.lastIndexOf("/"))}/tmp_obj_${randomUUID()}.lock`;
      await disk.writeFile(temporary, content);
      await disk.rename(temporary, path);
    },
  },
};

const NOT_THERE = Object.assign(new Error("There is no disk"), { code: "ENOENT" });
const absent = (): Promise<never> => Promise.reject(NOT_THERE);
const methods = [
  "readFile",
  "unlink",
  "readdir",
  "mkdir",
  "rmdir",
  "stat",
  "lstat",
  "readlink",
  "symlink",
] as const;
const nothing = Object.fromEntries(methods.map((name) => [name, absent])) as Record<
  (typeof methods)[number],
  typeof absent
>;

/** An empty file system that hands whatever is written to `written`. */
export function withoutDisk(written: (content: Uint8Array) => void): PromiseFsClient {
  return {
    promises: { ...nothing, writeFile: async (_path: string, content: Uint8Array) => written(content) },
  };
}
