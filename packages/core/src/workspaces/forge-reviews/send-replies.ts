import { type ForgeOrigin, forgeOriginOf, postNotice, taskKey, wordsOf } from "../../board/index.ts";
import {
  type Core,
  type Draft,
  type Entry,
  type ForgeReply,
  isDue,
  secondsAfter,
  type Task,
  type TaskEvent,
  write,
} from "../../kernel/index.ts";
import { shortened } from "../../runs/index.ts";
import { causeOf } from "../cause-of.ts";
import { sayOnIssue } from "../forge-issues/close-issues.ts";
import { remoteOf } from "../repository.ts";
import { marked, markOf, quotation } from "./remarks.ts";

const LONGEST_PAUSE = 3600;
/** After each try. The first is longer than a request may take, so that no two nodes send one reply at once. */
const RETRY_SECONDS = [300, 900, LONGEST_PAUSE, LONGEST_PAUSE];
/** Forges take about 65,000 characters, and quoting adds some. */
const REPLY_CHARACTERS = 20_000;

/** Stores, with a reply to something that was said on the forge, that it must be sent there. */
export async function queueReplies(draft: Draft, events: TaskEvent[]): Promise<void> {
  for (const { type, entry } of events) {
    if (type !== "COMMENTED" || !entry?.replyToId || !wordsOf(entry).trim()) continue;
    if (!(await draft.row("Entry", entry.replyToId))?.forge) continue;
    draft.insert("ForgeReply", { id: entry.id, taskId: entry.taskId, tries: 0, dueAt: draft.now });
    draft.signal("workspaces");
  }
}

export async function sendReplies(core: Core, stopping: AbortSignal): Promise<void> {
  for (const reply of await core.db.prisma.forgeReply.findMany({ orderBy: { id: "asc" } })) {
    if (stopping.aborted || !isDue(reply.dueAt, core.clock.now(), LONGEST_PAUSE)) continue;
    const task = await core.db.prisma.task.findUnique({ where: { id: reply.taskId } });
    if (!task) await core.db.prisma.forgeReply.deleteMany({ where: { id: reply.id } });
    if (!task || !(await claim(core, task, reply))) continue;
    const fault = await send(core, task, reply).then(() => null, causeOf);
    if (fault && reply.tries < RETRY_SECONDS.length - 1) continue;
    await write(core, task.projectId, async (draft) => {
      draft.delete("ForgeReply", reply);
      if (fault)
        postNotice(draft, await draft.task(task.id), `A reply could not be sent to the forge. ${fault}`);
    });
  }
}

function claim(core: Core, task: Task, { id, tries }: ForgeReply): Promise<boolean> {
  return write(core, task.projectId, async (draft) => {
    const row = await draft.row("ForgeReply", id);
    if (row?.tries !== tries) return false;
    const dueAt = secondsAfter(draft.now, RETRY_SECONDS[tries] ?? LONGEST_PAUSE);
    draft.update("ForgeReply", row, { tries: tries + 1, dueAt });
    return true;
  });
}

/** The server may have died between sending and recording that, so a second try first looks for the reply. */
async function send(core: Core, task: Task, { id, tries }: ForgeReply): Promise<void> {
  const entry = async (wanted: string | null | undefined): Promise<Entry | null> =>
    wanted ? core.db.prisma.entry.findUnique({ where: { id: wanted } }) : null;
  const reply = await entry(id);
  const answered = await entry(reply?.replyToId);
  const origin = answered && forgeOriginOf(answered);
  if (reply?.kind !== "COMMENT" || !reply.authorId || !origin) return;
  const directory = await core.directories.known();
  const signature = `${directory.actor(reply.authorId).name} (${taskKey(directory, task)} in Dugout)`;
  const words = wordsFor(origin, signature, reply);
  if (origin.onIssue) {
    const taken = await core.db.prisma.forgeIssue.findFirst({ where: { taskId: task.id } });
    return void (taken && (await sayOnIssue(core, taken, { id, words, again: tries > 0 })));
  }
  const forge = (await remoteOf(core, task))?.forge;
  if (!forge) return;
  // The project may have been pointed at another repository, where the same number is somebody else's pull request.
  if (!(await core.db.byIds("ForgeReviews", [task.id])).has(task.id)) return;
  if (tries > 0 && (await forge.reviews(origin.pull)).notes.some((note) => markOf(note) === id)) return;
  await forge.reply(origin.pull, origin.thread, marked(words, id));
}

/** Quoted, so that no line of it is a command to the forge or a bot. A handle of Dugout's would call a stranger there. */
function wordsFor({ login, thread }: ForgeOrigin, signature: string, reply: Entry): string {
  const words = shortened(wordsOf(reply), REPLY_CHARACTERS).replace(/@([\w-]+)/g, (whole, handle: string) =>
    reply.mentions.includes(handle.toLowerCase()) ? `@\u200b${handle}` : whole,
  );
  return `From ${signature}${thread ? "" : `, to @${login}`}:\n\n${quotation(words)}`;
}
