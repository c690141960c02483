import { inflateSync } from "node:zlib";
import { isomorphicGit, withoutDisk } from "./isomorphic-git.ts";
import type { GitObject } from "./objects.ts";

export interface Identity {
  name: string;
  email: string;
}

export interface CommitFields {
  tree: string;
  parent: string | null;
  author: Identity;
  committer: Identity;
  time: Date;
  message: string;
}

/** Builds the object and stores nothing. */
export async function buildCommit(fields: CommitFields): Promise<GitObject> {
  const signed = ({ name, email }: Identity): Identity & { timestamp: number; timezoneOffset: number } => ({
    name: headerText(name) || "Unnamed",
    email: headerText(email),
    timestamp: Math.floor(fields.time.getTime() / 1000),
    timezoneOffset: 0,
  });
  let wrapped = Buffer.alloc(0);
  const oid = await (await isomorphicGit()).writeCommit({
    fs: withoutDisk((deflated) => {
      wrapped = inflateSync(deflated);
    }),
    gitdir: "/",
    commit: {
      tree: fields.tree,
      parent: fields.parent ? [fields.parent] : [],
      author: signed(fields.author),
      committer: signed(fields.committer),
      message: fields.message,
    },
  });
  return { oid, type: "commit", bytes: wrapped.subarray(wrapped.indexOf(0) + 1) };
}

/** A line break or an angle bracket would end the field and begin another. */
function headerText(value: string): string {
  return value.replace(/[<>\p{Cc}\s]+/gu, " ").trim();
}
