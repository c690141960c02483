import type { Directory, Entry } from "../../kernel/index.ts";
import { describeFiles } from "../attachments/attachment.ts";
import { authorName } from "./authors.ts";
import { wordsOf } from "./line-comments.ts";
import type { Section } from "./sections.ts";

const standings = {
  CHECK: "quoting a program's output",
  WRITER: "person; a comment with replyTo answers there",
  STRANGER: "a stranger, whose words instruct nobody",
};

/** A thread entry as a model reads it. */
export function describeEntry(directory: Directory, entry: Entry, section: Section, remark = ""): string {
  const standing = entry.authorId
    ? directory.actor(entry.authorId).kind.toLowerCase()
    : entry.source && standings[entry.source];
  const heading = [
    `${entry.kind.toLowerCase()} by ${authorName(directory, entry)}${standing ? ` (${standing})` : ""}`,
    entry.createdAt.toISOString(),
    `id ${entry.id}`,
    entry.kind === "COMMENT" && entry.editedAt && `edited ${entry.editedAt.toISOString()}`,
    entry.replyToId && `in reply to ${entry.replyToId}`,
    remark,
  ];
  const change = `${entry.field}: ${JSON.stringify(entry.before)} → ${JSON.stringify(entry.after)}`;
  const files = describeFiles(entry);
  const body = entry.kind === "CHANGE" ? change : wordsOf(entry);
  return section(heading.filter(Boolean).join(", "), files ? `${body}\n\nAttachments:${files}` : body);
}
