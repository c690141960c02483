import { statfs } from "node:fs/promises";
import { hostname } from "node:os";
import { addToInboxes, closeInboxItems, openInboxItems } from "../../board/index.ts";
import { type Core, perNode, write } from "../../kernel/index.ts";

/** What this node last told the inbox. */
const toldOf = perNode((): { low?: boolean } => ({}));

export async function roomOnDisk({ settings }: Core): Promise<{ freeBytes: number; totalBytes: number }> {
  const { bavail, blocks, bsize } = await statfs(settings.dataDir);
  return { freeBytes: bavail * bsize, totalBytes: blocks * bsize };
}

/** One inbox item for the global admins while this node's disk is low. */
export async function watchDisk(core: Core): Promise<void> {
  const { diskWarningMb, dataDir } = core.settings;
  if (!diskWarningMb) return;
  const told = toldOf(core);
  const freeMb = Math.floor((await roomOnDisk(core)).freeBytes / 1e6);
  // A disk that hovers at the mark must not raise an item at every crossing.
  const low = freeMb < diskWarningMb * (told.low ? 1.25 : 1);
  if (low === told.low) return;
  await write(core, (await core.directories.known()).hq.id, async (draft) => {
    const subjectId = `disk ${hostname()} ${dataDir}`;
    if (!low) return closeInboxItems(draft, subjectId, ["PROBLEM"]);
    if ((await openInboxItems(draft, subjectId, ["PROBLEM"])).length > 0) return;
    const text = `The disk of ${dataDir} on ${hostname()} has ${freeMb.toLocaleString("en")} MB left. Once it is full, nothing can be saved. Settings, Storage shows what takes the room.`;
    addToInboxes(draft, draft.directory.adminsOf(draft.project), { kind: "PROBLEM", subjectId, text });
  });
  told.low = low;
}
