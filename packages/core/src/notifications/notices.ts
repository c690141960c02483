import { authorName, taskKey, wordsOf } from "../board/index.ts";
import {
  type Actor,
  type Core,
  type Directory,
  type InboxItem,
  isDue,
  secondsAfter,
  shortened,
} from "../kernel/index.ts";
import type { Choices } from "./choices.ts";

const EXCERPT = 600;
const BATCH = 200;

/** An inbox item as it is told outside Dugout. */
export interface Notice {
  /** "WEB-12 Add a footer", or the project's name. */
  title: string;
  text: string;
  /** Who wrote the comment that it is about, and its first words. */
  quotation: { author: string; words: string } | undefined;
  path: string;
}

/** The person's open items after the one with this id that are at least so many seconds old, oldest first. */
export async function itemsAfter(
  core: Core,
  personId: string,
  id: string,
  seconds: number,
): Promise<InboxItem[]> {
  const where = { personId, open: true, id: { gt: id } };
  const items = await core.db.prisma.inboxItem.findMany({ where, orderBy: { id: "asc" }, take: BATCH });
  // The wait also lets a slower write with an earlier id arrive, which the cursor would otherwise pass.
  const young = items.findIndex(
    ({ createdAt }) => !isDue(secondsAfter(createdAt, seconds), core.clock.now(), seconds),
  );
  return young < 0 ? items : items.slice(0, young);
}

/** What the inbox hides is not sent either. */
export function isWanted(directory: Directory, person: Actor, { muted }: Choices, item: InboxItem): boolean {
  if (muted.includes(item.kind) || !directory.roleOf(person, item.projectId)) return false;
  return directory.projects.get(item.projectId)?.archived === false;
}

/** Read as they are now, so that a deleted comment is not sent. */
export async function noticesOf({ db }: Core, directory: Directory, items: InboxItem[]): Promise<Notice[]> {
  const [tasks, entries] = await Promise.all([
    db.byIds(
      "Task",
      items.map(({ taskId }) => taskId),
    ),
    db.byIds(
      "Entry",
      items.map(({ entryId }) => entryId),
    ),
  ]);
  return items.map(({ taskId, entryId, projectId, text }) => {
    const [task, entry] = [tasks.get(taskId), entries.get(entryId)];
    const key = task && taskKey(directory, task);
    return {
      title: task ? `${key} ${task.title}` : directory.project(projectId).name,
      text: shortened(text, EXCERPT),
      quotation:
        entry?.kind === "COMMENT"
          ? { author: authorName(directory, entry), words: shortened(wordsOf(entry), EXCERPT) }
          : undefined,
      path: key ? `/tasks/${key}${entry ? `#${entry.id}` : ""}` : "/inbox",
    };
  });
}

/** Whether a node may take a turn that is held, or put off after a failure, until `retryAt`. */
export function isFree(core: Core, retryAt: Date | null): boolean {
  return !retryAt || isDue(retryAt, core.clock.now(), RETRY_SECONDS);
}

/** Longer than any send may take, so it also keeps other nodes off. */
export const RETRY_SECONDS = 120;
