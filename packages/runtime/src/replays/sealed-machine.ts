import { existsSync, realpathSync } from "node:fs";
import { link, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type CodeRepository, type Core, refuse } from "@dugout/core/kernel";
import { GitRemote } from "../forges/git-remote.ts";
import { hasObject, placeOfObject } from "../forges/large-files.ts";
import type { Mirror } from "../forges/mirror.ts";
import { isWithin } from "../sandbox/confinement.ts";
import { Checkout } from "../workspaces/checkout.ts";
import { LocalMachine } from "../workspaces/local-machine.ts";
import type { TaskFolder } from "../workspaces/task-folder.ts";
import type { Packs } from "./packs.ts";
import { SealedMirror } from "./sealed-mirror.ts";

/** The machine of a fork. It has the node's sandboxes, and one repository, from which nothing later can be reached. */
export class SealedMachine extends LocalMachine {
  /** The commit at which the task's folder is being made ready. */
  staged: Promise<string> | null = null;
  private sealed: { source: GitRemote; mirror: SealedMirror } | undefined;

  constructor(
    forked: Core,
    private readonly real: LocalMachine,
    private readonly packs: Packs,
  ) {
    super(forked, real.findProgram, real.stopping, real.sandboxes);
  }

  /** Gives it a copy of the repository with only these refs. */
  async seal(repository: CodeRepository, refs: Record<string, string>): Promise<void> {
    const source = this.real.remote(repository);
    const mirror = new SealedMirror(super.mirror(repository.id).folder, source.mirror, this.packs);
    await mirror.fill(refs, repository.defaultBranch);
    this.sealed = { source, mirror };
  }

  override checkout(mirror: Mirror, folder: TaskFolder, taskId: string): Checkout {
    return new StagedCheckout(this.staged, this.sandboxes, mirror, folder, taskId);
  }

  override mirror(): SealedMirror {
    return (this.sealed ?? refuseRemote()).mirror;
  }

  override remote(repository: CodeRepository): GitRemote {
    const { source, mirror } = this.sealed ?? refuseRemote();
    return new SealedRemote(repository, mirror, source, dirname(this.real.root));
  }
}

class StagedCheckout extends Checkout {
  constructor(
    private readonly staged: Promise<string> | null,
    ...rest: ConstructorParameters<typeof Checkout>
  ) {
    super(...rest);
  }

  override async update(branch: string, target: string, safe: (string | null)[]): Promise<string> {
    return target === (await this.staged) ? this.note(branch, target) : super.update(branch, target, safe);
  }
}

/** Its mirror is all that there is of it. From `source` it takes only what the run's own commits point to. */
class SealedRemote extends GitRemote {
  constructor(
    repository: CodeRepository,
    override readonly mirror: SealedMirror,
    protected readonly source: GitRemote,
    private readonly dataDir: string,
  ) {
    super(repository, null, mirror);
  }

  override async fetch(): Promise<void> {}

  override async keep(): Promise<void> {}

  override async push(branch: string, from: string | null, to: string | null): Promise<boolean> {
    if ((await this.tip(branch)) !== from) return false;
    await this.mirror.setRef(`refs/heads/${branch}`, to);
    return true;
  }

  override other(url: string): GitRemote {
    const source = this.source.other(url);
    // The caller has checked this only against the fork's own data directory.
    if (source.folder && isWithin(realpathSync(source.folder.path), this.dataDir)) refuseRemote();
    return new SealedSubmodule(
      { ...this.repository, url },
      this.mirror.within(source.mirror),
      source,
      this.dataDir,
    );
  }

  override async fetchLargeFiles(commits: string[]): Promise<void> {
    const stored = this.source.mirror;
    const listings = await Promise.all(
      commits.map((commit) => stored.git(["lfs", "ls-files", "--long", commit])),
    );
    const oids = [...new Set(listings.join("\n").match(/^[0-9a-f]{64}/gm))];
    if (!oids.every((oid) => hasObject(stored, oid))) await this.source.fetchLargeFiles(commits);
    for (const oid of oids.filter((each) => hasObject(stored, each))) {
      const place = join(this.mirror.folder, placeOfObject(oid));
      await mkdir(dirname(place), { recursive: true });
      if (!existsSync(place)) await link(join(stored.folder, placeOfObject(oid)), place);
    }
  }

  /** Every way out to the real remote goes through here. */
  protected override talk(): never {
    refuseRemote();
  }
}

/** It is asked only for the commits that its parent pins, and gets each with its history when it is. */
class SealedSubmodule extends SealedRemote {
  override async has(commit: string): Promise<boolean> {
    if (await this.tip(commit.slice(0, 12))) return true;
    if (!(await this.source.has(commit))) await this.source.fetch();
    if (!(await this.source.has(commit))) return false;
    await this.mirror.fill({ [`refs/heads/${commit.slice(0, 12)}`]: commit }, commit.slice(0, 12));
    return true;
  }

  override fetchCommit(commit: string): Promise<void> {
    return this.source.fetchCommit(commit);
  }
}

function refuseRemote(): never {
  refuse("UNAVAILABLE", "The code repository cannot be reached now.");
}
