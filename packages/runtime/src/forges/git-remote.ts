import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type CodeRepository, refuse } from "@dugout/core/kernel";
import {
  BRANCH_PREFIX,
  type CodeDiff,
  type ForgeApi,
  type MergeCommit,
  parseAddress,
  type Remote,
} from "@dugout/core/workspaces";
import type { ProgramResult } from "../sandbox/run-program.ts";
import { committingAs } from "../workspaces/variables.ts";
import { findFilesAt, listFolderAt, searchAt } from "./browse-code.ts";
import { hasObject, lfsSettings, newLargeFiles } from "./large-files.ts";
import { LocalFolder } from "./local-folder.ts";
import { type GitOptions, gitsWords, type Mirror } from "./mirror.ts";
import { type ListedFile, listChanges, readDiff } from "./read-diff.ts";
import { readFileAt, readFilesAt } from "./read-file.ts";
import { adviceFor } from "./remote-advice.ts";

export const TRANSFER_SECONDS = 900;
export const ASK_SECONDS = 30;
/** Git LFS writes the variables whose names hold `GIT_` to its logs, which checkouts can read. */
export const HELPER = `!f() { printf 'username=%s\\npassword=%s\\n' "$DUGOUT_REMOTE_USER" "$DUGOUT_REMOTE_TOKEN"; }; f`;
/** In a working folder the hooks may be tracked files, which a merge can change, and they would run outside any sandbox. */
const WITHOUT_HOOKS = "--receive-pack=git -c core.hooksPath=/dev/null receive-pack";
const FETCH = ["fetch", "--quiet", "--no-write-fetch-head", "--no-recurse-submodules"];

/** The mirror's branches are the remote's. The credential is in no file and no command line, and goes to one origin. */
export class GitRemote implements Remote {
  forge: ForgeApi | null = null;
  /** Null unless the remote is a folder on the server. */
  readonly folder: LocalFolder | null;
  private nextFetch: Promise<void> | undefined;

  constructor(
    readonly repository: CodeRepository,
    private readonly token: string | null,
    readonly mirror: Mirror,
  ) {
    this.folder = LocalFolder.at(repository.url, mirror);
  }

  async examine(): Promise<void> {
    await this.folder?.examine();
    const blocking = BRANCH_PREFIX.slice(0, -1);
    const listed = await this.ask("HEAD", `refs/heads/${blocking}`);
    if (/^[0-9a-f]{64}\t/m.test(listed))
      refuse(
        "UNAVAILABLE",
        "The repository names its commits by SHA-256, and Dugout works only with Git's usual SHA-1.",
      );
    if (listed.includes(`\trefs/heads/${blocking}\n`))
      refuse(
        "UNAVAILABLE",
        `The repository has a branch named ${blocking}, and Git then allows none that starts with ${BRANCH_PREFIX}. Rename it.`,
      );
    // It sends nothing, but the remote first decides whether this caller may push.
    const trial = await this.talk(
      ["push", "--dry-run", "--", this.repository.url, `:refs/heads/${BRANCH_PREFIX}trial`],
      ASK_SECONDS,
    );
    if (trial.code !== 0) this.refuseFor(trial, "The code repository can be read, but takes no push");
  }

  /** Another repository, mirrored within this one's mirror. It gets the token only on the same site. */
  other(url: string): GitRemote {
    const sameSite = parseAddress(url).site?.origin === parseAddress(this.repository.url).site?.origin;
    const mirror = this.mirror.inner(`${hash("sha1", url)}.git`);
    return new GitRemote({ ...this.repository, url }, sameSite ? this.token : null, mirror);
  }

