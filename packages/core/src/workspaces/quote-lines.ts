import { type LineComment, linesOf } from "../board/index.ts";
import {
  type Branch,
  type Core,
  type Draft,
  type Entry,
  MAX_PAGE,
  Refusal,
  storable,
} from "../kernel/index.ts";
import { remoteOf } from "./repository.ts";
import { entriesWithLines } from "./sql.ts";

type PlacedLine = LineComment & { head: string };

const CODE_CHARACTERS = 300;

/** Gives each of a comment's line comments its head and its line's text. It reads only this node's mirror. */
export async function quoteLines(draft: Draft, comment: Entry): Promise<void> {
  const branch = await draft.row("Branch", comment.taskId);
  if (!branch) return;
  const lines = linesOf(comment).map((each) => ({ ...each, head: each.head ?? branch.head }));
  // A quotation is a help to the reader, and no reason to lose the words.
  const texts = await filesOf(draft.core, branch, lines).catch((error): (string | null)[] => {
    if (error instanceof Refusal) return [];
    throw error;
  });
  const quoted = lines.map((each, index): LineComment => {
    const code = texts[index]?.split("\n", each.line)[each.line - 1];
    return {
      ...each,
      code: code === undefined ? null : storable(code.trimEnd().slice(0, CODE_CHARACTERS)),
    };
  });
  draft.update("Entry", comment, { lines: quoted });
}

/** For each task, its newest comments that have line comments, oldest first. */
export async function commentsOnLines({ db }: Core, taskIds: readonly string[]): Promise<Entry[][]> {
  const all = await db.query(entriesWithLines({ taskIds: [...taskIds], each: MAX_PAGE }));
  return taskIds.map((id) => all.filter(({ taskId }) => taskId === id));
}

async function filesOf(core: Core, branch: Branch, lines: PlacedLine[]): Promise<(string | null)[]> {
  const remote = await remoteOf(core, branch);
  if (!remote) return [];
  const { forkPoint } = branch;
  const changed = lines.some(({ removed }) => removed)
    ? await remote.changedPaths(forkPoint, branch.head)
    : [];
  return remote.readFiles(
    lines.map(({ path, removed, head }) =>
      removed
        ? { commit: forkPoint, path: changed.find((file) => file.path === path)?.oldPath ?? path }
        : { commit: head, path },
    ),
  );
}
