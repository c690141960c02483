import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Mirror, STATE_SUFFIX, taskFolder } from "@dugout/runtime/runner-parts";
import { Sandboxes, surroundingsOf, Watchdog } from "@dugout/runtime/sandbox";
import { sandboxLimits } from "../../command/settings.ts";
import { findProgram } from "../../programs/provide-program.ts";
import { isOutage, plainName, type ServerLink } from "../server-link.ts";
import { RepositoryCopy } from "./repository-copy.ts";
import { RECORD, Worktree, type WorktreeRecord } from "./worktree.ts";

const ASKED_AT_ONCE = 1000;

/** The runner's folders: for each repository a copy, and beside it a worktree for each task. */
export class Worktrees {
  private readonly copies = new Map<string, RepositoryCopy>();
  private readonly all = new Set<Worktree>();
  /** The last runs of those that were found to hold something unsaved. */
  private readonly kept = new Set<string>();
  private readonly programs = { git: findProgram("git") ?? "git", lfs: findProgram("git-lfs") };
  /** Git is left to finish when the runner stops, since commits are handed in then. */
  private readonly never = new AbortController().signal;
  private readonly sandboxes: Sandboxes;

  constructor(
    readonly root: string,
    private readonly server: ServerLink,
    private readonly log: (line: string) => void,
  ) {
    const watchdog = new Watchdog({ ...sandboxLimits(), nice: 0 }, Promise.resolve(null));
    this.sandboxes = new Sandboxes(
      surroundingsOf(root, this.programs.git, [], this.programs.lfs),
      () => findProgram("bwrap"),
      this.never,
      watchdog,
    );
    for (const repository of readdirSync(root).filter((name) => !name.startsWith("."))) {
      for (const name of readdirSync(join(root, repository)).filter((each) => each.endsWith(STATE_SUFFIX))) {
        const file = join(root, repository, name, RECORD);
        // After a power cut it may be empty. The task's next run then writes it again.
        const text = existsSync(file) && readFileSync(file, "utf8");
        if (text) this.add(JSON.parse(text));
      }
    }
  }

  get digests(): string[] {
    return [...this.copies.values()].flatMap(({ digest }) => digest ?? []);
  }

  /** There are several where the task has moved to another repository. */
  of(task: string | undefined): Worktree[] {
    return [...this.all].filter(({ record }) => record.task === task);
  }

  /** Waits until it is free, and holds it. */
  async take(known: Pick<WorktreeRecord, "repositoryId" | "task" | "key" | "run">): Promise<Worktree> {
    for (const name of [known.repositoryId, known.task]) plainName(name);
    const worktree =
      this.of(known.task).find(({ record }) => record.repositoryId === known.repositoryId) ??
      this.add({
        ...known,
        branch: null,
        safe: [],
        told: null,
        settled: true,
        placeholders: null,
      });
    await worktree.use.acquire();
    // It may have been removed meanwhile.
    this.all.add(worktree);
    Object.assign(worktree.record, known);
    return worktree;
  }

  copy(repositoryId: string): RepositoryCopy {
    const folder = join(this.root, repositoryId, "origin.git");
    const copy =
      this.copies.get(repositoryId) ??
      new RepositoryCopy(new Mirror(folder, this.programs, this.never), this.server);
    this.copies.set(repositoryId, copy);
    return copy;
  }

  /** Tells the server all that a run has left. Only an outage is thrown, after which this is tried again. */
  async settle(worktree: Worktree, signal: AbortSignal): Promise<void> {
    if (worktree.record.settled) return;
    await worktree.handIn(signal, true).catch((error: Error) => {
      if (isOutage(error)) throw error;
      this.log(
        `${worktree.record.key}: the work in ${worktree.folder.work} was not handed in. ${error.message}`,
      );
    });
    worktree.note({ settled: true });
  }

  /** Hands in what interrupted runs have left, and removes the folders of closed tasks where that loses nothing. */
  async tidy(signal: AbortSignal): Promise<void> {
    const isIdle = ({ use, record }: Worktree): boolean => !use.isLocked() && !this.kept.has(record.run);
    const idle = (): Worktree[] => [...this.all].filter(isIdle);
    for (const worktree of idle()) await worktree.use.runExclusive(() => this.settle(worktree, signal));

    const emptied = new Set<string>();
    for (const waiting = idle(); waiting.length > 0 && !signal.aborted; ) {
      const asked = waiting.splice(0, ASKED_AT_ONCE);
      const runs = asked.map(({ record }) => record.run);
      const closed = await this.server.ask<Record<string, string[]>>("closed", { runs }, signal);
      for (const worktree of asked) {
        const { run, branch, repositoryId } = worktree.record;
        const safe = closed[run];
        if (!safe || !isIdle(worktree) || signal.aborted) continue;
        await worktree.use.runExclusive(() => this.remove(worktree, safe));
        if (branch) emptied.add(repositoryId);
      }
    }
    for (const repositoryId of emptied)
      await this.copy(repositoryId).mirror.attempt(["gc", "--auto", "--quiet"], { seconds: 1800 });
  }

  private async remove(worktree: Worktree, safe: string[]): Promise<void> {
    const { record, folder } = worktree;
    const unsaved = await worktree.remove(safe).catch(() => "a checkout that Git cannot read");
    if (unsaved) this.kept.add(record.run);
    else this.all.delete(worktree);
    this.log(
      `${record.key} is closed. ${unsaved ? `${folder.work} is kept, because it holds ${unsaved}.` : "Its folder is removed."}`,
    );
  }

  private add(record: WorktreeRecord): Worktree {
    const folder = taskFolder(this.root, record.repositoryId, record.task);
    const worktree = new Worktree(
      folder,
      record,
      this.copy(record.repositoryId),
      this.server,
      this.sandboxes,
    );
    this.all.add(worktree);
    return worktree;
  }
}
