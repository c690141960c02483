import { authorName, taskKey, wordsOf } from "../board/index.ts";
import {
  type Actor,
  type Core,
  type Draft,
  type Entry,
  type NewInboxItem,
  shortened,
  type Task,
  type TaskEvent,
  type WebhookFormat,
} from "../kernel/index.ts";

const SLACK_EXCERPT = 1000;

/** Something that happened, before it is put in a webhook's format. */
export interface Message {
  type: string;
  sentence: string;
  task: Task | undefined;
  entry: Entry | null | undefined;
  data: Record<string, unknown>;
}

export function inboxMessage(people: Actor[], { kind, text, task, entry, agent }: NewInboxItem): Message {
  const data = { kind, text, recipients: people.map((person) => person.handle), agent: agent?.handle };
  return { type: `inbox.${kind.toLowerCase()}`, sentence: text, task, entry, data };
}

export function eventMessage({ directory }: Draft, { seq, type, task, entry, run }: TaskEvent): Message {
  const agent = run && directory.actor(run.agentId).handle;
  const author = entry ? authorName(directory, entry) : "Dugout";
  const sentences = {
    CREATED: "The task was created.",
    COMMENTED: `${author} commented.`,
    CHANGED: entry
      ? `${author} changed ${entry.field?.toLowerCase().replace("_", " ")} to ${entry.after ?? "nothing"}.`
      : "The task changed.",
    COMMENT_EDITED: `${author} edited a comment.`,
    COMMENT_DELETED: entry?.body ?? "",
    NOTICE: entry?.body ?? "",
    DELETED: "The task was deleted.",
    RUN: `@${agent}'s run is ${run?.status}.`,
  };
  const data = { cursor: String(seq), run: run && { id: run.id, agent, status: run.status } };
  return { type: `task.${type.toLowerCase()}`, sentence: sentences[type], task, entry, data };
}

export function bodyOf(draft: Draft, message: Message, format: WebhookFormat): string {
  const { core, directory, project, now } = draft;
  const { type, task, entry, data } = message;
  const key = task && taskKey(directory, task);
  const origin = core.settings.publicUrl;
  const url = origin ? origin + (key ? `/tasks/${key}` : "/inbox") : null;
  if (format === "SLACK") return slackBody(message, task ? `${key} ${task.title}` : project.name, url);

  const handle = (id: string | null): string | null => id && directory.actor(id).handle;
  return JSON.stringify({
    type,
    timestamp: now,
    data: {
      ...data,
      project: project.key,
      url,
      task: task
        ? { id: task.id, key, title: task.title, status: task.status, assignee: handle(task.assigneeId) }
        : null,
      entry: entry
        ? { id: entry.id, kind: entry.kind, author: handle(entry.authorId), ...contentOf(entry) }
        : null,
    },
  });
}

export function testBody({ clock }: Core, format: WebhookFormat): string {
  const text = "A test from Dugout.";
  return JSON.stringify(
    format === "SLACK" ? { text } : { type: "test", timestamp: clock.now(), data: { text } },
  );
}

function contentOf({ kind, body, field, before, after, lines }: Entry): object {
  return kind === "CHANGE" ? { field, before, after } : { body, ...(lines !== null && { lines }) };
}

/** Escaped, so that nothing on a thread can ping a channel or pose as a link. */
function slackBody({ sentence, entry }: Message, title: string, url: string | null): string {
  const plain = (text: string): string =>
    text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const excerpt = (text: string): string => plain(shortened(text, SLACK_EXCERPT));
  const lines = [url ? `<${url}|${plain(title)}>` : plain(title), excerpt(sentence)];
  if (entry?.kind === "COMMENT") lines.push(excerpt(wordsOf(entry)).replace(/^/gm, "> "));
  return JSON.stringify({ text: lines.join("\n"), unfurl_links: false, unfurl_media: false });
}
