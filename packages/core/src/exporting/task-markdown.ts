import { wordsOf } from "../board/index.ts";
import type { ArchivedEntry, ArchivedFile, ArchivedTask } from "./archive-format.ts";

/** A task and its thread for a person to read. Its links lead to the archive's other files. */
export function taskMarkdown(task: ArchivedTask): string {
  const link = (key: string): string => `[${key}](${key}.md)`;
  const handle = (name: string | null): string | null => name && plain(`@${name}`);
  const facts = Object.entries({
    Status: words(task.status),
    Priority: words(task.priority),
    Assignee: handle(task.assignee),
    Reviewer: handle(task.reviewer),
    "Taken by": handle(task.takenBy),
    Labels: plain(task.labels.join(", ")),
    Parent: task.parent && link(task.parent),
    "Blocked by": task.blockedBy.map(link).join(", "),
    Due: task.dueOn,
    Repeats: task.cadence && plain(task.cadence),
    "Pull request": task.pullRequest,
    "Imported from": task.origin && plain(`${task.origin.source} ${task.origin.key ?? ""}`),
    Created: when(task.createdAt) + (task.creator ? ` by ${plain(task.creator)}` : ""),
    Closed: task.closedAt && when(task.closedAt),
  }).flatMap(([name, value]) => (value ? `- **${name}:** ${value}` : []));
  const section = (heading: string, body: string): string => body && `## ${heading}\n\n${body}`;
  const parts = [
    `# ${task.key}: ${plain(task.title)}`,
    facts.join("\n"),
    section("Description", quoted(task.description)),
    section("Rules", quoted(task.rules)),
    section("Summary", quoted(task.summary)),
    section("Files", linksTo(task.files)),
    section("Thread", task.thread.map(entryMarkdown).join("\n\n")),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

export function entryMarkdown({
  kind,
  author,
  createdAt,
  editedAt,
  body,
  change,
  lines,
  files,
}: ArchivedEntry): string {
  const by = `**${plain(author ?? "Unknown author")}**, ${when(createdAt)}`;
  if (change) {
    const [before, after] = [change.before, change.after].map((value) => (value ? plain(value) : "nothing"));
    return `${by}, changed ${words(change.field).toLowerCase()} from ${before} to ${after}.`;
  }
  const heading = `${by}${kind === "COMMENT" && editedAt ? " (edited)" : ""}:`;
  return [heading, quoted(wordsOf({ body, lines: lines.length > 0 ? lines : null })), linksTo(files)]
    .filter(Boolean)
    .join("\n\n");
}

/** So that an open code fence ends with the text, and no line of it passes for another entry. */
function quoted(text: string): string {
  return text ? text.replace(/^/gm, "> ") : "";
}

function linksTo(files: ArchivedFile[]): string {
  return files
    .map(({ name, path }) => `- [${plain(name)}](<../${path.split("/").map(encodeURIComponent).join("/")}>)`)
    .join("\n");
}

function plain(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\\`*_[\]<>&]/g, "\\$&");
}

function words(name: string): string {
  return name.charAt(0) + name.slice(1).toLowerCase().replaceAll("_", " ");
}

function when(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}
