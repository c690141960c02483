import {
  addEntry,
  type ForgeOrigin,
  fileTask,
  importKey,
  isOpen,
  postNotice,
  setStatus,
  threadKeys,
} from "../../board/index.ts";
import { type CodeRepository, type Draft, type Entry, type Task, textLimits } from "../../kernel/index.ts";
import { shortened } from "../../runs/index.ts";
import type { ForgeNote, Issue } from "../forge.ts";
import { contentOf, quotation, remarksOf, STRANGERS_COMMENTS } from "../forge-reviews/remarks.ts";
import { isMain } from "../repository.ts";
import { locateOnForge } from "../repository-input.ts";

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

  const { owner, repo } = locateOnForge(repository.url, repository.forge, repository.apiUrl);
  const oldKey = `${owner}/${repo}#${number}`;
  // As an import of GitHub's issues calls it, so that the two ways in make one task.
  const idempotencyKey = repository.forge === "GITHUB" ? importKey(`github ${oldKey.toLowerCase()}`) : null;
  const take = (task: Task): unknown =>
    draft.insert("ForgeIssue", {
      id,
      projectId: task.projectId,
      repositoryId: repository.id,
      number,
      taskId: task.id,
      closed: false,
      tries: 0,
      retryAt: null,
    });

  const [imported] = idempotencyKey
    ? await draft.find("Task", { idempotencyKey, projectId: draft.project.id })
    : [];
  if (imported && isOpen(imported)) {
    take(imported);
    const advice = opening.writer
      ? ""
      : " Its author has no write access, so read the description before you start it.";
    postNotice(
      draft,
      imported,
      `\`${labeller}\` labelled ${from}, which is closed when this task is done.${advice}`,
    );
    if (opening.writer && imported.status === "BACKLOG") await setStatus(draft, imported, "TODO");
    return;
  }

  const task = await fileTask(draft, {
    oldKey,
    // Its imported task is closed, so the label asks for new work.
    idempotencyKey: imported ? null : idempotencyKey,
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
  take(task);

  if (!opening.writer) {
    const body = quotation(shortened(`${title}\n\n${opening.body}`.trim(), STRANGERS_REPORT_CHARACTERS));
    addNote(draft, task, number, opening, { body, lines: null, idempotencyKey: null });
  }
  // An import knows a comment by its time, and adds none whose key is on the thread.
  const keyOf = threadKeys();
  const keys = new Map(
    task.idempotencyKey ? comments.map((note) => [note, keyOf(new Date(note.at).toJSON() ?? "undated")]) : [],
  );
  let strangers = 0;
  for (const remark of remarksOf(comments))
    if (remark.first.writer || ++strangers <= STRANGERS_COMMENTS)
      addNote(draft, task, number, remark.first, {
        ...contentOf(remark),
        idempotencyKey: keys.get(remark.first) ?? null,
      });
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
  content: Pick<Entry, "body" | "lines" | "idempotencyKey">,
): void {
  const forge: ForgeOrigin = { login, url, pull: number, onIssue: true, thread: null };
  addEntry(draft, task, { kind: "COMMENT", ...content, source: writer ? "WRITER" : "STRANGER", forge });
}
