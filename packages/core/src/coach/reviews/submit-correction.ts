import { z } from "zod";
import { addEntry, addToInboxes, fileTask, findAssignee, taskKey } from "../../board/index.ts";
import {
  type Draft,
  type Entry,
  filledText,
  findProject,
  idempotencyKey,
  line,
  newId,
  projectOperation,
  reference,
  refuse,
  scopedKey,
  type Task,
  text,
  textLimits,
} from "../../kernel/index.ts";
import { wakeForReview } from "./request-review.ts";

const MAX_CORRECTION = 10_000;
const MAX_CONTEXT = 20_000;

/**
 * A correction becomes a finished task with one comment by the person. So its review, its guards, its evidence and
 * the erasing of its words are those of any other.
 */
export const submitCorrection = projectOperation({
  input: z.object({
    project: reference,
    correction: filledText(MAX_CORRECTION).meta({ apiDescription: "The person's own words." }),
    context: text(MAX_CONTEXT).nullish().meta({
      apiDescription:
        "What was corrected. It counts as a quotation, so a rule that is lifted from it waits for an admin.",
    }),
    agent: reference.nullish().meta({ apiDescription: "The handle of the agent who does such work." }),
    title: line(textLimits.title).nullish().meta({ apiDescription: "Of the task that records it." }),
    idempotencyKey,
  }),
  project: ({ viewer }, input) => findProject(viewer, input.project),
  permit: "editTasks",
  async handle(draft, input): Promise<Task> {
    const { viewer, directory, project } = draft;
    const person = viewer.actor;
    if (person.kind !== "PERSON")
      refuse(
        "FORBIDDEN",
        "Only a person hands in a correction. Say what went wrong in a comment on your task.",
      );
    const key = scopedKey(viewer, input.idempotencyKey);
    const [first] = key ? await draft.find("Task", { idempotencyKey: key, projectId: project.id }) : [];
    if (first) return first;

    const agent = findAssignee(draft, input.agent);
    const meant = input.agent ? ` It is about work such as @${agent.handle} does.` : "";
    const task = await fileTask(draft, {
      kind: "CORRECTION",
      status: "DONE",
      completions: 1,
      title: input.title ?? `A correction by ${person.name}`,
      description: `@${person.handle} made this correction in a session of their own.${meant}`,
      assigneeId: agent.id,
      requesterId: person.id,
      vouchedBy: [person.id],
      idempotencyKey: key,
    });
    const body = [input.context?.trim() && fenced(input.context), input.correction]
      .filter(Boolean)
      .join("\n\n");
    const comment = addEntry(draft, task, { kind: "COMMENT", body });
    // This makes the review owed until it is done. No agent of the team finished anything, so none is credited.
    draft.insert("Verdict", {
      id: newId(),
      projectId: project.id,
      taskId: task.id,
      agentId: directory.coach.id,
      kind: "FINISHED",
      seq: comment.seq,
      completion: 1,
      unreviewed: true,
      createdAt: draft.now,
    });
    await wakeForReview(draft, task, comment);
    return task;
  },
});

/** The person is not on the task's page, waiting. */
export function tellCorrector(draft: Draft, task: Task, summary: Entry): void {
  if (task.kind !== "CORRECTION" || !task.requesterId) return;
  const text = `@coach reviewed your correction ${taskKey(draft.directory, task)}.`;
  addToInboxes(draft, [draft.directory.actor(task.requesterId)], {
    kind: "DONE",
    task,
    entry: summary,
    text,
  });
}

/** With no line inside that could end the block, so that nothing quoted can pass for the person's words. */
function fenced(quoted: string): string {
  return ["```", quoted.trimEnd().replace(/^(?= {0,3}```)/gm, "    "), "```"].join("\n");
}
