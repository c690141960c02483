import { mkdirSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type CodeRepository, type Core, refuse, unseal } from "@dugout/core/kernel";
import {
  type FetchedSource,
  type Grants,
  locateOnForge,
  type Machine,
  type MirrorTarget,
  machineOf,
  type SourceRequest,
} from "@dugout/core/workspaces";
import { GitRemote } from "../forges/git-remote.ts";
import { gitea } from "../forges/gitea.ts";
import { github } from "../forges/github.ts";
import { gitlab } from "../forges/gitlab.ts";
import { type GitPrograms, Mirror } from "../forges/mirror.ts";
import { pushForward } from "../forges/push-forward.ts";
import { delegatedCgroup } from "../sandbox/cgroups.ts";
import { PackageCache } from "../sandbox/registries/package-cache.ts";
import { Sandboxes } from "../sandbox/sandboxes.ts";
import { locateProgram, surroundingsOf } from "../sandbox/surroundings.ts";
import { Watchdog } from "../sandbox/watchdog.ts";
import { Checkout } from "./checkout.ts";
import type { TaskFolder } from "./task-folder.ts";

export type FindProgram = (name: "git" | "git-lfs" | "bwrap") => string | undefined;

/** This node's sandboxes and mirrors. */
export class LocalMachine implements Machine {
  readonly root: string;
  readonly sandboxes: Sandboxes;
  private readonly programs: GitPrograms;
  private readonly mirrors = new Map<string, Mirror>();
  private readonly remotes = new Map<string, GitRemote>();

  constructor(
    private readonly core: Core,
    readonly findProgram: FindProgram,
    readonly stopping: AbortSignal,
    shared?: Sandboxes,
  ) {
    const { dataDir, packageCacheMb } = core.settings;
    mkdirSync(join(dataDir, "workspaces"), { recursive: true, mode: 0o700 });
    this.root = realpathSync(join(dataDir, "workspaces"));
    this.programs = { git: findProgram("git") ?? "git", lfs: findProgram("git-lfs") };
    if (shared) {
      this.sandboxes = shared;
      return;
    }
    const added = (process.env.DUGOUT_SANDBOX_PATHS ?? "").split(delimiter).filter(Boolean);
    const cgroups = delegatedCgroup().catch((err) => {
      core.log.warn({ err }, "the delegated cgroup cannot be used, so only the watchdog limits runs");
      return null;
    });
    this.sandboxes = new Sandboxes(
      surroundingsOf(dataDir, this.programs.git, added, this.programs.lfs),
      () => findProgram("bwrap"),
      stopping,
      new Watchdog(core.settings.sandboxLimits, cgroups),
      packageCacheMb > 0
        ? new PackageCache(join(dataDir, "package-cache"), packageCacheMb * 2 ** 20, () => core.clock.now())
        : null,
    );
  }

  sandboxProblem(): Promise<string | null> {
    return this.sandboxes.problem();
  }

  locate(program: string): string | undefined {
    return locateProgram(program, this.sandboxes.surroundings.path);
  }

  isInstalled(program: string): boolean {
    return this.locate(program) !== undefined;
  }

  async fetchSource(request: SourceRequest): Promise<FetchedSource> {
    return (await import("../forges/fetch-source.ts")).fetchSource(request, this.programs, this.stopping);
  }

  mirror(repositoryId: string): Mirror {
    const mirror =
      this.mirrors.get(repositoryId) ??
      new Mirror(join(this.root, repositoryId, "origin.git"), this.programs, this.stopping);
    this.mirrors.set(repositoryId, mirror);
    return mirror;
  }

  checkout(mirror: Mirror, folder: TaskFolder, taskId: string): Checkout {
    return new Checkout(this.sandboxes, mirror, folder, taskId);
  }

  /** The same one for as long as the settings are, since it remembers rate limits and shares fetches. */
  remote(repository: CodeRepository): GitRemote {
    const known = this.remotes.get(repository.id);
    if (known && isDeepStrictEqual(known.repository, repository)) return known;
    const token =
      repository.sealedToken && unsealed(this.core, repository.sealedToken, "The repository's token");
    const remote = new GitRemote(repository, token, this.mirror(repository.id));
    if (repository.forge !== "PLAIN") {
      const access = {
        ...locateOnForge(repository.url, repository.forge, repository.apiUrl),
        token: token ?? "",
        now: () => this.core.clock.now(),
        signal: this.stopping,
      };
      remote.forge = { GITHUB: github, GITLAB: gitlab, GITEA: gitea }[repository.forge](access, (number) =>
        remote.pullHead(number),
      );
    }
    this.remotes.set(repository.id, remote);
    return remote;
  }

  pushMemory(gitdir: string, commit: string, target: MirrorTarget, trial: boolean): Promise<void> {
    const token = target.sealedToken && unsealed(this.core, target.sealedToken, "The mirror's token");
    return pushForward(new Mirror(gitdir, this.programs, this.stopping), commit, { ...target, token, trial });
  }
}

export function localMachine(core: Core): Promise<LocalMachine> {
  return machineOf(core) as Promise<LocalMachine>;
}

export function unsealed(core: Core, sealed: string, what: string): string {
  try {
    return unseal(core, sealed);
  } catch {
    refuse(
      "UNAVAILABLE",
      `${what} was stored under another DUGOUT_SECRET_KEY. A global admin must enter it again.`,
    );
  }
}

/** An agent's secrets, by the name of their variable. */
export function secretsOf(core: Core, { secrets }: Grants): Record<string, string> {
  return Object.fromEntries(
    Object.entries(secrets).map(([name, sealed]) => [name, unsealed(core, sealed, `The secret ${name}`)]),
  );
}
