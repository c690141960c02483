import { graphql, type ResultOf } from "../api/graphql.ts";
import { useDraft } from "../ui/drafts.ts";

export const FileText = graphql(`
  fragment FileText on MemoryFile { path content viewerCanEdit commit { oid } }
`);

export type FileText = ResultOf<typeof FileText>;

export interface Edit {
  content: string;
  message: string;
  /** The commit of the text that the edit began from, which stays while the file moves on. */
  base: string;
  /** The path that the file had in that commit. */
  origin: string;
}

export function draftOf(path: string): string {
  return `file:${path}`;
}

/** A file is being edited for as long as it has a draft, on whichever page shows it. */
export function useEditing(path: string): { editing: boolean; edit(file: FileText): void } {
  const draft = useDraft<Edit>(draftOf(path));
  return {
    editing: draft.value !== undefined,
    edit: ({ content, commit }) => draft.set({ content, message: "", base: commit.oid, origin: path }),
  };
}

export function frontMatterOf(content: string): string {
  return /^---\n(?:.*\n)*?---\n\n?/.exec(content)?.[0] ?? "";
}
