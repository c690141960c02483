import { constants, existsSync } from "node:fs";
import { access, realpath, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { refuse } from "@dugout/core/kernel";
import { BRANCH_PREFIX } from "@dugout/core/workspaces";
import type { ProgramResult } from "../sandbox/run-program.ts";
import { gitsWords, type Mirror, outputOf } from "./mirror.ts";
import { listChanges } from "./read-diff.ts";
import { adviceFor } from "./remote-advice.ts";

const MERGE_SECONDS = 900;
const FILES_NAMED = 10;

/** A repository in a folder of the server: a bare one, or one in which a person works. */
export class LocalFolder {
  private constructor(
    readonly path: string,
    private readonly mirror: Mirror,
  ) {}

  /** Null for any other kind of address. */
  static at(url: string, mirror: Mirror): LocalFolder | null {
    if (url.startsWith("/")) return new LocalFolder(url, mirror);
    return url.startsWith("file:///")
      ? new LocalFolder(unescapeUrl(url.slice("file://".length)), mirror)
      : null;
  }

  get isWorkedIn(): boolean {
    return basename(this.path) === ".git" || existsSync(join(this.path, ".git"));
  }

  /** Refuses a folder that cannot serve as a remote, with the reason. */
  async examine(): Promise<void> {
    const { path } = this;
    const unfit = (why: string): never => refuse("UNAVAILABLE", why, { field: "url" });
    const found = await stat(path).catch((error: NodeJS.ErrnoException) => error.code);
    if (found === "EACCES") unfit(`The user who runs Dugout may not enter ${path}. Run Dugout as its owner.`);
    if (typeof found !== "object" || !found.isDirectory())
      unfit(
        `The server has no folder ${path}. Give the whole path as the server sees it, which in a container is where it is mounted.`,
      );
    const asked = await this.git([
      "rev-parse",
      "--path-format=absolute",
      "--git-common-dir",
      "--is-shallow-repository",
      "--show-prefix",
    ]);
    if (/not a git repository/.test(asked.stderr))
      unfit(`${path} is not a Git repository. Run \`git init\` there and make a first commit.`);
    if (asked.code !== 0)
      unfit(
        `Git cannot read ${path}: ${gitsWords(asked.stderr.split("\n")[0] ?? "")}. ${adviceFor(asked.stderr)}`,
      );
    const [gitFolder = "", shallow, prefix] = asked.stdout.toString().split("\n");
    if (prefix)
      unfit(
        `${path} is a folder within the repository ${outputOf(await this.git(["rev-parse", "--show-toplevel"]))}. Connect that.`,
      );
    if (shallow === "true")
      unfit(
        `${path} is a shallow clone, which lacks the history that a merge needs. Run \`git fetch --unshallow\` there.`,
      );
    if (
      (await this.git(["config", "--local", "--get-regexp", "^remote\\..*\\.promisor$", "true"])).code === 0
    )
      unfit(
        `${path} is a partial clone, which lacks the files of earlier commits. Connect a full clone, or the remote that it came from.`,
      );
    await access(join(gitFolder, "objects"), constants.W_OK).catch(() =>
      unfit(
        `The user who runs Dugout may not write to ${path}, so no branch could be pushed. Run Dugout as its owner.`,
      ),
    );
  }

  /** HEAD is only what the person has open today, so the main line is looked for first. */
  async mainBranch(): Promise<string | undefined> {
    const upstream = await this.git(["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]);
    const listed = outputOf(
      await this.git(["for-each-ref", "--format=%(refname:strip=2)", "refs/heads"]),
    ).split("\n");
    const names = [upstream.stdout.toString().trim().replace("refs/remotes/origin/", ""), "main", "master"];
    return names.find((name) => name && listed.includes(name));
  }

  /** The person's own copy of a submodule, which needs no credential. */
  async submodule(name: string): Promise<string | undefined> {
    const { code, stdout } = await this.git([
      "rev-parse",
      "--path-format=absolute",
      "--git-path",
      `modules/${name}`,
    ]);
    return code === 0 ? realpath(stdout.toString().trim()).catch(() => undefined) : undefined;
  }

  /**
   * Git takes no push to a branch that is checked out. This moves such a branch as `git pull` would, and answers as a push
   * does. Undefined where the branch is not checked out.
   */
  async advance(branch: string, from: string | null, to: string | null): Promise<boolean | undefined> {
    const trees = outputOf(await this.git(["worktree", "list", "--porcelain"])).split("\n\n");
    const tree = trees.find((each) => each.split("\n").includes(`branch refs/heads/${branch}`));
    const [, folder, head] = /^worktree (.*)\nHEAD (\w+)/.exec(tree ?? "") ?? [];
    if (!folder) return undefined;
    // Nobody has reviewed a task's commits, so they are never put among the files that a person runs.
    if (!to || branch.startsWith(BRANCH_PREFIX))
      refuse(
        "UNAVAILABLE",
        `${branch} is checked out in ${folder}, so Dugout leaves it alone. Switch to another branch there; \`git switch --detach\` keeps its files.`,
      );
    if (head !== from) return false;

    const inTheWay = await this.editedAmong(folder, from, to);
    if (inTheWay.length > 0) {
      const named =
        inTheWay.slice(0, FILES_NAMED).join(", ") + (inTheWay.length > FILES_NAMED ? " and more" : "");
      refuse(
        "UNAVAILABLE",
        `Nothing is merged, because ${folder} has uncommitted edits in files that the merge changes: ${named}. Commit or stash them there, then merge again.`,
      );
    }
    const fetch = [
      "fetch",
      "--quiet",
      "--no-tags",
      "--no-write-fetch-head",
      "--no-recurse-submodules",
      "--no-auto-gc",
    ];
    outputOf(await this.git([...fetch, "--", this.mirror.folder, to], folder));
    const merge = [
      "merge",
      "--quiet",
      "--ff-only",
      "--no-autostash",
      "--no-overwrite-ignore",
      "--no-verify-signatures",
      to,
    ];
    const { code, stderr } = await this.git(merge, folder);
    if (code !== 0)
      refuse(
        "UNAVAILABLE",
        `Nothing is merged, because Git cannot update ${folder}: ${gitsWords(stderr)}. Mend that there, then merge again.`,
      );
    return true;
  }

  /** Git itself refuses to overwrite an edit, but would bring back a file that the person has deleted. */
  private async editedAmong(folder: string, from: string, to: string): Promise<string[]> {
    const changes = await listChanges(this.mirror, from, to);
    const changed = new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath]));
    const status = [
      "--no-optional-locks",
      "status",
      "--porcelain=v2",
      "-z",
      "--no-renames",
      "--untracked-files=no",
      "--ignore-submodules=all",
    ];
    const records = outputOf(await this.git(status, folder)).split("\0");
    return records.map((record) => record.split(" ").slice(8).join(" ")).filter((path) => changed.has(path));
  }

  /** With the person's own settings, which say how line ends and LFS files are written, and without their hooks. */
  private git(args: string[], folder = this.path): Promise<ProgramResult> {
    return this.mirror.outside(["-C", folder, ...args], {
      env: { GIT_CONFIG_GLOBAL: undefined },
      settings: [
        ["core.fsmonitor", "false"],
        ["submodule.recurse", "false"],
        ["maintenance.auto", "false"],
      ],
      seconds: MERGE_SECONDS,
      // Half a checkout in somebody's folder is worse than a slow stop.
      uninterrupted: args[0] === "merge",
    });
  }
}
