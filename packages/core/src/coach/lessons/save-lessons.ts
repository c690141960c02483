import { taskKey } from "../../board/index.ts";
import {
  type Draft,
  type Project,
  type Proposal,
  type ReviewChangeKind,
  type Run,
  refuse,
  type Task,
} from "../../kernel/index.ts";
import {
  baseOfRun,
  type Commit,
  commitChanges,
  type FileEdit,
  mergeEdits,
  projectFolder,
  proposeFiles,
  requireSoundPath,
} from "../../memory/index.ts";
import type { AppliedChange } from "./change-rules.ts";
import type { RuleBook } from "./rule-book.ts";

interface Lessons {
  run: Run;
  task: Task;
  book: RuleBook;
  applied: AppliedChange[];
  /** Near a rule that a person rejected. */
  doubtful: Set<AppliedChange>;
  documents: FileEdit[];
}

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

/** Commits what the Coach may change by itself, and proposes the rest to the admins of the project that it is in. */
export async function saveLessons(draft: Draft, lessons: Lessons): Promise<Saved> {
  const { directory, project } = draft;
  const { run, book, applied, doubtful } = lessons;
  // Documents are merged with what was written since the run started; rules were changed on the newest.
  const merged = await mergeEdits(
    draft,
    lessons.documents,
    await baseOfRun(draft.core, run),
    () =>
      "Those edits stand: leave this file out, or these lines as they were when your run began, and say in your summary what you would change.",
  );
  const documents = merged.map(({ path, after }) => ({
    path,
    content: after?.bytes ?? null,
    executable: after?.executable,
  }));
  const files = [...book.edits(), ...documents];

  const needingApproval = applied.filter(
    (change) => doubtful.has(change) || change.rule.owner.agent === directory.ceo,
  );
  const waiting = new Set(needingApproval.flatMap(({ rule, mergedFrom }) => [rule.id, ...mergedFrom]));
  const waits = ({ path }: FileEdit): boolean => project.approveCoachChanges || waiting.has(path);

  const direct = files.filter((file) => !waits(file));
  const commit = await commitChanges(draft, await mergeEdits(draft, direct), {
    message: messageFor(draft, lessons, direct),
  });
  const taught = direct.some(
    ({ path }) =>
      !book.rules.has(path) || applied.some((change) => change.distinctFrom && change.rule.id === path),
  );
  const saved: Saved = { commit, taught, proposals: [], proposalOf: new Map() };
  for (const folder of new Set([project, directory.hq].map(projectFolder))) {
    const proposed = files.filter((file) => waits(file) && file.path.startsWith(`${folder}/`));
    const proposal = await proposeFiles(draft, {
      files: proposed,
      message: messageFor(draft, lessons, proposed),
    });
    if (!proposal) continue;
    saved.proposals.push(proposal);
    for (const { path } of proposed) saved.proposalOf.set(path, proposal);
  }
  return saved;
}

function messageFor({ directory }: Draft, { task, applied, documents }: Lessons, files: FileEdit[]): string {
  const included = (path: string): boolean => files.some((file) => file.path === path);
  const rules = applied
    .filter(({ rule }) => included(rule.id))
    .map(({ kind, rule: { owner, text } }) => ({
      what: `${verbs[kind]} for ${owner.agent ? `@${owner.agent.handle}` : "the roster"}`,
      detail: `: ${text.replace(/\s+/g, " ")}`,
    }));
  const written = documents
    .filter(({ path }) => included(path))
    .map(({ path, content }) => ({
      what: `${content === null ? "Delete" : "Write"} ${path.split("/").slice(2).join("/")}`,
      detail: "",
    }));
  const changes = [...rules, ...written];
  const key = taskKey(directory, task);
  const subject = changes.length === 1 ? `${changes[0]?.what} after ${key}` : `Learn from ${key}`;
  return [subject, "", ...changes.map(({ what, detail }) => `- ${what}${detail}`)].join("\n");
}
