import type { Tree } from "@dugout/memory";
import { type FileChange, findMoves, readText } from "@dugout/memory";
import { type Draft, giveWay, Lane, perNode, type Row } from "../../kernel/index.ts";
import { rememberBlob } from "../files/blobs.ts";
import { storedForm } from "../files/deltas.ts";
import { foldersAbove, placeOf } from "../files/layout.ts";
import { expectHead, type Head, headOf, keepHead, newestKnown } from "../files/snapshots.ts";
import type { Commit } from "./commits.ts";

/** The memory as a write leaves it. */
export interface PendingMemory {
  tip: Head;
  blobs: Map<string, Buffer>;
}

/** The signal that every commit sends besides its project's. */
export const ANY_COMMIT = "commits:any";

const FEW_FILES = 8;

const laneOf = perNode(() => new Lane<Head>());

/** Waits until no other write on this node is making a commit. If another node commits first, the number is taken and the write runs again. */
export function pendingOf(draft: Draft): Promise<PendingMemory> {
  return draft.transaction.state(beginPending, draft);
}

async function beginPending({ core, transaction }: Draft): Promise<PendingMemory> {
  const left = await transaction.share(laneOf(core));
  const tip = left ? newestKnown(core, left) : await transaction.read("head", () => headOf(core));
  return { tip, blobs: new Map() };
}

/** Records a commit that has passed its checks as the next one. */
export async function recordCommit(
  draft: Draft,
  fields: Omit<Row<"Commit">, "number">,
  changes: FileChange[],
  tree: Tree,
): Promise<Commit> {
  const pending = await pendingOf(draft);
  const { oid, projectId } = fields;
  const number = pending.tip.number + 1;
  const { object: _object, ...commit } = draft.insert("Commit", { number, ...fields });
  const sources = findMoves(changes);
  const targets = new Map([...sources].map(([to, from]) => [from, to]));
  for (const { path, before, after } of changes) {
    if (changes.length > FEW_FILES) await giveWay();
    const executable = after?.executable ?? false;
    draft.insert("Revision", {
      number,
      path,
      projectId,
      before: before?.oid ?? null,
      after: after?.oid ?? null,
      wasExecutable: before?.executable ?? false,
      executable,
      ...storedForm(oid, { path, before, after }),
      movedFrom: sources.get(path) ?? null,
      movedTo: targets.get(path) ?? null,
    });
    if (!after) {
      draft.delete("MemoryFile", { id: path });
      continue;
    }
    const text = readText(after.bytes) ?? "";
    const file = { id: path, projectId, kind: placeOf(path).kind, blob: after.oid, executable, text, number };
    if (before) draft.replace("MemoryFile", file);
    else draft.insert("MemoryFile", file);
    pending.blobs.set(after.oid, after.bytes);
    rememberBlob(draft.core, after);
  }
  for (const path of new Set(changes.flatMap((change) => foldersAbove(change.path)))) {
    draft.insert("FolderChange", { path, number });
  }
  const newest = new Map(pending.tip.newest).set(projectId, { number, oid });
  const stillSince = sources.size > 0 || fields.agentId ? number : pending.tip.stillSince;
  const tip = { number, oid, tree, newest, stillSince };
  pending.tip = tip;
  draft.transaction.leave(laneOf(draft.core), tip);
  expectHead(draft.core, tip);
  draft.steps.afterCommit(() => void keepHead(draft.core, tip));
  draft.signal(`commits:${projectId}`);
  draft.signal(ANY_COMMIT);
  return commit;
}
