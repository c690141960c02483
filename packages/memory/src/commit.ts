import { type GitObject, objectId } from "./objects.ts";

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

/**
 * Builds the object, byte for byte as isomorphic-git's `writeCommit` does. That gives a commit's id only by compressing
 * it for a file system, on other threads, and a write that waits for those cannot share a flush with the ones before it.
 */
export function buildCommit({ tree, parent, author, committer, time, message }: CommitFields): GitObject {
  const signed = ({ name, email }: Identity): string =>
    `${headerText(name) || "Unnamed"} <${headerText(email)}> ${Math.floor(time.getTime() / 1000)} +0000`;
  const lines = [
    `tree ${tree}`,
    ...(parent ? [`parent ${parent}`] : []),
    `author ${signed(author)}`,
    `committer ${signed(committer)}`,
    "",
    message.replaceAll("\r", "").replace(/^\n+|(?<!\n)\n+$/g, ""),
  ];
  const bytes = Buffer.from(`${lines.join("\n")}\n`);
  return { oid: objectId("commit", bytes), type: "commit", bytes };
}

/** A line break or an angle bracket would end the field and begin another. */
function headerText(value: string): string {
  return value.replace(/[<>\p{Cc}\s]+/gu, " ").trim();
}
