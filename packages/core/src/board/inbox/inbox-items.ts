import {
  type Actor,
  type Draft,
  type InboxItem,
  type InboxKind,
  type Lookup,
  type NewInboxItem,
  newId,
  type Task,
} from "../../kernel/index.ts";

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
      text: item.text,
      read: false,
      open: true,
      createdAt: draft.now,
    });
    draft.signal(`inbox:${person.id}`, id);
  }
}

/** Closes, for everyone, the open items of these kinds on a subject. */
export async function closeInboxItems(draft: Draft, subjectId: string, kinds: InboxKind[]): Promise<void> {
  for (const item of await openInboxItems(draft, subjectId, kinds)) {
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
