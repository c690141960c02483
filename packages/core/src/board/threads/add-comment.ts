import { z } from "zod";
import {
  type CallerDraft,
  type Entry,
  idempotencyKey,
  identifier,
  line,
  may,
  permit,
  refuse,
  scopedKey,
  type Task,
  type TaskStatus,
  text,
  textLimits,
} from "../../kernel/index.ts";
import { takeUploads } from "../attachments/attach-file.ts";
import { attachmentIds } from "../attachments/attachment.ts";
import { editUnlessOvertaken } from "../tasks/edit-conflicts.ts";
import { requestStatus } from "../tasks/request-status.ts";
import { isOpen } from "../tasks/task.ts";
import { leaveUnmergedInput, statusInput, versionInput } from "../tasks/task-fields.ts";
import { taskOperation } from "../tasks/task-operation.ts";
import { deliverComment } from "./deliver-comment.ts";
import { addEntry } from "./entries.ts";
import { lineCommentsInput, takeLines } from "./line-comments.ts";
import { mentionedHandles, mentionsIn } from "./mentions.ts";

/** `unheard` says, for each mention that woke nobody, why. */
export type PostedComment = Entry & { unheard: string[] };

const MAX_OPTIONS = 6;
const MAX_OPTION = 200;

export const addComment = taskOperation({
  input: z.object({
    task: identifier,
    body: text(textLimits.comment),
    attachments: attachmentIds.meta({ apiDescription: "With files, the body may be empty." }),
    lines: lineCommentsInput.meta({
      apiDescription: "Comments on lines of the task's code. With them, the body may be empty.",
    }),
    options: z.array(line(MAX_OPTION)).max(MAX_OPTIONS).nullish().meta({
      apiDescription:
        "Makes an agent's comment a question to `@admin`, with answers that a person can give in one click.",
    }),
    replyTo: identifier.nullish(),
    status: statusInput.nullish().meta({
      apiDescription:
        "Moves the task too. Both apply or neither does, and an agent whom both wake runs once.",
    }),
    leaveUnmerged: leaveUnmergedInput,
    version: versionInput,
    idempotencyKey,
  }),
  permit: "comment",
  async handle(draft, task, input): Promise<PostedComment> {
    if (input.status) permit(draft.viewer, "editTasks", draft.project);
    const key = scopedKey(draft.viewer, input.idempotencyKey);
    const [first] = key ? await draft.find("Entry", { idempotencyKey: key, taskId: task.id }) : [];
    if (first) return { ...first, unheard: [] };

    if (!input.body.trim() && !input.attachments?.length && !input.lines?.length) {
      refuse("BAD_INPUT", "`body` is empty. Write something, or attach a file.", { field: "body" });
    }
    const replyTo = input.replyTo ? await commentOn(draft, task, input.replyTo) : null;
    const comment = addEntry(draft, task, {
      kind: "COMMENT",
      ...asked(draft, input),
      replyToId: replyTo?.id ?? null,
      attachments: await takeUploads(draft, input.attachments),
      lines: takeLines(input),
      idempotencyKey: key,
    });
    if (comment.lines) await draft.react("linesCommented", comment);
    const { status, version } = input;
    // In the comment's transaction, so that their wakes merge before a run can start.
    const move = async (): Promise<void> => {
      if (status)
        await editUnlessOvertaken(draft, task, { version, fields: ["STATUS"] }, () =>
          requestStatus(draft, task, status, input),
        );
    };
    // Ending the work drops its wakes, so the comment's come afterwards, as they would on a task that had ended before.
    const ends = status && (status === "BACKLOG" || !isOpen({ status }));
    if (ends) {
      requireNoQuestion(draft, task, comment, status);
      await move();
    }
    const unheard = await deliverComment(draft, task, comment, replyTo);
    if (!ends) await move();
    return { ...comment, unheard };
  },
});

/** Options make a comment a question, whether or not its author thought of addressing it. */
function asked(
  { viewer }: CallerDraft,
  { body, options }: { body: string; options?: string[] | null | undefined },
): Pick<Entry, "body" | "options"> {
  if (!options?.length) return { body, options: [] };
  if (viewer.actor.kind !== "AGENT")
    refuse("BAD_INPUT", "`options` are for an agent's question to people. List yours in the text.", {
      field: "options",
    });
  const addressed = mentionedHandles(body).includes("admin");
  return {
    body: addressed ? body : `@admin${/^\p{L}/u.test(body) ? " " : "\n\n"}${body}`,
    options: [...new Set(options)],
  };
}

function requireNoQuestion({ viewer }: CallerDraft, task: Task, comment: Entry, status: TaskStatus): void {
  if (viewer.actor.kind === "PERSON" || status === task.status || isOpen({ status })) return;
  if (status === "CANCELLED" && may(viewer, "cancelOutright", task.projectId)) return;
  if (mentionsIn(comment).includes("admin")) {
    refuse(
      "AWAITING_ADMIN",
      "This comment asks @admin, so the task must stay open for the answer. Send it without a status.",
    );
  }
}

async function commentOn(draft: CallerDraft, task: Task, id: string): Promise<Entry> {
  const entry = await draft.row("Entry", id);
  if (entry?.taskId === task.id && entry.kind === "COMMENT") return entry;
  refuse("BAD_INPUT", "`replyTo` is not a comment on this task. Give the id of one, or leave it out.");
}
