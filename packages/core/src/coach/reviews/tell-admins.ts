import { addToInboxes, openInboxItems, taskKey } from "../../board/index.ts";
import {
  type Core,
  type Draft,
  type InboxItem,
  type Page,
  type PageRequest,
  type Review,
  readPage,
  type Task,
  type Where,
} from "../../kernel/index.ts";

/** An alert has an item of its own, so that nothing which settles the task's other problems closes it. */
export function raiseAlert(draft: Draft, task: Task, review: Review): void {
  if (!review.alert) return;
  const text = `The Coach raises an alert: ${review.alert}`;
  addToInboxes(draft, draft.directory.adminsOf(draft.project), {
    kind: "PROBLEM",
    task,
    subjectId: review.id,
    text,
  });
}

/** Adds a review to each admin's unread LESSON item for the project, or starts one. */
export async function gatherLesson(
  draft: Draft,
  task: Task,
  { lessonNumber: lesson }: Review,
): Promise<void> {
  if (lesson === null) return;
  const { core, directory, project } = draft;
  const key = taskKey(directory, task);
  const unread = await openInboxItems(draft, project.id, ["LESSON"]);
  const admins = directory.adminsOf(project);
  for (const item of unread.filter(({ personId }) => admins.some(({ id }) => id === personId))) {
    const earlier = await core.db.count("Review", gatheredBy(item));
    const text = `The Coach applied lessons from ${earlier + 1} reviews, the latest of ${key}.`;
    // An item is marked read outside any write. Overwriting all of it opens it again if that happened just now.
    draft.replace("InboxItem", { ...item, lastLesson: lesson, text });
    draft.signal(`inbox:${item.personId}`, item.id);
  }
  const others = admins.filter(({ id }) => !unread.some(({ personId }) => personId === id));
  const text = `The Coach applied a lesson from ${key}.`;
  addToInboxes(draft, others, { kind: "LESSON", subjectId: project.id, lesson, text });
}

type Gathering = Pick<InboxItem, "projectId" | "firstLesson" | "lastLesson">;

/** The reviews that an item has gathered, newest first. Only a LESSON item has any. */
export function lessonsOfItem(core: Core, item: Gathering, request: PageRequest): Promise<Page<Review>> {
  return readPage(core.db, "Review", { where: gatheredBy(item), key: "id", newestFirst: true }, request);
}

function gatheredBy({ projectId, firstLesson, lastLesson }: Gathering): Where<"Review"> {
  return { projectId, lessonNumber: { gte: firstLesson ?? 0, lte: lastLesson ?? 0 } };
}
