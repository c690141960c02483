import { postNotice, taskKey } from "../../board/index.ts";
import { type Core, isDue, type Row, secondsAfter, write } from "../../kernel/index.ts";
import { branchOf } from "../branch.ts";
import { causeOf } from "../cause-of.ts";
import type { ForgeIssues } from "../forge.ts";
import { marked, markOf } from "../forge-reviews/remarks.ts";
import { machineOf } from "../machine.ts";
import { issuesToClose } from "../sql.ts";
import { issueId } from "./take-issues.ts";

type ForgeIssue = Row<"ForgeIssue">;

/** Longer than the requests may take, so that no two nodes close one issue at once. */
const FIRST_PAUSE = 300;
const LONGEST_PAUSE = 86_400;
const TRIES_BEFORE_TELLING = 2;

/** Closes the issues whose tasks are done, each with one comment that links to its task. */
export async function closeIssues(core: Core, stopping: AbortSignal): Promise<void> {
  for (const taken of await core.db.query(issuesToClose())) {
    const due = !taken.retryAt || isDue(taken.retryAt, core.clock.now(), LONGEST_PAUSE);
    if (stopping.aborted || !due || !(await claim(core, taken))) continue;
    const fault = await close(core, taken).then(() => null, causeOf);
    await write(core, taken.projectId, async (draft) => {
      const row = await draft.row("ForgeIssue", taken.id);
      if (row && !fault) draft.update("ForgeIssue", row, { closed: true, retryAt: null });
      if (!row?.taskId || !fault || row.tries !== TRIES_BEFORE_TELLING) return;
      const text = `Issue ${row.number} could not be closed yet, and Dugout keeps trying. ${fault}`;
      postNotice(draft, await draft.task(row.taskId), text);
    });
  }
}

function claim(core: Core, { id, projectId, tries }: ForgeIssue): Promise<boolean> {
  return write(core, projectId, async (draft) => {
    const row = await draft.row("ForgeIssue", id);
    if (row?.tries !== tries) return false;
    const retryAt = secondsAfter(draft.now, Math.min(FIRST_PAUSE * 2 ** tries, LONGEST_PAUSE));
    draft.update("ForgeIssue", row, { tries: tries + 1, retryAt });
    return true;
  });
}

async function close(core: Core, taken: ForgeIssue): Promise<void> {
  const task = await core.db.prisma.task.findUnique({ where: { id: taken.taskId as string } });
  if (!task) return;
  const key = taskKey(await core.directories.known(), task);
  const { publicUrl } = core.settings;
  const branch = await branchOf(core, task.id);
  const pull = branch?.pullState === "MERGED" ? `, with ${branch.pullUrl}` : "";
  const words = `Done in Dugout as ${publicUrl ? `[${key}](${publicUrl}/tasks/${key})` : key}${pull}.`;
  const stillOpen = await sayOnIssue(core, taken, { id: task.id, words, again: taken.tries > 0 });
  await stillOpen?.close(taken.number);
}

/**
 * Comments once: the server may have died between sending and recording that, so a second try first looks for the
 * comment. Returns the forge where the issue is open.
 */
export async function sayOnIssue(
  core: Core,
  taken: ForgeIssue,
  { id, words, again }: { id: string; words: string; again: boolean },
): Promise<ForgeIssues | null> {
  const repository = await core.db.prisma.codeRepository.findUnique({ where: { id: taken.repositoryId } });
  const forge = repository && (await machineOf(core)).remote(repository).forge?.issues;
  if (!forge) return null;
  const issue = await forge.read(taken.number);
  // The project may have been pointed at another repository, where the same number is somebody else's issue.
  if (issueId(repository, issue) !== taken.id) return null;
  const said = again && (await forge.notes(issue, new Map())).some((note) => markOf(note) === id);
  if (!said) await forge.comment(taken.number, marked(words, id));
  return issue.open ? forge : null;
}
