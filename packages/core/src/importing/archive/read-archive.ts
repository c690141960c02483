import { FORMAT, type Manifest, manifest, VERSION } from "../../exporting/index.ts";
import { type Caller, type Project, quoted, refuse, rehearse } from "../../kernel/index.ts";
import { type FileEdit, projectFolder } from "../../memory/index.ts";
import { Counts } from "../counts.ts";
import type { ImportRecord, Note, Source, UploadedFile } from "../records.ts";
import { bytesOf, checked, jsonOf, membersOf, refuseArchive, requireSize } from "./archive-members.ts";
import { ArchivedFiles } from "./archived-files.ts";
import { isTaskFile, MAX_TASK_BYTES, taskRecords } from "./archived-tasks.ts";
import { planTeam, restoreTeam } from "./archived-team.ts";

const MAX_MANIFEST_BYTES = 4 * 2 ** 20;
const MAX_MEMORY_BYTES = 64 * 2 ** 20;

/** An archive of `dugout export`. All of it is read and checked, its memory's files too, before the first write. */
export async function readArchive(
  caller: Caller,
  project: Project,
  [file, other]: UploadedFile[],
): Promise<Source> {
  if (!file || other)
    refuse("BAD_INPUT", "An archive of Dugout's is imported by itself. Leave out the other files.");
  const { about, memory, sizes } = await survey(file, project);
  if (about.project.id === project.id)
    refuse("CONFLICT", `${file.name} is an export of ${project.key} itself. Import it into another project.`);
  const team = planTeam(caller.viewer.directory, project, about, memory);
  const files = new ArchivedFiles(file, project, sizes);
  let restored = { agents: 0, memoryFiles: 0, notes: [] as Note[] };
  await rehearse(caller, project.id, async (draft) => {
    restored = await restoreTeam(draft, team);
  });

  async function* records(archive: UploadedFile): AsyncGenerator<ImportRecord> {
    yield* restored.notes.map((note) => ({ note }));
    yield* taskRecords({ core: caller.core, project, archive, team, files });
    await files.requireRoom(caller.core);
  }
  return {
    format: "Dugout export",
    records: records(file),
    async beforeTasks(job) {
      const { preview, added } = job.report;
      const { agents, memoryFiles } = preview
        ? restored
        : await job.write((draft) => restoreTeam(draft, team));
      if (!preview) await files.store(job);
      Object.assign(added, { files: files.wanted.size, agents, memoryFiles });
    },
  };
}

async function survey(
  file: UploadedFile,
  project: Project,
): Promise<{ about: Manifest; memory: FileEdit[]; sizes: Map<string, number> }> {
  let about: Manifest | undefined;
  const memory: FileEdit[] = [];
  const sizes = new Map<string, number>();
  const counts = new Counts();
  let room = MAX_MEMORY_BYTES;
  for await (const member of membersOf(file)) {
    const { path, size, executable } = member;
    if (path.startsWith("files/")) {
      if (sizes.has(path)) refuseArchive(file, `holds ${quoted(path)} twice`);
      sizes.set(path, size);
    } else if (isTaskFile(path)) {
      // Tasks are read in a second pass, which a refusal need not wait for.
      counts.add("tasks", 1);
      requireSize(file, member, MAX_TASK_BYTES);
    } else if (path.startsWith("memory/")) {
      room -= size;
      if (room < 0) refuseArchive(file, `holds more than ${MAX_MEMORY_BYTES / 2 ** 20} MB of memory files`);
      const content = await bytesOf(file, member, MAX_MEMORY_BYTES);
      memory.push({ path: projectFolder(project) + path.slice("memory".length), content, executable });
    } else if (path === "dugout.json") {
      const given = (await jsonOf(file, member, MAX_MANIFEST_BYTES)) as Partial<
        Record<string, unknown>
      > | null;
      if (given?.format === FORMAT && Number(given.version) > VERSION)
        refuseArchive(file, "was written by a newer Dugout. Upgrade this one");
      about = checked(file, path, manifest, given);
    }
  }
  return {
    about:
      about ??
      refuseArchive(
        file,
        "has no dugout.json, so it is no export of Dugout's. Unpack it, and import what it holds",
      ),
    memory,
    sizes,
  };
}
