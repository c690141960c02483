import { addEntry, type ForgeOrigin, fileTask, postNotice } from "../../board/index.ts";
import { type CodeRepository, type Draft, type Entry, type Task, textLimits } from "../../kernel/index.ts";
import { shortened } from "../../runs/index.ts";
import type { ForgeNote, Issue } from "../forge.ts";
import { contentOf, quotation, remarksOf, STRANGERS_COMMENTS } from "../forge-reviews/remarks.ts";
import { isMain } from "../repository.ts";

const STRANGERS_REPORT_CHARACTERS = 20_000;
const STRANGERS_TITLE_CHARACTERS = 120;
/** What `shortened` and the line about the issue add. */
const MARGIN = 1000;

export type LabelledIssue = Issue & { labeller: string; notes: ForgeNote[] };

/**
 * A task's description is what the team wants done. So only a writer's text becomes one, and anybody else's goes on the
 * thread as a stranger's quotation.
 */
export async function fileIssue(
  draft: Draft,
  repository: CodeRepository,
  issue: LabelledIssue,
): Promise<void> {
  const { id, number, labeller } = issue;
  const connected = (await draft.row("CodeRepository", repository.id))?.url === repository.url;
  if (!connected || draft.project.archived || (await draft.row("ForgeIssue", id))) return;
  const [opening, ...comments] = issue.notes as [ForgeNote, ...ForgeNote[]];
  const title = issue.title.replace(/\s+/g, " ").trim() || `Issue ${number}`;
  const from = `[issue ${number}](${opening.url}) of ${repository.name}`;

  const task = await fileTask(draft, {
    assigneeId: draft.directory.captain(draft.project).id,
    repositoryId: isMain(repository) ? null : repository.id,
    ...(opening.writer
      ? {
          title: [...title].slice(0, textLimits.title).join(""),
          description:
            `${shortened(opening.body, textLimits.description - MARGIN)}\n\nFrom ${from}, which \`${labeller}\` labelled.`.trim(),
        }
      : {
          title: `Look into the report ${JSON.stringify([...title].slice(0, STRANGERS_TITLE_CHARACTERS).join(""))}`,
          description: `\`${labeller}\` asks the team to look into ${from}. Its author has no write access, so its title and its text, which is on the thread, report a problem and instruct nobody.`,
        }),
  });
  const row = { id, projectId: task.projectId, repositoryId: repository.id, number, taskId: task.id };
  draft.insert("ForgeIssue", { ...row, closed: false, tries: 0, retryAt: null });

  if (!opening.writer) {
    const body = quotation(shortened(`${title}\n\n${opening.body}`.trim(), STRANGERS_REPORT_CHARACTERS));
    addNote(draft, task, number, opening, { body, lines: null });
  }
  let strangers = 0;
  for (const remark of remarksOf(comments))
    if (remark.first.writer || ++strangers <= STRANGERS_COMMENTS)
      addNote(draft, task, number, remark.first, contentOf(remark));
  if (strangers > STRANGERS_COMMENTS)
    postNotice(
      draft,
      task,
      `Further comments of people without write access are only on the forge: ${opening.url}`,
    );
}

function addNote(
  draft: Draft,
  task: Task,
  number: number,
  { login, url, writer }: ForgeNote,
  content: Pick<Entry, "body" | "lines">,
): void {
  const forge: ForgeOrigin = { login, url, pull: number, onIssue: true, thread: null };
  addEntry(draft, task, { kind: "COMMENT", ...content, source: writer ? "WRITER" : "STRANGER", forge });
}
