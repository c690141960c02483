import type { FileChange, FileVersion } from "@dugout/memory";
import { patchOf, readText } from "@dugout/memory";
import { addEntry, fileTask, noteHand, OPEN, vouchersOfCaller, wakeToStart } from "../../board/index.ts";
import { atOnce, type Draft, type Lookup, newId, refuse, type Task } from "../../kernel/index.ts";
import { kindOf, placeOf } from "../files/layout.ts";
import { starterText } from "../prompts/starter-texts.ts";
import { parseRule } from "../rules/rule-file.ts";
import { shareAt } from "../sharing/shares.ts";
import { parseInstructions } from "../skills/instructions.ts";
import { type Commit, subjectOf } from "./commits.ts";

/** A commit, or words for a change of the roster that made none. */
type TeamChange = { commit: Commit; changes: FileChange[] } | { words: string };

const MAX_DIFF = 12_000;
/** Begins the key of a notice that tells of a further change. */
const JOINED = "joined ";

const openReviews: Lookup<"Task"> = {
  table: "Task",
  column: "projectId",
  keys: "Project",
  where: { kind: "COHERENCE_REVIEW", ...OPEN },
  remembered: true,
};

/** Whether instructions, the Custom Prompt or the text of a rule for the whole roster changed. One agent's rules do not count. */
export function concernsTeam(changes: FileChange[]): boolean {
  return changes.some(({ path, before, after }) => {
    const { kind, handle } = placeOf(path);
    if (kind === "SHARE") return !handle && kindOf(shareAt(path)?.source ?? "") === "RULE";
    const said = (file: FileVersion | null): string | undefined => {
      const text = (file && readText(file.bytes)) ?? undefined;
      return text && (kind === "RULE" ? parseRule(path, text) : parseInstructions(text)).text;
    };
    const shared = kind === "INSTRUCTIONS" || kind === "CUSTOM_PROMPT" || (kind === "RULE" && !handle);
    return shared && said(before) !== said(after);
  });
}

/** Opens a review for the Captain, or joins the open one. */
export async function reviewCoherence(draft: Draft, change: TeamChange): Promise<void> {
  const { directory, project, actor } = draft;
  const account = "words" in change ? change.words : describeCommit(draft, change.commit, change.changes);
  const [open] = await draft.lookUp(openReviews, project.id);
  if (!open) {
    await fileTask(draft, {
      kind: "COHERENCE_REVIEW",
      title: "Team coherence review",
      description: `${await starterText(draft.core, "coherence-review.md")}\n\n${account}`,
      assigneeId: directory.captain(project).id,
      creatorId: null,
      vouchedBy: await vouchersOfCaller(draft),
    });
    return;
  }
  const body = `A further change joins this review. ${account}`;
  addEntry(draft, open, {
    kind: "NOTICE",
    body,
    authorId: null,
    runId: null,
    idempotencyKey: JOINED + newId(),
  });
  noteHand(draft, open);
  await wakeToStart(draft, open, "ASSIGNED", actor?.kind === "PERSON" ? actor : null);
}

/** An agent does not close a review past a change that it was never shown. It is shown them, and then decides. */
export async function requireChangesSeen(draft: Draft, task: Task): Promise<void> {
  const { core, viewer } = draft;
  if (task.kind !== "COHERENCE_REVIEW" || !viewer?.run) return;
  const { id, taskId } = viewer.run;
  if (taskId !== task.id)
    refuse("CONFLICT", "A coherence review is closed from a run on it, which is shown its changes.");
  const shown = await draft.row("RunMemory", id);
  if (!shown) return;
  const unseen = await core.db.prisma.entry.findMany({
    where: {
      taskId: task.id,
      kind: "NOTICE",
      idempotencyKey: { startsWith: JOINED },
      seq: { gt: shown.seenChangeSeq },
    },
    select: { seq: true, body: true },
    orderBy: { seq: "asc" },
    take: 10,
  });
  const last = unseen.at(-1);
  if (!last) return;
  draft.steps.onRefusal(() =>
    core.db.prisma.runMemory.update({ where: { id }, data: { seenChangeSeq: last.seq } }),
  );
  const changes = unseen.map((entry) => entry.body).join("\n\n");
  refuse(
    "CONFLICT",
    `The team has changed again since your briefing. Check this too, then close the review.\n\n${changes}`,
  );
}

function describeCommit({ directory }: Draft, commit: Commit, changes: FileChange[]): string {
  const shown = changes.filter((change) => concernsTeam([change]));
  let whole = "";
  for (const change of shown) if (whole.length <= MAX_DIFF) whole += atOnce(patchOf(change)).text;
  const diff = whole.length > MAX_DIFF ? whole.slice(0, whole.lastIndexOf("\n", MAX_DIFF) + 1) : whole;
  const author = commit.authorId ? `@${directory.actor(commit.authorId).handle}` : "Dugout";
  const text = `${subjectOf(commit).slice(0, 200).toWellFormed()}\n\n${diff}`;
  // Longer than any run of backticks inside, so that nothing in a prompt can end the block.
  const fence = "`".repeat(
    (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2) + 1,
  );
  const rest =
    diff === whole
      ? ""
      : `\n\nThe diff is cut short. Read the files: ${shown
          .slice(0, 50)
          .map(({ path }) => path)
          .join(", ")}.`;
  return `Commit ${commit.oid} by ${author}:\n\n${fence}diff\n${text}${fence}${rest}`;
}
