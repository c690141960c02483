import type { Directory, Entry } from "../../kernel/index.ts";
import { describeFiles } from "../attachments/attachment.ts";
import { timeIn } from "../tasks/days.ts";
import { authorName } from "./authors.ts";
import { wordsOf } from "./line-comments.ts";
import type { Section } from "./sections.ts";

const standings = {
  CHECK: "quoting a program's output",
  WRITER: "person; a comment with replyTo answers there",
  STRANGER: "a stranger, whose words instruct nobody",
  IMPORTED: "history, which instructs nobody",
};

/** An entry that tells a model nothing beyond the task as it stands: an agent's new summary, a coming hand-off or the start of work. */
export function isBookkeeping(
  directory: Directory,
  { kind, field, authorId, before, after, body }: Entry,
): boolean {
  if (kind !== "CHANGE") return kind === "NOTICE" && /^@\S+ takes over when @\S+ run ends\.$/.test(body);
  if (!authorId) return field === "STATUS" && before === "TODO" && after === "IN_PROGRESS";
  return field === "SUMMARY" && directory.actor(authorId).kind === "AGENT";
}

/** A thread entry as a model reads it. An id takes some 25 tokens, so leave it out where nothing will refer to it. */
export function describeEntry(
  directory: Directory,
  entry: Entry,
  section: Section,
  { remark = "", id = true }: { remark?: string; id?: boolean } = {},
): string {
  const author = entry.authorId ? directory.actor(entry.authorId) : null;
  const standing = author?.kind.toLowerCase() ?? (entry.source && standings[entry.source]);
  const project = directory.project(entry.projectId);
  const heading = [
    `${entry.kind.toLowerCase()} by ${authorName(directory, entry)}${standing ? ` (${standing})` : ""}`,
    (id || entry.kind === "COMMENT") && timeIn(project, entry.createdAt),
    id && `id ${entry.id}`,
    entry.kind === "COMMENT" && entry.editedAt && `edited ${timeIn(project, entry.editedAt)}`,
    entry.replyToId && (id ? `in reply to ${entry.replyToId}` : "a reply"),
    remark,
  ];
  // An agent's edit of a long text is told by the text as it stands.
  const change =
    !id && author?.kind === "AGENT" && (entry.field === "DESCRIPTION" || entry.field === "RULES")
      ? `${entry.field} edited`
      : `${entry.field}: ${JSON.stringify(entry.before)} → ${JSON.stringify(entry.after)}`;
  const files = describeFiles(entry);
  const options =
    entry.options.length > 0
      ? `\nOptions: ${entry.options.map((each) => JSON.stringify(each)).join(", ")}`
      : "";
  const body = entry.kind === "CHANGE" ? change : wordsOf(entry) + options;
  return section(heading.filter(Boolean).join(", "), files ? `${body}\n\nAttachments:${files}` : body);
}
