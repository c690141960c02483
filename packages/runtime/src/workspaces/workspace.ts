import { hash } from "node:crypto";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import type { Server } from "node:http";
import { join } from "node:path";
import { repositoryIdOf } from "@dugout/core/board";
import type { Task } from "@dugout/core/kernel";
import { branchName, type Grants, remoteOf } from "@dugout/core/workspaces";
import type { Turn } from "../runtime.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { runShell } from "../sandbox/shell.ts";
import { installationOf } from "../sandbox/surroundings.ts";
import { openAgentSandbox, tell } from "./agent-sandbox.ts";
import { Carrier } from "./carrier.ts";
import { type Given, GivenFiles, storedSource } from "./given-files.ts";
import type { LocalMachine } from "./local-machine.ts";
import { TaskCode } from "./task-code.ts";
import { keptMark, removeTree, SCRATCH, type TaskFolder, takeFolder, taskFolder } from "./task-folder.ts";

const SETUP_SECONDS = 900;
const SETUP_WORDS_TOLD = 1500;

/** It brings its own shell and file tools, and needs its program and a door to its model. */
export interface CodingAgent {
  program: string;
  door: Server;
}

/** One run's hold on a task's folder. Without a task, as for the Coach, the folder lasts only for the run. */
export class Workspace {
  code: TaskCode | null = null;
  /** What went wrong on the way, for the agent to know. */
  readonly faults: string[] = [];
  readonly files: GivenFiles;
  private readonly folder: TaskFolder;
  private carrier: Carrier | null = null;
  private opening: Promise<Sandbox> | undefined;
  private release: (() => void) | undefined;

  constructor(
    private readonly turn: Turn,
    private readonly machine: LocalMachine,
    private readonly grants: Grants,
    private readonly task: Task | null,
    readonly given: Given,
    private readonly codingAgent?: CodingAgent,
  ) {
    this.folder = taskFolder(
      machine.root,
      task ? repositoryIdOf(task) : SCRATCH,
      task?.id ?? turn.claim.run.id,
    );
    this.files = new GivenFiles(storedSource(turn.core, given), this.folder.state);
  }

  /** Makes the folder ready at the first call. */
  sandbox(): Promise<Sandbox> {
    this.opening ??= this.open();
    return this.opening;
  }

  /**
   * For a check of what a replay has left: nothing in the folder is updated first, and nothing is pushed afterwards.
   * It can start while the replay's own workspace closes, so the caller must wait for that before any command.
   */
  sandboxAsLeft(): Promise<Sandbox> {
    this.opening ??= this.open({ asLeft: true });
    return this.opening;
  }

  /** Ends the sandbox's processes, and then pushes what they committed. */
  async close(): Promise<void> {
    const sandbox = await this.opening?.catch(() => undefined);
    if (!this.release) return;
    try {
      await sandbox?.close();
      try {
        // No gate follows a replay's end, so only its commits matter.
        if (sandbox) await (this.turn.core.fork ? this.code?.save() : this.code?.takeStock());
      } finally {
        await this.carrier?.leave();
      }
      const { work, state } = this.folder;
      for (const each of this.task ? [join(state, "tmp")] : [work, state]) await removeTree(each);
    } finally {
      this.release();
    }
  }

  private async open({ asLeft = false } = {}): Promise<Sandbox> {
    const { turn, folder, task, codingAgent } = this;
    await this.machine.sandboxes.confinement();
    this.release = asLeft ? () => {} : await takeFolder(turn.core, folder);
    turn.signal.throwIfAborted();
    const home = join(folder.state, `home-${turn.agent.id}`);
    const tmp = join(folder.state, asLeft ? "tmp-of-check" : "tmp");
    for (const each of [home, tmp, folder.work]) await mkdir(each, { recursive: true, mode: 0o700 });
    await rm(keptMark(folder), { force: true });
    await this.files.lay(this.given);
    const mirror = task ? await this.checkOut(task, asLeft) : undefined;
    const programs = codingAgent ? [installationOf(codingAgent.program)] : [];
    const sandbox = await openAgentSandbox(
      turn,
      this.grants,
      { work: folder.work, home, tmp, mirror, programs, ...this.files.folders },
      codingAgent?.door,
    );
    if (!turn.signal.aborted) sandbox.start();
    return sandbox;
  }

  /** Returns the mirror's folder, where the project has a repository. */
  private async checkOut(task: Task, asLeft: boolean): Promise<string | undefined> {
    const { core, claim } = this.turn;
    const remote = await remoteOf(core, task);
    if (!remote) return this.bringFiles(task);
    const mirror = this.machine.mirror(repositoryIdOf(task));
    if (asLeft) return mirror.folder;
    const checkout = this.machine.checkout(mirror, this.folder, task.id);
    const name = branchName(await core.directories.known(), task);
    this.code = new TaskCode({ core, remote, task, run: claim.run }, checkout, this.folder, name);
    const pushed = (): string[] => {
      const { unpushed, head, mergedHead } = this.code?.branch ?? {};
      return [unpushed ? null : head, mergedHead].flatMap((commit) => commit ?? []);
    };
    this.carrier = await Carrier.open(core, this.machine.sandboxes, this.folder, task, {
      mirror: mirror.folder,
      branch: name,
      pushed,
    });
    this.faults.push(...(await this.code.prepare(this.carrier, this.turn.signal)));
    return mirror.folder;
  }

  /** Without a repository, nothing in the folder is anywhere else. */
  private async bringFiles(task: Task): Promise<undefined> {
    this.carrier = await Carrier.open(this.turn.core, this.machine.sandboxes, this.folder, task, null);
    for (const note of (await this.carrier?.arrive("", this.turn.signal)) ?? []) await tell(this.turn, note);
  }

  /** Once for each agent and command, since each agent has its own home and hosts. A failure is for the agent to mend. */
  async setUp(command: string): Promise<void> {
    const { turn } = this;
    const sandbox = await this.sandbox();
    const mark = join(this.folder.state, `setup-${turn.agent.id}`);
    if ((await readFile(mark, "utf8").catch(() => null)) === hash("sha256", command)) return;
    turn.reporter.log(`Set-up: ${command}`);
    const { ok, text } = await runShell(sandbox, command, SETUP_SECONDS);
    turn.reporter.log(text);
    turn.signal.throwIfAborted();
    if (ok) return writeFile(mark, hash("sha256", command));
    const said = turn.reporter.masked(text).slice(-SETUP_WORDS_TOLD);
    const fault = `The project's set-up command failed, and is tried again in the next run. A global admin can change it or the agent's hosts.\n${said}`;
    this.faults.push(fault);
    await tell(turn, fault);
  }
}
