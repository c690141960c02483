import type { FileVersion } from "@dugout/memory";
import { type CodeRepository, type Core, perNode, type Row } from "../kernel/index.ts";
import type { ForgeApi } from "./forge.ts";

/**
 * What the rules here need from programs and networks. The runtime provides it.
 * Whatever goes wrong out there is a `Refusal` that names the cause and the fix.
 */
export interface Machine {
  /** Why no sandbox works on this node, with the fix. Null where one does. */
  sandboxProblem(): Promise<string | null>;
  isInstalled(program: string): boolean;
  remote(repository: CodeRepository): Remote;
  /** Moves the target's branch forward to a commit of the repository in `gitdir`, and never any other way. */
  pushMemory(gitdir: string, commit: string, target: MirrorTarget, trial: boolean): Promise<void>;
  /** Reads files from one commit of a repository that is no project's. */
  fetchSource(request: SourceRequest): Promise<FetchedSource>;
}

export interface SourceRequest {
  url: string;
  username: string | null;
  token: string | null;
  /** Null for the default branch. */
  ref: string | null;
  /** Whether its host may have a private address. */
  mayBePrivate: boolean;
  /** Chooses among the paths of all its files. */
  pick(paths: string[]): string[];
  limits: { files: number; bytes: number };
}

export interface SourceFiles {
  files: Map<string, FileVersion>;
  skipped: { path: string; reason: string }[];
}

export interface FetchedSource extends SourceFiles {
  commit: string;
}

export type MirrorTarget = Pick<Row<"MemoryMirror">, "url" | "branch" | "username" | "sealedToken">;

/** A project's repository, as this node's mirror has it since the last fetch. */
export interface Remote {
  repository: CodeRepository;
  /** Null on a plain remote. */
  forge: ForgeApi | null;
  /** Refuses a remote on which branches could not be made, with the reason. It changes nothing there. */
  examine(): Promise<void>;
  /** Asks the remote itself for this branch, or with null for its default one. Returns its name. */
  findBranch(name: string | null): Promise<string | null>;
  fetch(): Promise<void>;
  tip(branch: string): Promise<string | null>;
  has(commit: string): Promise<boolean>;
  /** How many commits lead to `head` and to none of `known`. */
  count(head: string, known: (string | null)[]): Promise<number>;
  mergeBase(a: string, b: string): Promise<string | null>;
  /** Moves a branch, or with null deletes it, if the remote still has it at `from`. False where it has not. */
  push(branch: string, from: string | null, to: string | null): Promise<boolean>;
  /** Makes a merge commit in the mirror, or names the files that conflict. */
  merge(
    base: string,
    head: string,
    commit: MergeCommit,
  ): Promise<{ commit: string } | { conflicts: string[] }>;
  /** With a `path` it is that file alone, whose patch may then be larger. */
  diff(from: string, to: string, path?: string): Promise<CodeDiff>;
  changedPaths(from: string, to: string): Promise<Pick<CodeFile, "path" | "oldPath">[]>;
  /** Keeps a commit reachable in the mirror under this name, whatever becomes of its branch. */
  keep(name: string, commit: string): Promise<void>;
  /** The start of a file's text, or null where the commit has no such file. It follows one link. */
  readFile(commit: string, path: string): Promise<string | null>;
  /** The names in a folder, a folder's with `/`. Null where the commit has no such folder. */
  listFolder(commit: string, path: string): Promise<string[] | null>;
  /** The paths of the files that have any text and match one of these patterns. */
  findFiles(commit: string, globs: string[]): Promise<string[]>;
  /** The lines that match a regular expression, under a path that may hold `*`. `cut` says that there are more. */
  search(commit: string, pattern: string, path: string): Promise<{ matches: CodeMatch[]; cut: boolean }>;
  /** Whole texts, in one read. Null for what is missing, is not text or is too large. */
  readFiles(files: { commit: string; path: string }[]): Promise<(string | null)[]>;
}

export interface CodeMatch {
  path: string;
  line: number;
  text: string;
}

export interface MergeCommit {
  message: string;
  /** The commit has the base as its only parent. */
  squash: boolean;
  author: { name: string; email: string };
}

export interface CodeDiff {
  files: CodeFile[];
  /** Some files or patches are left out for their size. */
  truncated: boolean;
}

export interface CodeFile {
  path: string;
  oldPath: string | null;
  change: "ADDED" | "MODIFIED" | "DELETED" | "RENAMED";
  /** Git's modes, such as 100755. Null on the side on which the file is not there. */
  mode: string | null;
  oldMode: string | null;
  /** The same for as long as the file's content is. Null where it is deleted. */
  blob: string | null;
  additions: number;
  deletions: number;
  binary: boolean;
  /** Unified hunks, from the first `@@`. Null where the file is binary or the patch too large. */
  patch: string | null;
}

const slotOf = perNode((): { load?: () => Promise<Machine>; machine?: Promise<Machine> } => ({}));

/** `load` is called at first use. */
export function provideMachine(core: Core, load: () => Promise<Machine>): void {
  slotOf(core).load = load;
}

export function machineOf(core: Core): Promise<Machine> {
  const slot = slotOf(core);
  if (!slot.load) throw new Error("This node has not started its workspaces");
  slot.machine ??= slot.load();
  return slot.machine;
}
