import { createWriteStream, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { Refusal } from "@dugout/core/kernel";
import type { Code, Receipt } from "@dugout/runtime/runner-calls";
import {
  Checkout,
  fillIn,
  PRELUDE,
  removeTree,
  type TaskFolder,
  writePack,
} from "@dugout/runtime/runner-parts";
import type { Sandboxes } from "@dugout/runtime/sandbox";
import { Mutex } from "async-mutex";
import { isOutage, type ServerLink } from "../server-link.ts";
import type { RepositoryCopy } from "./repository-copy.ts";

export const RECORD = "record.json";
const NO_LFS =
  "This machine lacks git-lfs, so the repository's Git LFS files are only pointers and must not be changed.";

/**
 * Arguments: the placeholders of the next program, and after `--` those of the last, which a kill may have left. With `commondir`
 * there, and guarded, Git cannot be sent to other settings.
 */
const DRESS = `${PRELUDE}
echo . > .git/commondir
mkdir -p .git/modules
: > .git/info/exclude
while [ "$1" != -- ]; do printf '/%s\\n!/%s/\\n' "$1" "$1" >> .git/info/exclude; shift; done; shift
for file in $@; do
  if [ -f "$file" ] && [ ! -s "$file" ] && [ -z "$(git ls-files -- "$file")" ]; then rm -f "$file"; fi
done
`;

const FETCH = `${PRELUDE}git fetch --quiet --no-recurse-submodules origin`;

/** What is known of a worktree between runs, and after a restart. */
export interface WorktreeRecord {
  repositoryId: string;
  task: string;
  key: string;
  /** The last that worked here. */
  run: string;
  /** Null without a repository. */
  branch: string | null;
  /** Commits that are safe on the server. */
  safe: (string | null)[];
  /** The head that the server was last told of. */
  told: string | null;
  /** The server knows of all that is here. */
  settled: boolean;
  /** Null until it has been made ready for a program. */
  placeholders: string[] | null;
}

/** A task's folder on this machine. Its `.git` is its own, and the runner runs Git there only in a sandbox. */
export class Worktree {
  /** Held by a run, or while the folder is tidied. */
  readonly use = new Mutex();
  private readonly handing = new Mutex();
  private readonly checkout: Checkout;
  private unpushed = false;
  private strayWork: string | null | undefined;

  constructor(
    readonly folder: TaskFolder,
    readonly record: WorktreeRecord,
    private readonly copy: RepositoryCopy,
    private readonly server: ServerLink,
    sandboxes: Sandboxes,
  ) {
    this.checkout = new Checkout(sandboxes, copy.mirror, folder, record.task);
  }

  /** What makes Git run commands. A program runs Git here outside its sandbox, and so may the owner. */
  get guarded(): string[] {
    return this.record.branch
      ? ["config", "hooks", "commondir", "modules"].map((name) => join(this.folder.work, ".git", name))
      : [];
  }

  note(changes: Partial<WorktreeRecord>): void {
    const file = join(this.folder.state, RECORD);
    mkdirSync(this.folder.state, { recursive: true });
    writeFileSync(`${file}.new`, JSON.stringify(Object.assign(this.record, changes)));
    renameSync(`${file}.new`, file);
  }

  /** Makes the checkout, or brings it up to date where that loses nothing. Returns what the agent should know. */
  async prepare(code: Code, placeholders: string[], signal: AbortSignal): Promise<string[]> {
    const { checkout, copy, record } = this;
    const { branch, target } = code;
    const isNew = !existsSync(join(this.folder.work, ".git"));
    await copy.follow(record.run, code.refs, [target], signal);
    copy.digest = code.digest;
    const head = await checkout.update(branch, target, [code.mergedHead]);
    if (head === (await copy.mirror.refs()).get(`refs/heads/${branch}`)) await checkout.markSeen(head);
    if (isNew || `${record.placeholders}` !== `${placeholders}`)
      await checkout.script(DRESS, [...placeholders, "--", ...(record.placeholders ?? [])]);
    this.note({
      branch,
      placeholders,
      safe: [target, code.mergedHead],
      told: head === target && !code.unpushed ? head : null,
    });
    this.strayWork = undefined;
    if (!record.told) await this.handIn(signal);
    await copy.bringParts(record.run, code, signal);
    const lacksLfs = code.parts.largeFilesOf.length > 0 && !copy.mirror.programs.lfs;
    const { notes, faults } = await fillIn(checkout, {
      ...code.parts,
      ...(lacksLfs && { largeFilesOf: [] }),
    });
    return [...notes, ...faults, ...(lacksLfs ? [NO_LFS] : [])];
  }

  /** A push that failed is otherwise tried again only with the next commit. */
  retryPush(): void {
    if (this.unpushed) this.record.told = null;
  }

  /** Sends what was committed since the last call. With `all`, it also says what else the folder holds. */
  handIn(signal: AbortSignal, all = false): Promise<void> {
    return this.handing.runExclusive(async () => {
      const { checkout, record, server } = this;
      const { run, repositoryId, branch } = record;
      if (!branch) return;
      const head = await checkout.head(branch);
      if (head && head !== record.told) await this.send(branch, head, signal);
      if (!all) return;
      const strayWork = await checkout.strayWork(branch, record.safe).catch((error) => {
        if (error instanceof Refusal) return "files that Git cannot read";
        throw error;
      });
      if (strayWork !== this.strayWork)
        await server.upload("receive", { run, repositoryId, strayWork }, null, signal);
      this.strayWork = strayWork;
    });
  }

  /** Removes the folder, or says what would be lost with it. */
  async remove(safe: string[]): Promise<string | null> {
    const { work, state } = this.folder;
    const names = existsSync(work) ? await readdir(work) : [];
    const unsaved =
      this.record.branch && names.includes(".git")
        ? await this.checkout.unsaved(safe)
        : names.length > 0 && "files that are in no repository";
    if (unsaved) return unsaved;
    // Moved first, so that a removal which is interrupted leaves nothing that looks like edits.
    await removeTree(join(state, "removed"));
    if (existsSync(work)) await rename(work, join(state, "removed"));
    if (this.record.branch) await this.checkout.forget();
    for (const each of [join(state, "removed"), `${work}.new`, state]) await removeTree(each);
    return null;
  }

  private async send(branch: string, looked: string, signal: AbortSignal): Promise<void> {
    const { checkout, copy, record, server } = this;
    const { run, repositoryId } = record;
    const captured = await checkout.capture(branch).catch((error) => {
      if (error instanceof Refusal) return error;
      throw error;
    });
    const [head, seen] = [captured instanceof Refusal ? looked : captured, await checkout.seen()];
    const fault =
      captured instanceof Refusal ? captured.message : await copy.sendLargeFiles(run, head, signal);
    const file = join(this.folder.state, "commits.pack");
    const offer = async (full: boolean): Promise<Receipt> => {
      const input = { run, repositoryId, head, seen, full };
      if (fault) return server.upload("receive", { ...input, fault }, null, signal);
      const branches = [...(await copy.mirror.refs())].filter(
        ([name]) => name.startsWith("refs/heads/") && !(full && name.endsWith(branch)),
      );
      const have = [...branches.map(([, commit]) => commit), ...(seen && !full ? [seen] : [])];
      const pack = createWriteStream(file);
      await writePack(copy.mirror, [head], have, pack).finally(() => finished(pack.end()));
      return server.upload<Receipt>("receive", input, file, signal).finally(() => rm(file, { force: true }));
    };
    const receipt = await offer(false)
      .then((first) => (first.again ? offer(true) : first))
      .catch((error: Error) => {
        if (isOutage(error)) throw error;
        // A proxy may refuse the pack. The server must still learn of the commits, or the task could be finished without them.
        const fault = `The commits on ${branch} did not reach the server. ${error.message}`.slice(0, 1000);
        return server.upload<Receipt>("receive", { run, repositoryId, head, seen, fault }, null, signal);
      });
    if (receipt.seen === head) await checkout.markSeen(head);
    this.unpushed = receipt.problem !== null;
    this.note({ told: head, safe: [head, record.safe[1] ?? null] });
    // So that the agent can merge what the remote has. A run that has ended is refused them, and needs none.
    if (receipt.refs)
      await copy
        .follow(run, receipt.refs, [], signal)
        .then(() => checkout.script(FETCH, []))
        .catch(() => {});
  }
}
