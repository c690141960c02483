import { type LineComment, linesOf } from "../board/index.ts";
import { type Branch, type Core, type Draft, type Entry, Refusal, storable } from "../kernel/index.ts";
import { remoteOf } from "./repository.ts";

const CODE_CHARACTERS = 300;

/** Gives each of a comment's line comments its head and its line's text. It reads only this node's mirror. */
export async function quoteLines(draft: Draft, comment: Entry): Promise<void> {
  const branch = await draft.row("Branch", comment.taskId);
  if (!branch) return;
  const lines = linesOf(comment);
  const head = lines[0]?.head ?? branch.head;
  // A quotation is a help to the reader, and no reason to lose the words.
  const texts = await filesOf(draft.core, branch, head, lines).catch((error): (string | null)[] => {
    if (error instanceof Refusal) return [];
    throw error;
  });
  const quoted = lines.map((each, index): LineComment => {
    const code = texts[index]?.split("\n", each.line)[each.line - 1];
    return {
      ...each,
      head,
      code: code === undefined ? null : storable(code.trimEnd().slice(0, CODE_CHARACTERS)),
    };
  });
  draft.update("Entry", comment, { lines: quoted });
}

async function filesOf(
  core: Core,
  branch: Branch,
  head: string,
  lines: LineComment[],
): Promise<(string | null)[]> {
  const remote = await remoteOf(core, branch);
  if (!remote) return [];
  const changed = lines.some(({ removed }) => removed)
    ? (await remote.diff(branch.forkPoint, head)).files
    : [];
  return remote.readFiles(
    lines.map(({ path, removed }) =>
      removed
        ? { commit: branch.forkPoint, path: changed.find((file) => file.path === path)?.oldPath ?? path }
        : { commit: head, path },
    ),
  );
}
