import { rename } from "node:fs/promises";
import { resolve } from "node:path";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { isGitMissing, NO_COMMIT, Pack, Repository } from "@dugout/memory";
import { Mutex } from "async-mutex";
import { type Core, perNode } from "../../kernel/index.ts";
import { commitsByOid } from "../commits/commits.ts";
import { ANY_COMMIT } from "../commits/pending-commits.ts";
import { type Head, headOf, type MemoryState, memoryAt } from "../files/snapshots.ts";
import { nextObjects } from "./replay-objects.ts";

/** After writing, it rests so many times as long, so that a burst of commits is written as a few packs. */
const REST_FACTOR = 30;
const LONGEST_MS = 1000;
/** Up to so many commits are written as loose objects, which needs no other process. */
const LOOSE_COMMITS = 3;

interface Current {
  repository: Repository;
  head: Head;
}

/** This node's bare repository. The database is the truth; this follows it, and is made again if it is lost or damaged. */
class Replica {
  private readonly turn = new Mutex();
  private readonly stopping = new AbortController();
  private readonly repository: Repository;
  private due = false;
  private following = false;
  private checking: Promise<void> | undefined;
  private stopListening: (() => void) | undefined;

  constructor(private readonly core: Core) {
    this.repository = new Repository(resolve(core.settings.dataDir, "memory.git"), this.stopping.signal);
  }

  /** Returns at once: nothing but a clone or a push waits for the repository. */
  start(gitProgram = "git"): void {
    this.repository.program = gitProgram;
    this.stopListening = this.core.signals.listen(ANY_COMMIT, () => this.follow());
    this.check();
  }

  async stop(): Promise<void> {
    this.stopListening?.();
    // The last commits are written, but a long check or rebuild is left for the next start.
    await Promise.race([this.current().catch(() => {}), sleep(LONGEST_MS, null, { ref: false })]);
    this.stopping.abort();
    await this.turn.waitForUnlock();
  }

  /** The repository, once it holds every commit that has been acknowledged. */
  current(): Promise<Current> {
    return this.turn.runExclusive(async () => {
      this.stopping.signal.throwIfAborted();
      const head = await this.catchUp().catch(async (error) => {
        if (this.stopping.signal.aborted || (await this.repository.isSound())) throw error;
        return this.rebuild();
      });
      return { repository: this.repository, head };
    });
  }

  /** Begins to read every object, and to rebuild the repository if one is missing or damaged. */
  check(): void {
    this.checking ??= this.inBackground(async () => {
      await this.turn.runExclusive(async () => {
        const caughtUp = await this.catchUp().then(
          () => true,
          () => false,
        );
        if (!(await this.repository.isSound())) await this.rebuild();
        else if (!caughtUp) await this.catchUp();
      });
    }).finally(() => {
      this.checking = undefined;
    });
  }

  private async follow(): Promise<void> {
    const { signal } = this.stopping;
    this.due = true;
    if (this.following) return;
    this.following = true;
    while (this.due && !signal.aborted) {
      // The commit's author is answered first.
      await setImmediate();
      this.due = false;
      const start = performance.now();
      await this.inBackground(async () => {
        await this.current();
        await this.turn.runExclusive(() => this.repository.packIfDue());
      });
      await sleep(Math.min(LONGEST_MS, (performance.now() - start) * REST_FACTOR), null, { ref: false });
    }
    this.following = false;
  }

  private inBackground(work: () => Promise<void>): Promise<void> {
    return work().catch((err) => {
      if (this.stopping.signal.aborted) return;
      if (isGitMissing(err))
        this.core.log.warn("install Git: without it the memory cannot be cloned, pushed or packed");
      else
        this.core.log.error(
          { err },
          "could not write the memory's repository; the database has every commit",
        );
    });
  }

  private async rebuild(): Promise<Head> {
    this.core.log.warn("the memory's repository is damaged, and is being rebuilt from the database");
    await this.repository.reset();
    return this.catchUp();
  }

  private async catchUp(): Promise<Head> {
    const { core, repository } = this;
    const head = await headOf(core);
    let written = await this.position(head);
    while (written.number < head.number) {
      this.stopping.signal.throwIfAborted();
      const pack = head.number - written.number > LOOSE_COMMITS ? new Pack() : null;
      written = await nextObjects(core, written, head, (object) =>
        pack ? pack.add(object) : repository.writeLoose(object),
      );
      if (pack) await repository.writePack(pack);
      await repository.moveHead(written.oid);
    }
    return head;
  }

  private async position(head: Head): Promise<MemoryState> {
    const { core, repository } = this;
    const oid = await repository.head();
    if (oid === head.oid) return head;
    if (oid && (await commitsByOid(core, [oid])).has(oid)) return memoryAt(core, oid, head);
    if (oid) {
      // It may be the only copy of that history, as after an older backup was restored.
      const kept = `${repository.gitdir}.${core.clock.now().getTime()}`;
      await rename(repository.gitdir, kept);
      core.log.warn(
        { kept },
        "the memory's repository had commits that the database lacks, and was set aside",
      );
    }
    await repository.reset();
    return memoryAt(core, NO_COMMIT);
  }
}

export const replicaOf: (core: Core) => Replica = perNode((core) => new Replica(core));
