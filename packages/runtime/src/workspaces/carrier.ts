import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { repositoryIdOf } from "@dugout/core/board";
import { type Core, newId, refuse, type Task } from "@dugout/core/kernel";
import {
  type Carried,
  carriedBytesOf,
  carriedWorkOf,
  storeCarriedWork,
  takeCarriedWork,
  tellThread,
} from "@dugout/core/workspaces";
import { Mutex } from "async-mutex";
import { gitsWords } from "../forges/mirror.ts";
import type { Folders } from "../sandbox/confinement.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import * as scripts from "./carry-scripts.ts";
import { removeTree, type TaskFolder } from "./task-folder.ts";

const MAX_MB = 20;
const SECONDS = 300;
/** What a node that dies can lose. */
const STORE_EVERY_MILLISECONDS = 30_000;
/** A run that was stopped may still be closing on its node. One whose node has died never will. */
const CLOSING_LOOKS = 40;
const LOOK_MILLISECONDS = 250;

const NOTES = {
  stashed:
    "Edits that an interrupted run left on this server are in a Git stash. Keep what is of use, and drop it.",
  moved: "Files that an interrupted run left on this server are in the folder interrupted-run.*.",
  conflict: "The branch has moved on against the uncommitted edits. Resolve the conflict markers in them.",
  large: `The last run was on another server, and its uncommitted files stayed there: they are over ${MAX_MB} MB.`,
};

/** The task's checkout, where its project has a repository. */
export interface CarriedCode {
  mirror: string;
  branch: string;
  /** Commits that are on the remote, though perhaps on no branch that the checkout has fetched. */
  pushed(): string[];
}

/**
 * Takes a task's uncommitted work from node to node, through the database. It is not pushed, since it may hold what
 * was never meant for the remote. The folder that last ran the task holds it, and only the holder's work is stored.
 */
export class Carrier {
  private readonly turn = new Mutex();
  private holder = "";
  private lastHash = "";
  private stopStoring: (() => void) | undefined;

  private constructor(
    private readonly core: Core,
    private readonly sandboxes: Sandboxes,
    private readonly folder: TaskFolder,
    private readonly task: Task,
    private readonly code: CarriedCode | null,
    /** All that the folder holds was stored when its last run ended. */
    private readonly stored: boolean,
  ) {}

  /** Call it before anything can change the folder. Null on a node that has no others, and in a replay. */
  static async open(
    core: Core,
    sandboxes: Sandboxes,
    folder: TaskFolder,
    task: Task,
    code: CarriedCode | null,
  ): Promise<Carrier | null> {
    const stored = existsSync(storedMark(folder));
    if (stored) await rm(storedMark(folder));
    return core.settings.soleNode || core.fork
      ? null
      : new Carrier(core, sandboxes, folder, task, code, stored);
  }

  /** Makes this folder the holder, with what the last one left. `target` is the branch's commit. Returns what the agent should know. */
  async arrive(target: string, signal: AbortSignal): Promise<string[]> {
    const { core, task } = this;
    const holder = await this.name();
    let carried = await carriedWorkOf(core, task.id);
    for (let looks = 0; carried?.atWork && carried.holder !== holder && looks < CLOSING_LOOKS; looks++) {
      await pause(LOOK_MILLISECONDS, undefined, { signal });
      carried = await carriedWorkOf(core, task.id);
    }
    const notes = carried && carried.holder !== holder ? await this.replace(carried, target) : [];
    await takeCarriedWork(core, task.id, holder);
    this.holder = holder;
    let due = core.clock.now().getTime() + STORE_EVERY_MILLISECONDS;
    this.stopStoring = core.signals.listen("workspaces", () => {
      if (core.clock.now().getTime() < due || this.turn.isLocked()) return;
      due = core.clock.now().getTime() + STORE_EVERY_MILLISECONDS;
      this.store(true).catch((err) => core.log.warn({ err }, "uncommitted work was not stored"));
    });
    return notes;
  }

  /** Once the run's processes have ended. */
  leave(): Promise<void> {
    this.stopStoring?.();
    return this.store(false);
  }

