import { execFile } from "node:child_process";
import { join } from "node:path";
import { type Caller, type Project, permitGlobalAdmin } from "../../kernel/index.ts";
import { roomOnDisk } from "./disk.ts";
import { tableSizes } from "./sql.ts";

export interface Storage {
  freeBytes: number;
  totalBytes: number;
  parts: { name: string; bytes: number }[];
  uploads: { project: Project; bytes: number }[];
}

/** The first that matches a table's name has it. */
const tables = {
  "Run logs": /^Log/,
  "Runs and briefings": /^(Run|Briefing|SystemPrompt|Replay)/,
  Attachments: /^Attachment/,
  "Tasks and threads": /^(Task|Entry|Event|InboxItem|CommentVersion)$/,
  "The memory's history": /^(Commit|Revision|FolderChange|MemoryFile|Propos)/,
  "Search index": /^Search/,
  "Other tables": /./,
};
const folders = { Workspaces: "workspaces", "The memory's Git repository": "memory.git", Backups: "backups" };

/** Largest first. The disk and its folders are those of the node that answers. */
export async function readStorage({ core, viewer }: Caller): Promise<Storage> {
  permitGlobalAdmin(viewer);
  const parts = new Map<string, number>();
  for (const { name, bytes } of await core.db.query(tableSizes())) {
    const [part] = Object.entries(tables).find(([, pattern]) => pattern.test(name)) as [string, RegExp];
    parts.set(part, (parts.get(part) ?? 0) + bytes);
  }
  for (const [part, folder] of Object.entries(folders))
    parts.set(part, await sizeOf(join(core.settings.dataDir, folder)));
  const sums = await core.db.prisma.attachment.groupBy({ by: ["projectId"], _sum: { size: true } });
  const uploads = sums.flatMap(({ projectId, _sum }) => {
    const project = viewer.directory.projects.get(projectId);
    return project ? { project, bytes: _sum.size ?? 0 } : [];
  });
  const largestFirst = (a: { bytes: number }, b: { bytes: number }): number => b.bytes - a.bytes;
  return {
    ...(await roomOnDisk(core)),
    parts: [...parts].map(([name, bytes]) => ({ name, bytes })).sort(largestFirst),
    uploads: uploads.sort(largestFirst),
  };
}

/** `du` fails for a file that goes meanwhile, and still gives the sum. For a missing folder it gives none. */
function sizeOf(folder: string): Promise<number> {
  return new Promise((resolve) =>
    execFile("du", ["-sk", folder], (_, output) => resolve((Number.parseInt(output, 10) || 0) * 1024)),
  );
}
