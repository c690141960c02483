import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import {
  addEntry,
  dropWakes,
  type ForgeOrigin,
  mentionedHandles,
  pendingRun,
  postNotice,
  setStatus,
  wake,
} from "../../board/index.ts";
import {
  type Draft,
  type Entry,
  isDue,
  perNode,
  secondsAfter,
  storableDeep,
  type Task,
  write,
} from "../../kernel/index.ts";
import type { BranchWork } from "../branch.ts";
import type { Pull } from "../forge.ts";
import { withdrawMergeRequest } from "../merge-request.ts";
import { contentOf, type Remark, remarksOf, STRANGERS_COMMENTS } from "./remarks.ts";

/** In case the forge has not marked the pull request as changed, as when a review is dismissed. */
const REREAD_SECONDS = 3600;
const UNDER_WAY = ["TODO", "IN_PROGRESS", "IN_REVIEW"];

/** By task: how its pull request stood when this node last read the reviews, and when it reads them again regardless. */
const readingsOf = perNode(() => new LRUCache<string, { activity: string; next: Date }>({ max: 5000 }));

/** Reads the reviews only of a pull request on which something has happened. */
export async function followReviews(work: BranchWork, pull: Pull): Promise<void> {
  const { core, task } = work;
  const [readings, now] = [readingsOf(core), core.clock.now()];
  const last = readings.get(task.id);
  const changed = last?.activity !== pull.activity;
  if (last && !changed && !isDue(last.next, now, REREAD_SECONDS)) return;
  await takeReviews(work, pull);
  // Forges count in seconds, so a comment in the same second as the last one shows only on a second reading.
  readings.set(task.id, { activity: pull.activity, next: secondsAfter(now, changed ? 0 : REREAD_SECONDS) });
}

/** Puts on the thread what it does not have yet, in one write with the record of that. Returns who asked for something. */
export async function takeReviews(
  { core, remote, task: { id, projectId } }: BranchWork,
  pull: Pull,
): Promise<string[]> {
  if (!remote.forge) return [];
  const { notes, changesRequestedBy } = storableDeep(await remote.forge.reviews(pull.number));
  if (pull.state !== "OPEN") readingsOf(core).delete(id);
  return write(core, projectId, async (draft) => {
    const stored = await draft.row("ForgeReviews", id);
    if ((!stored && notes.length + changesRequestedBy.length === 0) || !(await draft.row("Branch", id)))
      return [];
    const task = await draft.task(id);
    const row =
      stored ?? draft.insert("ForgeReviews", { id, taken: [], strangersComments: 0, changesRequestedBy: [] });
    const taken = new Set(row.taken);
    const asking = new Set<string>();
    for (const remark of remarksOf(notes.filter((note) => !taken.has(note.id)))) {
      const { writer, login } = remark.first;
      draft.update("ForgeReviews", row, {
        taken: [...row.taken, ...remark.notes.map((note) => note.id)],
        strangersComments: row.strangersComments + (writer ? 0 : 1),
      });
      if (!writer && row.strangersComments > STRANGERS_COMMENTS) {
        if (row.strangersComments === STRANGERS_COMMENTS + 1)
          postNotice(
            draft,
            task,
            `Further comments of people without write access are only on the forge: ${pull.url}`,
          );
        continue;
      }
      const comment = addRemark(draft, task, pull, remark);
      if (writer && pull.state === "OPEN" && (await actOn(draft, task, pull, remark, comment)))
        asking.add(login);
    }
    if (!isDeepStrictEqual(row.changesRequestedBy, changesRequestedBy)) {
      draft.update("ForgeReviews", row, { changesRequestedBy });
      draft.emit("CHANGED", task);
    }
    return [...asking];
  });
}

function addRemark(draft: Draft, task: Task, pull: Pull, remark: Remark): Entry {
  const { login, url, writer } = remark.first;
  const [thread = null, another] = new Set(remark.notes.flatMap((note) => note.thread ?? []));
  const forge: ForgeOrigin = { login, url, pull: pull.number, thread: another ? null : thread };
  const source = writer ? "WRITER" : "STRANGER";
  return addEntry(draft, task, { kind: "COMMENT", ...contentOf(remark), source, forge });
}

/** A request for changes or a new comment on a line sends the work back. Any other comment wakes the assignee, as one in Dugout does. */
async function actOn(draft: Draft, task: Task, pull: Pull, remark: Remark, comment: Entry): Promise<boolean> {
  if (remark.verdict === "APPROVED" || !UNDER_WAY.includes(task.status)) return false;
  const sendsBack = remark.verdict === "CHANGES" || remark.notes.some((note) => note.place && !note.isReply);
  if (!sendsBack && isForOthers(comment.body, pull)) return false;
  // A hold is for Dugout's own people to release.
  if (!task.hold) draft.update("Task", task, { handOffs: 0, idleHeartbeats: 0 });
  const assignee = draft.directory.actor(task.assigneeId);
  await wake(draft, task, assignee, "COMMENT", { comment });
  const run = await pendingRun(draft, task, assignee.id, "WORK");
  if (run) draft.update("Run", run, { byPerson: true });
  if (sendsBack) await sendBack(draft, task, comment);
  return true;
}

/** A command to some bot, or a word to somebody other than the account that opened the pull request. */
function isForOthers(body: string, pull: Pull): boolean {
  const handles = mentionedHandles(body);
  return /^\/\w/.test(body) || (handles.length > 0 && !handles.includes(pull.author.toLowerCase()));
}

async function sendBack(draft: Draft, task: Task, { source, forge }: Entry): Promise<void> {
  const branch = await draft.row("Branch", task.id);
  if (branch) draft.update("Branch", branch, { approvedHead: null, declinedHead: branch.head });
  await withdrawMergeRequest(draft, task);
  if (task.status !== "IN_REVIEW") return;
  await dropWakes(draft, task, "READY_FOR_REVIEW", "The work was sent back.");
  await setStatus(draft, task, task.openBlockers > 0 ? "TODO" : "IN_PROGRESS");
  for (const change of draft.findAdded("Entry", { taskId: task.id, field: "STATUS" }))
    draft.update("Entry", change, { source, forge });
}
