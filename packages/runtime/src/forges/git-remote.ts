import { type CodeRepository, refuse } from "@dugout/core/kernel";
import type { CodeDiff, ForgeApi, MergeCommit, Remote } from "@dugout/core/workspaces";
import type { ProgramResult } from "../sandbox/run-program.ts";
import { findFilesAt, listFolderAt, searchAt } from "./browse-code.ts";
import { gitsWords, type Mirror } from "./mirror.ts";
import { type ListedFile, listChanges, readDiff } from "./read-diff.ts";
import { readFileAt, readFilesAt } from "./read-file.ts";

const TRANSFER_SECONDS = 900;
const ASK_SECONDS = 30;
const HELPER = `!f() { printf 'username=%s\\npassword=%s\\n' "$DUGOUT_GIT_USER" "$DUGOUT_GIT_TOKEN"; }; f`;

/** The mirror's branches are the remote's. The credential is in no file and no command line, and goes to one origin. */
export class GitRemote implements Remote {
  forge: ForgeApi | null = null;
  private nextFetch: Promise<void> | undefined;

  constructor(
    readonly repository: CodeRepository,
    private readonly token: string | null,
    readonly mirror: Mirror,
  ) {}

  async findBranch(name: string | null): Promise<string | null> {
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
      const options = ["--quiet", "--prune", "--no-write-fetch-head", "--no-recurse-submodules"];
      const refspecs = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];
      const result = await this.talk(
        ["fetch", ...options, "--", this.repository.url, ...refspecs],
        TRANSFER_SECONDS,
      );
      this.mirror.refsMoved();
      if (result.code !== 0) this.refuseUnreachable(result);
    });
    return this.nextFetch;
  }

  async tip(branch: string): Promise<string | null> {
    return (await this.mirror.refs()).get(`refs/heads/${branch}`) ?? null;
  }

  async has(commit: string): Promise<boolean> {
    if ([...(await this.mirror.refs()).values()].includes(commit)) return true;
    return (
      (await this.mirror.attempt(["cat-file", "-e", "--end-of-options", `${commit}^{commit}`])).code === 0
    );
  }

  async count(head: string, known: (string | null)[]): Promise<number> {
    if (known.includes(head)) return 0;
    const excluded = known.flatMap((commit) => (commit ? [`^${commit}`] : []));
    return Number(
      await this.mirror.git(["rev-list", "--count", "--ignore-missing", head, ...excluded, "--"]),
    );
  }

  async mergeBase(a: string, b: string): Promise<string | null> {
    return (await this.mirror.attempt(["merge-base", a, b])).stdout.toString().trim() || null;
  }

  push(branch: string, from: string | null, to: string | null): Promise<boolean> {
    const ref = `refs/heads/${branch}`;
    return this.mirror.turn.runExclusive(async () => {
      const lease = `--force-with-lease=${ref}:${from ?? ""}`;
      const result = await this.talk(
        ["push", "--porcelain", lease, "--", this.repository.url, `${to ?? ""}:${ref}`],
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
      if (result.code !== 0) this.refuseUnreachable(result);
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
    const env = {
      GIT_AUTHOR_NAME: author.name,
      GIT_AUTHOR_EMAIL: author.email,
      GIT_COMMITTER_NAME: author.name,
      GIT_COMMITTER_EMAIL: author.email,
    };
    const parents = squash ? ["-p", base] : ["-p", base, "-p", head];
    return { commit: await this.mirror.git(["commit-tree", ...parents, "-m", message, tree], { env }) };
  }

  diff(from: string, to: string, path?: string): Promise<CodeDiff> {
    return readDiff(this.mirror, from, to, path);
  }

  changedPaths(from: string, to: string): Promise<ListedFile[]> {
    return listChanges(this.mirror, from, to);
  }

  /** Where this fails, as on a node that lacks the commit, nothing is lost yet: the mirror prunes nothing by itself. */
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

  private async ask(ref: string): Promise<string> {
    const result = await this.talk(["ls-remote", "--symref", "--", this.repository.url, ref], ASK_SECONDS);
    return result.code === 0 ? result.stdout.toString() : this.refuseUnreachable(result);
  }

  private talk(args: string[], seconds: number): Promise<ProgramResult> {
    const { url, username } = this.repository;
    if (!this.token || !/^https?:/.test(url)) return this.mirror.attempt(args, { seconds });
    return this.mirror.attempt(args, {
      seconds,
      settings: [[`credential.${new URL(url).origin}.helper`, HELPER]],
      env: { DUGOUT_GIT_USER: username ?? "x-access-token", DUGOUT_GIT_TOKEN: this.token },
    });
  }

  private refuseUnreachable({ stderr }: ProgramResult): never {
    // Without the milliseconds, the same fault reads the same, and the thread hears of it once.
    const words = this.masked(gitsWords(stderr)).replace(/ after \d+ ms/, "");
    const fix = /authenticat|username|permission|denied|\b40[13]\b/i.test(words)
      ? "A global admin must give the project a credential that may write to it."
      : "Check that it is up, and its address in the project's settings.";
    refuse("UNAVAILABLE", `The code repository cannot be reached: ${words}. ${fix}`);
  }

  private masked(text: string): string {
    return this.token ? text.replaceAll(this.token, "***") : text;
  }
}