  async findBranch(name: string | null): Promise<string | null> {
    const main = !name && this.folder?.isWorkedIn && (await this.folder.mainBranch());
    if (main) return main;
    const listed = await this.ask(name ? `refs/heads/${name}` : "HEAD");
    if (name) return listed.split("\n").some((line) => line.endsWith(`\trefs/heads/${name}`)) ? name : null;
    return /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listed)?.[1] ?? null;
  }

  async pullHead(number: number): Promise<string | null> {
    return /^[0-9a-f]+/.exec(await this.ask(`refs/pull/${number}/head`))?.[0] ?? null;
  }

  /** No older than this call. Those who ask while one is under way share the next. */
  fetch(): Promise<void> {
    this.nextFetch ??= this.mirror.turn.runExclusive(async () => {
      this.nextFetch = undefined;
      const refspecs = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];
      const result = await this.talk(
        [...FETCH, "--prune", "--", this.repository.url, ...refspecs],
        TRANSFER_SECONDS,
      );
      this.mirror.refsMoved();
      if (result.code !== 0) this.refuseFor(result);
    });
    return this.nextFetch;
  }

  async fetchCommit(commit: string): Promise<void> {
    const result = await this.talk(
      [...FETCH, "--", this.repository.url, `${commit}:refs/kept/${commit}`],
      TRANSFER_SECONDS,
    );
    if (result.code !== 0) this.refuseFor(result, `Commit ${commit.slice(0, 12)} cannot be fetched`);
  }

  /** Brings the LFS objects of these commits' files into the mirror. */
  fetchLargeFiles(commits: string[]): Promise<void> {
    return this.lfs(["fetch", "origin", ...commits], "Git LFS cannot fetch from the repository");
  }

  async tip(branch: string): Promise<string | null> {
    return (await this.mirror.refs()).get(`refs/heads/${branch}`) ?? null;
  }

  async has(commit: string): Promise<boolean> {
    if ([...(await this.mirror.refs()).values()].includes(commit)) return true;
    return (await this.mirror.read(["cat-file", "-e", "--end-of-options", `${commit}^{commit}`])).code === 0;
  }

  async count(head: string, known: (string | null)[]): Promise<number> {
    if (known.includes(head)) return 0;
    const excluded = known.flatMap((commit) => (commit ? [`^${commit}`] : []));
    return Number(
      await this.mirror.git(["rev-list", "--count", "--ignore-missing", head, ...excluded, "--"]),
    );
  }

  async mergeBase(a: string, b: string): Promise<string | null> {
    return (await this.mirror.read(["merge-base", a, b])).stdout.toString().trim() || null;
  }

  push(branch: string, from: string | null, to: string | null): Promise<boolean> {
    const ref = `refs/heads/${branch}`;
    return this.mirror.turn.runExclusive(async () => {
      if (to) await this.pushLargeFiles(to);
      const workedIn = this.folder?.isWorkedIn ? this.folder : null;
      const advanced = await workedIn?.advance(branch, from, to);
      if (advanced) await this.mirror.setRef(ref, to);
      if (advanced !== undefined) return advanced;

      const options = [`--force-with-lease=${ref}:${from ?? ""}`, ...(workedIn ? [WITHOUT_HOOKS] : [])];
      const result = await this.talk(
        ["push", "--porcelain", ...options, "--", this.repository.url, `${to ?? ""}:${ref}`],
        TRANSFER_SECONDS,
      );
      const rejection = /^!\t.*\t\[.*?\] \((.*)\)$/m.exec(result.stdout.toString())?.[1];
      if (rejection === "stale info") return false;
      if (rejection) {
        const words = this.masked(gitsWords(`${result.stderr}\n${rejection}`));
        const fix = /workflow.* (scope|permission)/i.test(rejection)
          ? "A global admin must give the project a token that may write Workflows, or the commits must leave .github/workflows alone."
          : "Mend what it objects to, in the commits or in its rules for that branch.";
        refuse("UNAVAILABLE", `The remote rejected the push of ${branch}: ${words}. ${fix}`);
      }
      if (result.code !== 0) this.refuseFor(result);
      await this.mirror.setRef(ref, to);
      return true;
    });
  }

  async merge(
    base: string,
    head: string,
    { message, author, squash }: MergeCommit,
  ): Promise<{ commit: string } | { conflicts: string[] }> {
    const { code, stdout, stderr } = await this.mirror.attempt([
      "merge-tree",
      "--write-tree",
      "--name-only",
      "--no-messages",
      "-z",
      base,
      head,
    ]);
    const [tree = "", ...files] = stdout.toString().split("\0").filter(Boolean);
    if (code === 1 && tree) return { conflicts: files };
    const tooOld = /usage: git merge-tree/.test(stderr);
    // A forge makes the merge itself and reports its own conflicts, so there an older Git will do.
    if (this.forge && (code === 0 || tooOld)) return { commit: head };
    if (tooOld)
      refuse(
        "UNAVAILABLE",
        "Merging on a plain remote needs Git 2.38 or later. Upgrade Git on the server, or merge by hand.",
      );
    if (code !== 0)
      refuse("UNAVAILABLE", `Git cannot merge this branch: ${gitsWords(stderr)}. Rebase it on its base.`);
    const env = committingAs(author);
    const parents = squash ? ["-p", base] : ["-p", base, "-p", head];
    return { commit: await this.mirror.git(["commit-tree", ...parents, "-m", message, tree], { env }) };
  }

  diff(from: string, to: string, path?: string): Promise<CodeDiff> {
    return readDiff(this.mirror, from, to, path);
  }

  changedPaths(from: string, to: string): Promise<ListedFile[]> {
    return listChanges(this.mirror, from, to);
  }

  /** Where this fails, as on a node that lacks the commit, nothing is lost yet: the remote still has its branch. */
  async keep(name: string, commit: string): Promise<void> {
    await this.mirror.attempt(["update-ref", `refs/kept/${name}`, commit]);
  }

  readFile(commit: string, path: string): Promise<string | null> {
    return readFileAt(this.mirror, commit, path);
  }

  readFiles(files: { commit: string; path: string }[]): Promise<(string | null)[]> {
    return readFilesAt(this.mirror, files);
  }

  listFolder(commit: string, path: string): Promise<string[] | null> {
    return listFolderAt(this.mirror, commit, path);
  }

  findFiles(commit: string, globs: string[]): Promise<string[]> {
    return findFilesAt(this.mirror, commit, globs);
  }

  search(commit: string, pattern: string, path: string): ReturnType<Remote["search"]> {
    return searchAt(this.mirror, commit, pattern, path);
  }

  /** Before the commits that point at them, so that nobody can fetch a pointer without its file. */
  private async pushLargeFiles(head: string): Promise<void> {
    if (!this.mirror.programs.lfs || !existsSync(join(this.mirror.folder, "lfs", "objects"))) return;
    const oids = (await newLargeFiles(this.mirror, head))
      .map(({ oid }) => oid)
      .filter((oid) => hasObject(this.mirror, oid));
    await this.pushObjects(oids);
  }

  /** Uploads LFS objects of the mirror. */
  async pushObjects([...oids]: string[]): Promise<void> {
    while (oids.length > 0)
      await this.lfs(
        ["push", "--object-id", "origin", ...oids.splice(0, 500)],
        "Git LFS cannot upload to the repository",
      );
  }

  private async lfs(args: string[], fault: string): Promise<void> {
    const result = await this.talk(["lfs", ...args], TRANSFER_SECONDS, lfsSettings(this.repository.url));
    if (result.code !== 0)
      refuse(
        "UNAVAILABLE",
        `${fault}: ${this.masked(gitsWords(result.stderr))}. Check that LFS is turned on there, and that the token may use it.`,
      );
  }

  private async ask(...refs: string[]): Promise<string> {
    const result = await this.talk(
      ["ls-remote", "--symref", "--", this.repository.url, ...refs],
      ASK_SECONDS,
    );
    return result.code === 0 ? result.stdout.toString() : this.refuseFor(result);
  }

  protected talk(args: string[], seconds: number, settings: [string, string][] = []): Promise<ProgramResult> {
    return this.mirror.attempt(args, { seconds, ...signedIn(this.repository, this.token, settings) });
  }

  private refuseFor({ stderr }: ProgramResult, fault = "The code repository cannot be reached"): never {
    // Without the milliseconds, the same fault reads the same, and the thread hears of it once.
    const words = this.masked(gitsWords(stderr)).replace(/ after \d+ ms/, "");
    refuse("UNAVAILABLE", `${fault}: ${words}. ${adviceFor(words)}`);
  }

  private masked(text: string): string {
    return this.token ? text.replaceAll(this.token, "***") : text;
  }
}

/** The options with which Git gives the token to this address's origin, and to no other. */
export function signedIn(
  { url, username }: Pick<CodeRepository, "url" | "username">,
  token: string | null,
  settings: [string, string][] = [],
): GitOptions {
  if (!token || !/^https?:/.test(url)) return { settings };
  return {
    settings: [...settings, [`credential.${new URL(url).origin}.helper`, HELPER]],
    env: { DUGOUT_REMOTE_USER: username ?? "x-access-token", DUGOUT_REMOTE_TOKEN: token },
  };
}
