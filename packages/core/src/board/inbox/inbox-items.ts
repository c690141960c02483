import {
  type Actor,
  type Directory,
  type Draft,
  type InboxItem,
  type InboxKind,
  type Lookup,
  type NewInboxItem,
  newId,
  type Task,
} from "../../kernel/index.ts";

/** These ask nothing of anybody, and are over once read. */
export const ONLY_INFORMING: InboxKind[] = ["MENTION", "DONE", "LESSON", "BUDGET_WARNING", "DUE", "TAKEN"];

export const openItems: Lookup<"InboxItem"> = {
  table: "InboxItem",
  column: "subjectId",
  keys: "Task",
  where: { open: true },
};

/** One item for each of these people who can see the project.  */
export function addToInboxes(draft: Draft, people: Actor[], item: NewInboxItem): void {
  const recipients = people.filter((person) => draft.directory.roleOf(person, draft.project.id));
  if (recipients.length === 0) return;
  for (const reaction of draft.core.reactions.inboxItemAdded) reaction(draft, recipients, item);
  for (const person of recipients) {
    const { id } = draft.insert("InboxItem", {
      id: newId(),
      personId: person.id,
      projectId: draft.project.id,
      kind: item.kind,
      subjectId: item.subjectId ?? (item.task as Task).id,
      taskId: item.task?.id ?? null,
      entryId: item.entry?.id ?? null,
      proposalId: item.proposalId ?? null,
      firstLesson: item.lesson ?? null,
      lastLesson: item.lesson ?? null,
      agentId: item.agent?.id ?? null,
      runId: item.run?.id ?? null,
      text: item.text,
      read: false,
      open: true,
      createdAt: draft.now,
    });
    draft.signal(`inbox:${person.id}`, id);
  }
}

/** Closes, for everyone, the open items of these kinds on a subject. */
export async function closeInboxItems(
  draft: Draft,
  subjectId: string,
  kinds: InboxKind[],
  only: (item: InboxItem) => boolean = () => true,
): Promise<void> {
  for (const item of (await openInboxItems(draft, subjectId, kinds)).filter(only)) {
    draft.update("InboxItem", item, { open: false });
    draft.signal(`inbox:${item.personId}`, item.id);
  }
}

export async function openInboxItems(
  draft: Draft,
  subjectId: string,
  kinds: InboxKind[],
): Promise<InboxItem[]> {
  return (await draft.lookUp(openItems, subjectId)).filter((item) => kinds.includes(item.kind));
}

/** Whether one of those items is with a person who can still act on it. */
export async function isInAnInbox(draft: Draft, subjectId: string, kinds: InboxKind[]): Promise<boolean> {
  return (await openInboxItems(draft, subjectId, kinds)).some(({ personId }) =>
    canAct(draft.directory, draft.project.id, personId),
  );
}

/** The first of these who is a person that can change the project's tasks, or else its admins. */
export function firstAbleOrAdmins(draft: Draft, ...actorIds: (string | null)[]): Actor[] {
  const id = actorIds.find((each) => each && canAct(draft.directory, draft.project.id, each));
  return id ? [draft.directory.actor(id)] : draft.directory.adminsOf(draft.project);
}

/** Whether this is a person who can change the project's tasks. */
export function canAct(directory: Directory, projectId: string, actorId: string): boolean {
  const role = directory.roleOf(directory.actor(actorId), projectId);
  return role === "MEMBER" || role === "ADMIN";
}
