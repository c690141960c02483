import { z } from "zod";
import {
  type CallerDraft,
  type Draft,
  operation,
  quoted,
  reference,
  refuse,
  secondsAfter,
  type Task,
  writeAs,
} from "../../kernel/index.ts";
import { changeField } from "../tasks/change-field.ts";
import { locateTask } from "../tasks/find-task.ts";
import { noteProgress } from "../wakes/progress.ts";
import { type AttachedFile, filesOf, MAX_FILES, UNATTACHED_SECONDS } from "./attachment.ts";
import { discardUpload, fileName, uploadFile } from "./upload-file.ts";

/** Uploads a file and adds it to a task's own. */
export const attachFile = operation(
  z.object({ task: reference, name: fileName, content: z.union([z.string(), z.instanceof(Uint8Array)]) }),
  async (caller, { task, name, content }): Promise<AttachedFile> => {
    const { id, project } = await locateTask(caller, task);
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    const file = await uploadFile(caller, { project: project.key, name, size: bytes.length }, [bytes]);
    try {
      await writeAs(caller, "editTasks", project, async (draft) => {
        const holder = await draft.task(id);
        await setAttachments(draft, holder, [...filesOf(holder).map((each) => each.id), file.id]);
      });
    } catch (error) {
      await discardUpload(caller.core, file.id);
      throw error;
    }
    return file;
  },
);

/** Takes the caller's uploads for a new task or comment. Returns what its row keeps of them. */
export async function takeUploads(
  draft: CallerDraft,
  ids: string[] | null | undefined,
): Promise<AttachedFile[] | null> {
  if (!ids?.length) return null;
  const stored = await draft.rows("Attachment", ids);
  noteProgress(draft);
  return [...new Set(ids)].map((id) => {
    const upload = stored.find((each) => each.id === id);
    const own = upload?.projectId === draft.project.id && upload.uploaderId === draft.viewer.actor.id;
    if (!own || upload.size === null || (upload.expiresAt && upload.expiresAt < draft.now)) {
      refuse(
        "NOT_FOUND",
        `You have no upload ${quoted(id)} in ${draft.project.key}, or it has expired. Upload the file again.`,
      );
    }
    if (!upload.expiresAt) {
      refuse("CONFLICT", `${quoted(upload.name)} is attached elsewhere already. Upload it again.`);
    }
    draft.update("Attachment", upload, { expiresAt: null });
    return { id, name: upload.name, mediaType: upload.mediaType, size: upload.size };
  });
}

/** Makes these the task's files. One that is left out expires as a new upload does. */
export async function setAttachments(draft: CallerDraft, task: Task, ids: string[]): Promise<void> {
  if (ids.length > MAX_FILES) {
    refuse("TOO_LARGE", `A task holds at most ${MAX_FILES} files. Remove one, or attach it to a comment.`, {
      limit: MAX_FILES,
    });
  }
  const earlier = filesOf(task);
  const kept = earlier.filter(({ id }) => ids.includes(id));
  const removedIds = earlier.filter((file) => !kept.includes(file)).map(({ id }) => id);
  const added = await takeUploads(
    draft,
    ids.filter((id) => !kept.some((file) => file.id === id)),
  );
  if (!added && removedIds.length === 0) return;
  for (const removed of await draft.rows("Attachment", removedIds)) {
    if (await isOnAnotherTask(draft, task, removed.id)) continue;
    draft.update("Attachment", removed, { expiresAt: secondsAfter(draft.now, UNATTACHED_SECONDS) });
  }
  const attachments = [...kept, ...(added ?? [])];
  const names = (files: AttachedFile[]): string | null => files.map(({ name }) => name).join(", ") || null;
  changeField(
    draft,
    task,
    "ATTACHMENTS",
    { attachments },
    { before: names(earlier), after: names(attachments) },
  );
}

/** A standing task shares its files with its rounds. */
async function isOnAnotherTask({ core }: Draft, task: Task, id: string): Promise<boolean> {
  const where = { attachments: { array_contains: [{ id }] }, id: { not: task.id } };
  return (await core.db.prisma.task.findFirst({ where, select: { id: true } })) !== null;
}
