import { statfs } from "node:fs/promises";
import { hostname } from "node:os";
import { addToInboxes, closeInboxItems, openInboxItems } from "../../board/index.ts";
import { type Core, perNode, write } from "../../kernel/index.ts";

/** The level that this node last told the inbox: 0 with room enough, 1 below the mark, and one more for each halving. */
const toldOf = perNode((): { level?: number } => ({}));

export async function roomOnDisk({ settings }: Core): Promise<{ freeBytes: number; totalBytes: number }> {
  const { bavail, blocks, bsize } = await statfs(settings.dataDir);
  return { freeBytes: bavail * bsize, totalBytes: blocks * bsize };
}

/** One inbox item for the global admins while this node's disk is low. Reading closes it, so a new one comes as it gets worse. */
export async function watchDisk(core: Core): Promise<void> {
  const { diskWarningMb, dataDir } = core.settings;
  if (!diskWarningMb) return;
  const told = toldOf(core);
  const freeMb = Math.floor((await roomOnDisk(core)).freeBytes / 1e6);
  // A disk that hovers at the mark must not raise an item at every crossing.
  const low = freeMb < diskWarningMb * (told.level ? 1.25 : 1);
  const halvings = Math.floor(Math.log2(diskWarningMb / Math.max(freeMb, 1)));
  const level = low ? Math.max(1 + halvings, told.level ?? 1) : 0;
  if (level === told.level) return;
  await write(core, (await core.directories.known()).hq.id, async (draft) => {
    const subjectId = `disk ${hostname()} ${dataDir}`;
    const justStarted = told.level === undefined;
    if (low && justStarted && (await openInboxItems(draft, subjectId, ["PROBLEM"])).length > 0) return;
    await closeInboxItems(draft, subjectId, ["PROBLEM"]);
    if (!low) return;
    const text = `The disk of ${dataDir} on ${hostname()} has ${freeMb.toLocaleString("en")} MB left. Once it is full, nothing can be saved. Settings, Storage shows what takes the room.`;
    addToInboxes(draft, draft.directory.adminsOf(draft.project), { kind: "PROBLEM", subjectId, text });
  });
  told.level = level;
}
