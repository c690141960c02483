import type { Actor, CallerDraft, Draft, Entry, MentionTaken, Task } from "../../kernel/index.ts";
import { personStepsIn } from "../holds/holds.ts";
import { addToInboxes } from "../inbox/inbox-items.ts";
import { wake } from "../wakes/wake.ts";
import { postNotice } from "./entries.ts";
import { mentionsIn } from "./mentions.ts";
import { answerQuestions, askAdmins } from "./questions.ts";

const UNDER_WAY = ["TODO", "IN_PROGRESS", "IN_REVIEW"];

/** Wakes and tells those whom a new comment addresses. Returns why any mention woke nobody. */
export async function deliverComment(
  draft: CallerDraft,
  task: Task,
  comment: Entry,
  replyTo: Entry | null,
  handles: string[] = mentionsIn(comment),
): Promise<string[]> {
  const { directory, project } = draft;
  const author = draft.viewer.actor;
  const byPerson = author.kind === "PERSON";
  const mentioned = new Map(
    handles.flatMap((handle) => addressee(draft, handle).map((actor) => [handle, actor] as const)),
  );
  const toAdmins = handles.includes("admin");
  draft.update("Entry", comment, {
    mentions: handles.filter((handle) => handle === "admin" || mentioned.has(handle)),
  });

  // While the Coach's finding holds the task, a mention is an answer to it, and no feature may take it for a request.
  const mayBeRequest = byPerson && task.hold !== "RETROSPECTIVE";
  const repliedTo = replyTo?.authorId ? [directory.actor(replyTo.authorId)] : [];
  // Somebody who cannot see the project is told nothing, but the comment is still meant for them.
  const named = handles.flatMap((handle) => mentioned.get(handle) ?? directory.person(handle) ?? []);
  const others = [...named, ...repliedTo].filter((actor) => actor.id !== author.id);
  // What people say among themselves answers no agent's question and releases no hold.
  const amongPeople = (toAdmins || others.length > 0) && !others.some(isAgent);
  const steers = byPerson && !amongPeople;
  const answered = new Set(steers ? await answerQuestions(draft, task) : []);
  for (const actor of repliedTo) if (actor.id !== author.id) answered.add(actor);
  if (steers) await personStepsIn(draft, task);

  const unheard: string[] = [];
  for (const agent of new Set([...mentioned.values()].filter(isAgent))) {
    const taken = mayBeRequest ? await offerMention(draft, task, agent, comment) : null;
    const why = taken ? taken.unheard : await wake(draft, task, agent, "MENTION", { comment });
    if (why) unheard.push(`@${agent.handle} was not woken: ${why}.`);
    if (taken) answered.delete(agent);
  }
  for (const agent of [...answered].filter(isAgent)) await wake(draft, task, agent, "REPLY", { comment });
  if (byPerson && comment.mentions.length === 0 && answered.size === 0 && UNDER_WAY.includes(task.status)) {
    await wake(draft, task, directory.actor(task.assigneeId), "COMMENT", { comment });
  }

  const admins = toAdmins ? directory.adminsOf(project) : [];
  const people = new Set([...mentioned.values(), ...answered, ...admins].filter((actor) => !isAgent(actor)));
  if (toAdmins && !byPerson) {
    askAdmins(draft, task, comment, "QUESTION");
    for (const admin of admins) people.delete(admin);
  }
  addToInboxes(draft, [...people], {
    kind: "MENTION",
    task,
    entry: comment,
    text: `@${author.handle} wrote to you.`,
  });

  if (byPerson && amongPeople && task.askerIds.length > 0) {
    const askers = task.askerIds.map((id) => `@${directory.actor(id).handle}`).join(" and ");
    postNotice(
      draft,
      task,
      `That comment addresses only people, so the question from ${askers} stays open. Reply to the question to answer it.`,
    );
  }
  if (unheard.length > 0) postNotice(draft, task, unheard.join(" "));
  return unheard;
}

/** The handles in a comment that name somebody here. */
export function addressedBy(draft: CallerDraft, comment: Entry): string[] {
  return mentionsIn(comment).filter((handle) => handle === "admin" || addressee(draft, handle).length > 0);
}

async function offerMention(
  draft: Draft,
  task: Task,
  agent: Actor,
  comment: Entry,
): Promise<MentionTaken | null> {
  for (const reaction of draft.core.reactions.agentMentioned) {
    const taken = await reaction(draft, task, agent, comment);
    if (taken) return taken;
  }
  return null;
}

function addressee({ directory, project }: CallerDraft, handle: string): Actor[] {
  const actor = directory.agentIn(project, handle) ?? directory.person(handle);
  return actor && (isAgent(actor) || directory.roleOf(actor, project.id)) ? [actor] : [];
}

function isAgent(actor: Actor): boolean {
  return actor.kind === "AGENT";
}