  private store(atWork: boolean): Promise<void> {
    return this.turn.runExclusive(async () => {
      const { core, task, code, holder } = this;
      if (!holder) return;
      const [script, ...args] = code
        ? [scripts.PACK_CHECKOUT, code.branch, ...code.pushed()]
        : [scripts.PACK_FOLDER];
      const packed = await this.sandboxes.runOnce(
        this.folders(),
        ["sh", "-c", script as string, "sh", ...args],
        SECONDS,
        MAX_MB * 2 ** 20,
      );
      const sum = packed.code === 0 ? hash("sha1", packed.stdout) : "";
      const work = packed.cut
        ? { form: "large", bytes: Buffer.alloc(0) }
        : sum && sum !== this.lastHash
          ? { form: this.form, bytes: packed.stdout }
          : undefined;
      const held = await storeCarriedWork(core, { id: task.id, holder, atWork }, work);
      this.lastHash = sum;
      if (atWork || !held) return;
      if (sum && !packed.stderr.endsWith(scripts.PARTLY)) return writeFile(storedMark(this.folder), "");
      const why = packed.cut ? `it is over ${MAX_MB} MB` : sum ? scripts.PARTLY : gitsWords(packed.stderr);
      await tellThread(
        core,
        task,
        `Uncommitted work stays on this server, and a run on another will not have it: ${why}.`,
      );
    });
  }

  private async replace(carried: Carried, target: string): Promise<string[]> {
    const { code, folder } = this;
    const stored = this.stored && carried.form === this.form;
    const bytes =
      carried.form === this.form ? await carriedBytesOf(this.core, this.task.id) : Buffer.alloc(0);
    const said = [
      code
        ? await this.run(scripts.CLEAR_CHECKOUT, [code.branch, target, stored ? "stored" : "not"])
        : await this.run(stored ? scripts.CLEAR_FOLDER : scripts.SET_FOLDER_ASIDE, []),
      carried.form,
    ];
    if (bytes.length > 0) {
      const parcel = join(folder.state, "carried");
      await mkdir(parcel, { recursive: true });
      await writeFile(join(parcel, "work"), bytes);
      const path = join(this.sandboxes.placesOf({ skills: "", attachments: parcel }).attachments, "work");
      said.push(
        await this.run(
          code ? scripts.UNPACK_CHECKOUT : scripts.UNPACK_FOLDER,
          [path, code?.branch ?? ""],
          parcel,
        ).finally(() => removeTree(parcel)),
      );
    }
    return Object.entries(NOTES).flatMap(([word, note]) => (said.includes(word) ? [note] : []));
  }

  private async run(script: string, args: string[], attachments?: string): Promise<string> {
    const command = ["sh", "-c", script, "sh", ...args];
    const { code, stdout, stderr } = await this.sandboxes.runOnce(
      { ...this.folders(), attachments },
      command,
      SECONDS,
    );
    if (code !== 0)
      refuse(
        "UNAVAILABLE",
        `The uncommitted work from another server cannot be put in place: ${gitsWords(stderr)}.`,
      );
    return stdout.toString().trim();
  }

  /** Work in one repository is of no use in another. */
  private get form(): string {
    return this.code ? `bundle ${repositoryIdOf(this.task)}` : "tar";
  }

  private folders(): Folders {
    return { work: this.folder.work, mirror: this.code?.mirror };
  }

  /** A folder that is removed and made again has a new name, and so is given the work again. */
  private async name(): Promise<string> {
    await writeFile(holderMark(this.folder), newId(), { flag: "wx" }).catch(() => {});
    return readFile(holderMark(this.folder), "utf8");
  }
}

/** Whether all that a folder holds has been stored, and taken up by another node since. */
export async function isHandedOn(
  core: Core,
  folder: TaskFolder,
  task: Task,
  repositoryId: string,
): Promise<boolean> {
  if (repositoryId !== repositoryIdOf(task) || !existsSync(storedMark(folder))) return false;
  const carried = await carriedWorkOf(core, task.id);
  return carried !== null && carried.holder !== (await readFile(holderMark(folder), "utf8"));
}

function holderMark({ state }: TaskFolder): string {
  return join(state, "holder");
}

function storedMark({ state }: TaskFolder): string {
  return join(state, "stored");
}
