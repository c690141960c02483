import {
  BookOpen,
  CirclePlus,
  Eye,
  FilePen,
  FileText,
  Flag,
  GitPullRequest,
  GraduationCap,
  type LucideIcon,
  MessageSquare,
  Paperclip,
  Pencil,
  Search,
  SquareTerminal,
  Undo2,
  Wrench,
} from "lucide-react";
import { type Status, statusNames } from "../tasks/status.tsx";
import { spaced } from "../ui/spaced.ts";
import type { Call } from "./read-steps.ts";

/** What was done, the field that says to what, and whether that is code. */
const tools: Record<string, [icon: LucideIcon, verb: string, subject?: string, code?: boolean]> = {
  shell: [SquareTerminal, "Ran", "command", true],
  read_file: [FileText, "Read", "path", true],
  write_file: [FilePen, "Wrote", "path", true],
  edit_file: [FilePen, "Edited", "path", true],
  read_diff: [Eye, "Read the changes", "path", true],
  read_agents_md: [FileText, "Read AGENTS.md"],
  open_pull_request: [GitPullRequest, "Opened the pull request", "title"],
  merge_pull_request: [GitPullRequest, "Approved the merge", "task"],
  close_pull_request: [GitPullRequest, "Closed the pull request", "task"],
  list_projects: [Eye, "Listed the projects"],
  list_tasks: [Eye, "Listed tasks", "project"],
  count_work: [Eye, "Counted the work"],
  use_tool: [Wrench, "Looked up a tool", "name", true],
  read_task: [Eye, "Read the task", "task"],
  read_thread: [Eye, "Read the thread", "task"],
  read_run_log: [Eye, "Read a run's log"],
  search: [Search, "Searched for", "text"],
  add_comment: [MessageSquare, "Commented", "body"],
  create_task: [CirclePlus, "Created a task", "title"],
  update_task: [Pencil, "Changed the task", "task"],
  request_cancellation: [Undo2, "Handed back", "task"],
  answer_cancellation: [Undo2, "Answered the hand-back", "note"],
  read_attachment: [Paperclip, "Read an attachment"],
  attach_file: [Paperclip, "Attached", "name", true],
  read_memory: [BookOpen, "Read from the memory", "path", true],
  write_memory: [BookOpen, "Wrote to the memory", "path", true],
  submit_review: [GraduationCap, "Submitted the review", "summary"],
  submit_lessons: [GraduationCap, "Proposed rules from past reviews", "summary"],
  submit_retrospective: [GraduationCap, "Submitted the retrospective", "summary"],
  finish_run: [Flag, "Finished", "note"],
};

export interface StepWords {
  icon: LucideIcon;
  verb: string;
  subject: string;
  code: boolean;
}

/** A call as one line. An MCP server's tool, or a coding agent's, keeps the name that it was given. */
export function stepWords({ name, fields }: Call): StepWords {
  const known = Object.hasOwn(tools, name) ? tools[name] : undefined;
  const [icon, verb, field = "", code = false] = known ?? [Wrench, /\s/.test(name) ? name : spaced(name)];
  const named = known ? fields[field] : Object.values(fields).find((value) => typeof value === "string");
  const words = [typeof named === "string" && !verb.includes(named) && named, ...changesIn(name, fields)];
  return { icon, verb, code, subject: words.filter(Boolean).join(" · ").slice(0, 300) };
}

function changesIn(
  name: string,
  { task: _task, version: _version, note: _note, status, outcome, ...rest }: Call["fields"],
): unknown[] {
  if (name !== "update_task" && name !== "finish_run") return [];
  return [
    typeof outcome === "string" && outcome !== "SUCCEEDED" && spaced(outcome),
    Object.hasOwn(statusNames, String(status)) && `moved to ${statusNames[status as Status]}`,
    Object.keys(rest)
      .map((field) => spaced(field).toLowerCase())
      .join(", "),
  ];
}
