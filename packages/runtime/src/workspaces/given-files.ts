import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { type AttachedFile, contentOf, filesOnTask } from "@dugout/core/board";
import { type Core, Refusal } from "@dugout/core/kernel";
import { baseOfRun, type MemoryState, memoryAt, readContents, skillsFolderOf } from "@dugout/core/memory";
import type { Turn } from "../runtime.ts";
import { removeTree } from "./task-folder.ts";

/** A file of the memory has at most 1 MB. */
const FILES_AT_ONCE = 32;
const NAME_BYTES = 255;

type Tree = MemoryState["tree"];

export interface Given {
  skills: Tree;
  attachments: AttachedFile[];
}

export interface SkillFile {
  path: string;
  bytes: Buffer;
  runs: boolean;
}

type Named = Pick<AttachedFile, "id" | "name">;

/** Where the contents come from: the database, or on a runner its server. */
export interface GivenSource<File> {
  skills(): AsyncIterable<SkillFile>;
  contentOf(file: File): AsyncIterable<Uint8Array>;
}

export function storedSource(core: Core, { skills }: Given): GivenSource<AttachedFile> {
  return {
    contentOf: (file) => contentOf(core, file),
    async *skills() {
      const files = [...skills.files()].map(([path, file]) => ({ ...file, path }));
      while (files.length > 0) {
        const some = files.splice(0, FILES_AT_ONCE);
        const contents = await readContents(core, some);
        for (const file of some) {
          const { bytes, executable } = contents(file);
          // A script that was saved through the API or the web client has no mode of its own.
          yield { path: file.path, bytes, runs: executable || bytes.toString("latin1", 0, 2) === "#!" };
        }
      }
    },
  };
}

/**
 * A project's skills and a task's attachments, as folders that a sandbox is shown read-only. They are kept between the
 * task's runs, and no agent can write in them, so the server may.
 */
export class GivenFiles<File extends Named = AttachedFile> {
  readonly folders: { skills: string; attachments: string };
  /** Whether a sandbox of this run has the attachments. */
  laid = false;
  private readonly placing = new Map<string, Promise<void>>();

  constructor(
    private readonly source: GivenSource<File>,
    private readonly state: string,
  ) {
    this.folders = { skills: join(state, "skills"), attachments: join(state, "attachments") };
  }

  async lay({ skills, attachments }: { skills: Pick<Tree, "oid">; attachments: File[] }): Promise<void> {
    await Promise.all([this.laySkills(skills), this.layAttachments(attachments)]);
  }

  private async laySkills({ oid }: Pick<Tree, "oid">): Promise<void> {
    const mark = join(this.state, "skills-tree");
    if ((await readFile(mark, "utf8").catch(() => null)) === oid) return;
    for (const each of [mark, this.folders.skills]) await removeTree(each);
    await mkdir(this.folders.skills);
    const write = async ({ path: inner, bytes, runs }: SkillFile): Promise<void> => {
      const path = join(this.folders.skills, inner);
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, bytes, { mode: runs ? 0o755 : 0o644 });
    };
    const waiting: SkillFile[] = [];
    const flush = (): Promise<unknown> => Promise.all(waiting.splice(0).map(write));
    for await (const file of this.source.skills()) if (waiting.push(file) === FILES_AT_ONCE) await flush();
    await flush();
    await writeFile(mark, oid);
  }

  /** Leaves these and no others, so that a file which was taken off the task goes. */
  private async layAttachments(files: File[]): Promise<void> {
    const { attachments } = this.folders;
    await mkdir(attachments, { recursive: true });
    for (const name of await readdir(attachments))
      if (!files.some(({ id }) => id === name)) await removeTree(join(attachments, name));
    for (const file of files)
      await this.place(file).catch((error) => {
        // It has been deleted meanwhile.
        if (!(error instanceof Refusal)) throw error;
      });
    this.laid = true;
  }

  /** Returns its path within the folder of attachments. A sandbox that is running sees it at once. */
  async place(file: File): Promise<string> {
    const folder = join(this.folders.attachments, file.id);
    const name = nameOnDisk(file.name);
    const copy = async (): Promise<void> => {
      if (existsSync(folder)) return;
      await mkdir(`${folder}.new`, { recursive: true });
      await writeFile(join(`${folder}.new`, name), this.source.contentOf(file));
      await rename(`${folder}.new`, folder);
    };
    const placing = this.placing.get(file.id) ?? copy().finally(() => this.placing.delete(file.id));
    this.placing.set(file.id, placing);
    await placing;
    return join(file.id, name);
  }
}

/** The skills of a run's project as they were when it started, and the files on its task and its thread. */
export async function givenTo({
  core,
  claim,
  project,
  task,
}: Pick<Turn, "core" | "project" | "task"> & { claim: Pick<Turn["claim"], "run"> }): Promise<Given> {
  const [base, attachments] = await Promise.all([
    baseOfRun(core, claim.run),
    task ? filesOnTask(core, task) : [],
  ]);
  return {
    skills: skillsFolderOf(await memoryAt(core, base), project),
    attachments,
  };
}

/** Names are limited in characters on the board, and in bytes on disk. */
function nameOnDisk(name: string): string {
  if (Buffer.byteLength(name) <= NAME_BYTES) return name;
  return [...name].slice(0, 50).join("") + [...extname(name)].slice(0, 10).join("");
}
