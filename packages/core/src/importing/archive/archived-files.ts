import { hash } from "node:crypto";
import { v7 } from "uuid";
import { type AttachedFile, discardUpload, uploadFile } from "../../board/index.ts";
import type { ArchivedFile } from "../../exporting/index.ts";
import { type Core, limitsOf, type Project, quoted, refuse } from "../../kernel/index.ts";
import type { Job } from "../job.ts";
import type { UploadedFile } from "../records.ts";
import { membersOf, refuseArchive } from "./archive-members.ts";

/** The files of the tasks and comments that an archive adds. They are stored as uploads, which their holders' writes then take. */
export class ArchivedFiles {
  /** By path. */
  readonly wanted = new Map<string, AttachedFile>();

  constructor(
    private readonly archive: UploadedFile,
    private readonly project: Project,
    private readonly sizes: Map<string, number>,
  ) {}

  /** `holder` names the task or the entry. */
  attach(files: ArchivedFile[], holder: string): AttachedFile[] | null {
    if (files.length === 0) return null;
    return files.map(({ path, name, mediaType, size }, index) => {
      if (this.sizes.get(path) !== size)
        refuseArchive(this.archive, `lacks ${quoted(path)}, or has it with another size than its task says`);
      // Deleting a task or a comment deletes its files, so no two may share one.
      if (this.wanted.has(path)) refuseArchive(this.archive, `names ${quoted(path)} twice`);
      // The same at every try, so that what a cut-off import has stored is replaced, and not counted twice.
      const random = hash("sha256", JSON.stringify([this.project.id, holder, index]), "buffer");
      const file = { id: v7({ msecs: this.project.createdAt.getTime(), random }), name, mediaType, size };
      this.wanted.set(path, file);
      return file;
    });
  }

  async requireRoom({ db }: Core): Promise<void> {
    if (this.wanted.size === 0) return;
    const { _sum } = await db.prisma.attachment.aggregate({
      where: { projectId: this.project.id, expiresAt: null },
      _sum: { size: true },
    });
    const needed = [...this.wanted.values()].reduce((sum, { size }) => sum + size, _sum.size ?? 0);
    const { uploadMegabytes } = limitsOf(this.project);
    if (needed <= uploadMegabytes * 1e6) return;
    refuse(
      "TOO_LARGE",
      `With this archive the files of ${this.project.key} would take ${Math.ceil(needed / 1e6)} MB, and its limit is ${uploadMegabytes} MB. Raise that first.`,
      { limit: uploadMegabytes * 1e6 },
    );
  }

  async store({ caller }: Job): Promise<void> {
    if (this.wanted.size === 0) return;
    for (const { id } of this.wanted.values()) await discardUpload(caller.core, id);
    for await (const { path, chunks } of membersOf(this.archive)) {
      const file = this.wanted.get(path);
      if (file) await uploadFile(caller, { ...file, project: this.project.key }, chunks, file.id);
    }
  }
}
