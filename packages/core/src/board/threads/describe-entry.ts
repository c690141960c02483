import type { Directory, Entry } from "../../kernel/index.ts";
import { describeFiles } from "../attachments/attachment.ts";
import { wordsOf } from "./line-comments.ts";
import type { Section } from "./sections.ts";

/** A thread entry as a model reads it. */
export function describeEntry(directory: Directory, entry: Entry, section: Section, remark = ""): string {
  const author = entry.authorId ? directory.actor(entry.authorId) : null;
  const heading = [
    `${entry.kind.toLowerCase()} by ${author ? `@${author.handle} (${author.kind.toLowerCase()})` : "Dugout"}`,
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
