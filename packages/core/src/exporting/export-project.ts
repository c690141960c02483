import { isUtf8 } from "node:buffer";
import { pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline as piped } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { pack } from "tar-stream";
import { type AttachedFile, byName, contentOf, filesOf, isText, labelsIn, taskKey } from "../board/index.ts";
import {
  type Caller,
  type Core,
  type Directory,
  type Entry,
  findProject,
  giveWay,
  idsOf,
  mapTexts,
  type Project,
  ScratchFile,
  type Task,
  writeAs,
} from "../kernel/index.ts";
import { bundleProject } from "../memory/index.ts";
import type { Mask } from "../runs/index.ts";
import { audit } from "../team/index.ts";
import { type ArchivedFile, type ArchivedTask, FORMAT, type Manifest, VERSION } from "./archive-format.ts";
import { archiveTask, lastingIds } from "./archive-task.ts";
import { maskOfProject } from "./known-secrets.ts";
import { spoolTask } from "./long-task.ts";
import { threadsOf } from "./read-threads.ts";
import { taskMarkdown } from "./task-markdown.ts";
import { numbersOf } from "./task-sheet.ts";

const TASKS_AT_ONCE = 100;
/** Most file systems take 255 bytes in a name. */
const NAME_BYTES = 200;

/** One file of the archive. */
type Member = { path: string; executable?: boolean } & (
  | { bytes: Buffer }
  | { size: number; chunks: AsyncIterable<Buffer> }
);

/**
 * A project as a gzipped tar, which is read from the database only as fast as its reader takes it. Where reading fails,
 * the stream fails before gzip's last bytes, so a part never passes for the whole.
 */
export async function exportProject(
  caller: Caller,
  key: string,
): Promise<{ name: string; content: Readable }> {
  const { core, viewer } = caller;
  const project = findProject(viewer, key);
  await writeAs(caller, "administer", project, (draft) =>
    audit(draft, "PROJECTS", `Exported the project ${project.key}.`, project.key),
  );
  const mtime = core.clock.now();
  const name = `dugout-${project.key.toLowerCase()}`;
  const tar = pack();
  async function fill(scratch: ScratchFile): Promise<void> {
    for await (const member of membersOf(core, viewer.directory, project, scratch)) {
      const header = { name: `${name}/${member.path}`, mtime, mode: member.executable ? 0o755 : 0o644 };
      if ("chunks" in member) await piped(member.chunks, tar.entry({ ...header, size: member.size }));
      else
        await new Promise((resolve, reject) =>
          tar
            .entry(header, member.bytes, (error) => (error ? reject(error) : resolve(null)))
            .on("error", reject),
        );
    }
    tar.finalize();
  }
  ScratchFile.use(core, fill).catch((error) => tar.destroy(error));
  const content = pipeline(
    Readable.from(inLargePieces(tar as AsyncIterable<Buffer>)),
    createGzip({ level: 3 }),
    () => {},
  );
  return { name: `${name}-${mtime.toISOString().slice(0, 10)}.tar.gz`, content };
}

/** Each write to gzip takes a turn in the thread pool, and a task is six small ones. */
async function* inLargePieces(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const held: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    held.push(chunk);
    size += chunk.length;
    if (size < 2 ** 16) continue;
    yield Buffer.concat(held.splice(0));
    size = 0;
  }
  yield Buffer.concat(held);
}

async function* membersOf(
  core: Core,
  directory: Directory,
  project: Project,
  scratch: ScratchFile,
): AsyncGenerator<Member> {
  const mask = await maskOfProject(core, directory, project);
  yield { path: "dugout.json", bytes: json(manifestOf(directory, project, core.clock.now())) };
  const memory = await bundleProject(core, project, mask, scratch);
  for await (const file of memory.files) yield { ...file, path: `memory/${file.path}` };
  yield { path: "memory.bundle", ...memory.bundle };

  const { prisma } = core.db;
  for (let after = 0; ; ) {
    const tasks = await prisma.task.findMany({
      where: { projectId: project.id, number: { gt: after } },
      orderBy: { number: "asc" },
      take: TASKS_AT_ONCE,
    });
    if (tasks.length === 0) return;
    const [numbers, branches] = [await numbersOf(core, tasks), await core.db.byIds("Branch", idsOf(tasks))];
    for await (const thread of threadsOf(core, tasks)) {
      const { task, entries } = thread;
      const key = taskKey(thread.directory, task);
      const files = yield* filesOfTask(core, key, [task, ...entries], mask);
      const around = {
        directory: thread.directory,
        numbers,
        ids: lastingIds(entries),
        pullRequest: branches.get(task.id)?.pullUrl ?? null,
        archived: ({ id }: AttachedFile) => files.get(id) as ArchivedFile,
      };
      const archive = (some: Entry[]): ArchivedTask => mapTexts(archiveTask(task, some, around), mask);
      if ("pages" in thread) {
        const pages = Readable.from(thread.pages, { highWaterMark: 1 }).map((page) => archive(page).thread);
        const spooled = await spoolTask(scratch, archive([]), pages);
        yield { path: `tasks/${key}.json`, ...spooled.json };
        yield { path: `tasks/${key}.md`, ...spooled.markdown };
      } else {
        const archived = archive(thread.entries);
        yield { path: `tasks/${key}.json`, bytes: json(archived) };
        yield { path: `tasks/${key}.md`, bytes: Buffer.from(taskMarkdown(archived)) };
      }
      after = task.number;
      await giveWay();
    }
  }
}

/** Returns them by id. Each has a numbered folder, since two may share a name. */
async function* filesOfTask(
  core: Core,
  key: string,
  holders: Pick<Task | Entry, "attachments">[],
  mask: Mask,
): AsyncGenerator<Member, Map<string, ArchivedFile>> {
  const archived = new Map<string, ArchivedFile>();
  for (const file of holders.flatMap(filesOf)) {
    if (archived.has(file.id)) continue;
    const { name, mediaType } = file;
    const path = `files/${key}/${archived.size + 1}/${portable(mask(name))}`;
    const bytes = isText(mediaType, name) && masked(await buffer(contentOf(core, file)), mask);
    archived.set(file.id, { name, mediaType, size: bytes ? bytes.length : file.size, path });
    yield bytes ? { path, bytes } : { path, size: file.size, chunks: contentOf(core, file) };
  }
  return archived;
}

/** Where it is not UTF-8, Latin-1 gives every byte back as it was, whatever the text's encoding. */
function masked(text: Buffer, mask: Mask): Buffer {
  const encoding = isUtf8(text) ? "utf8" : "latin1";
  return Buffer.from(mask(text.toString(encoding)), encoding);
}

/** It keeps its end, which has the extension. */
function portable(name: string): string {
  const letters = [...name.replace(/[<>:"|?*\\/]/g, "_")];
  while (Buffer.byteLength(letters.join("")) > NAME_BYTES) letters.shift();
  return letters.join("");
}

function manifestOf(directory: Directory, project: Project, now: Date): Manifest {
  const { id, key, name, timeZone } = project;
  return {
    format: FORMAT,
    version: VERSION,
    exportedAt: now.toISOString(),
    project: { id, key, name, timeZone },
    labels: byName(labelsIn(directory, id)).map(({ name, colour }) => ({ name, colour })),
    agents: directory
      .roster(project)
      .map(({ handle, name, managerId, runtime }) => ({
        handle,
        name,
        manager: managerId && directory.actor(managerId).handle,
        runtime: runtime ?? "MODEL",
      }))
      .sort((a, b) => (a.handle < b.handle ? -1 : 1)),
  };
}

function json(value: object): Buffer {
  return Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
}
