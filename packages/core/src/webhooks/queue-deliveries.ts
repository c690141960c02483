import { type Actor, type Draft, type NewInboxItem, newId, type TaskEvent } from "../kernel/index.ts";
import { bodyOf, eventMessage, inboxMessage, type Message } from "./messages.ts";

export function queueTaskEvents(draft: Draft, events: TaskEvent[]): void {
  queueDeliveries(draft, "taskEvents", () => events.map((event) => eventMessage(draft, event)));
}

export function queueInboxItem(draft: Draft, people: Actor[], item: NewInboxItem): undefined {
  queueDeliveries(draft, "inbox", () => [inboxMessage(people, item)]);
}

/** Stores a message for each webhook that wants this topic, in the write that is its cause. */
function queueDeliveries(draft: Draft, topic: "inbox" | "taskEvents", messages: () => Message[]): void {
  const { directory, project, now } = draft;
  for (const webhook of directory.rows.webhooks) {
    if (!webhook[topic] || (webhook.projectId ?? project.id) !== project.id) continue;
    for (const message of messages()) {
      const body = bodyOf(draft, message, webhook.format);
      draft.insert("Delivery", {
        id: newId(),
        webhookId: webhook.id,
        type: message.type,
        body,
        failures: 0,
        error: null,
        dueAt: now,
        createdAt: now,
      });
      draft.signal("webhooks");
    }
  }
}
