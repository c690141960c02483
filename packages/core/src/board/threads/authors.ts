import type { Directory, Entry } from "../../kernel/index.ts";

/** Of an entry that was written on the forge. */
export type ForgeOrigin = {
  /** Its author's name there. */
  login: string;
  url: string | null;
  /** The pull request's number, or with `onIssue` the issue's. */
  pull: number;
  onIssue?: true;
  /** The forge's own word for the conversation on a line in which a reply belongs, if it has just one. */
  thread: string | null;
};

type Authored = Pick<Entry, "authorId" | "source" | "forge" | "importedAuthor">;

export function forgeOriginOf(entry: Pick<Entry, "forge">): ForgeOrigin | null {
  return entry.forge as ForgeOrigin | null;
}

/** The words of somebody who may write to the repository count as a person's. A stranger's never do. */
export function isByPerson(directory: Directory, entry: Pick<Entry, "authorId" | "source">): boolean {
  return entry.authorId ? directory.actor(entry.authorId).kind === "PERSON" : entry.source === "WRITER";
}

/** A name from the forge or an import has no `@`, since the same handle may be somebody else's here. */
export function authorName(directory: Directory, entry: Authored): string {
  if (entry.authorId) return `@${directory.actor(entry.authorId).handle}`;
  if (entry.source === "IMPORTED")
    return `${JSON.stringify(entry.importedAuthor ?? "somebody")} in an import`;
  const origin = forgeOriginOf(entry);
  return origin ? `${origin.login} on the forge` : "Dugout";
}
