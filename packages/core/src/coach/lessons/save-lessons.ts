import type { FileChange } from "@dugout/memory";
import { taskKey } from "../../board/index.ts";
import {
  type Draft,
  type Project,
  type Proposal,
  type ReviewChangeKind,
  refuse,
  type Task,
} from "../../kernel/index.ts";
import {
  type Commit,
  commitChanges,
  type FileEdit,
  projectFolder,
  proposeChanges,
  requireSoundPath,
} from "../../memory/index.ts";
import type { AppliedChange } from "./change-rules.ts";
import { type Lesson, teaches } from "./lessons.ts";
import type { RuleBook } from "./rule-book.ts";

interface Saved {
  commit: Commit | null;
  /** The commit does more than mark and credit rules. */
  taught: boolean;
  proposals: Proposal[];
  /** By path, for the files that wait for an admin. */
  proposalOf: Map<string, Proposal>;
}

const verbs: Record<ReviewChangeKind, string> = {
  ADD: "Add a rule",
  REWORD: "Reword a rule",
  MERGE: "Merge rules",
  REMOVE: "Remove a rule",
  MARK: "Mark a rule",
  DROP: "Drop a twice-marked rule",
  CREDIT: "Clear the mark of a rule",
  UNMARK: "Clear the mark of a rule",
  MISS: "Note a miss of a rule",
};

/** Refuses any file but the project's documents and skills. */
export function documentEdits(project: Project, book: RuleBook, files: FileEdit[]): FileEdit[] {
  const folder = projectFolder(project);
  return files.map((file) => {
    const path = book.pathOf(file.path);
    requireSoundPath(path);
    if (path.startsWith(`${folder}/docs/`) || path.startsWith(`${folder}/skills/`)) return { ...file, path };
    const advice = "Change learned rules through `rules`, and suggest anything else in your summary.";
    const allowed = `${folder}/docs/ and ${folder}/skills/`;
    return refuse(
      "FORBIDDEN",
      `A review writes files only in ${allowed}, not ${JSON.stringify(path)}. ${advice}`,
      {
        path,
      },
    );
  });
}

/** Commits the lessons that nothing holds back. Each other one becomes a proposal of its own, for an admin to decide singly. */
export async function saveLessons(
  draft: Draft,
  task: Task,
  lessons: Lesson[],
  cases: Map<AppliedChange, FileChange>,
): Promise<Saved> {
  const direct = lessons.filter(({ reasons }) => reasons.length === 0);
  // A case waits with its rule. That of a rule in HQ cannot, since a proposal stays within one project.
  const waitingCases = ({ project, changes, reasons }: Lesson): FileChange[] =>
    reasons.length > 0 && project.id === draft.project.id
      ? changes.flatMap((change) => cases.get(change) ?? [])
      : [];
  const waiting = lessons.flatMap(waitingCases);
  const commit = await commitChanges(
    draft,
    [
      ...direct.flatMap(({ files }) => files),
      ...[...cases.values()].filter((file) => !waiting.includes(file)),
    ],
    { message: messageFor(draft, task, direct) },
  );
  const saved: Saved = { commit, taught: direct.some(teaches), proposals: [], proposalOf: new Map() };
  const inHq = ({ project }: Lesson): number => Number(project.id !== draft.project.id);
  for (const lesson of lessons
    .filter(({ reasons }) => reasons.length > 0)
    .sort((a, b) => inHq(a) - inHq(b))) {
    const { project, files, reasons } = lesson;
    const proposal = await proposeChanges(draft, project, [...files, ...waitingCases(lesson)], {
      message: messageFor(draft, task, [lesson]),
      reasons,
    });
    saved.proposals.push(proposal);
    for (const { path } of files) saved.proposalOf.set(path, proposal);
  }
  return saved;
}

function messageFor({ directory }: Draft, task: Task, lessons: Lesson[]): string {
  const rules = lessons
    .flatMap(({ changes }) => changes)
    .map(({ kind, rule: { owner, text } }) => ({
      what: `${verbs[kind]} for ${owner.agent ? `@${owner.agent.handle}` : "the roster"}`,
      detail: `: ${text.replace(/\s+/g, " ")}`,
    }));
  const written = lessons
    .flatMap(({ kind, files }) => (kind === "RULE" ? [] : files))
    .map(({ path, after }) => ({
      what: `${after ? "Write" : "Delete"} ${path.split("/").slice(2).join("/")}`,
      detail: "",
    }));
  const changes = [...rules, ...written];
  const key = taskKey(directory, task);
  const subject = changes.length === 1 ? `${changes[0]?.what} after ${key}` : `Learn from ${key}`;
  return [subject, "", ...changes.map(({ what, detail }) => `- ${what}${detail}`)].join("\n");
}
