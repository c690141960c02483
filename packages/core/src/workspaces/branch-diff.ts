import { z } from "zod";
import { findTask, refuseWithoutRepository } from "../board/index.ts";
import { type Branch, type Core, operation, quoted, reference, refuse, text } from "../kernel/index.ts";
import { branchOf } from "./branch.ts";
import { versionsOf } from "./branch-versions.ts";
import { recordView } from "./branch-views.ts";
import type { CodeDiff, Remote } from "./machine.ts";
import { remoteOf } from "./repository.ts";

type Span = Pick<Branch, "forkPoint" | "head">;

/** Ids of entries of the branch's task. */
interface Moment {
  before?: string | null | undefined;
  after?: string | null | undefined;
}

const NO_CHANGES: CodeDiff = { files: [], truncated: false };

export const readBranchDiff = operation(
  z.object({
    task: reference,
    path: text(4000).nullish(),
    before: reference.nullish().describe("An entry's id: the changes as they stood then"),
    after: reference.nullish().describe("An entry's id: only what was changed since"),
  }),
  async (caller, { task, path, ...moment }): Promise<CodeDiff> => {
    const branch = await branchOf(caller.core, (await findTask(caller, task)).id);
    if (!branch)
      refuse(
        "NOT_FOUND",
        "This task has no branch yet. It gets one when an agent with a workspace runs on it.",
      );
    const diff = await branchDiff(caller.core, branch, moment);
    if (!path && !moment.before)
      await recordView(caller.core, branch.id, caller.viewer.actor.id, branch.head);
    return { ...diff, files: diff.files.filter((file) => !path || file.path === path) };
  },
);

/** What the branch changes; what it changed `before` an entry; or what was changed on it `after` one. */
export async function branchDiff(
  core: Core,
  branch: Branch,
  { before, after }: Moment = {},
): Promise<CodeDiff> {
  const diff = (span: Span | undefined): Promise<CodeDiff> => diffOf(core, branch, span);
  const entryId = before || after;
  if (!entryId) return diff(branch);
  if (before && after) refuse("BAD_INPUT", "Give `before` or `after`, not both.");
  const entry = await core.db.prisma.entry.findFirst({
    where: { id: entryId, taskId: branch.id },
    select: { seq: true },
  });
  if (!entry)
    refuse(
      "NOT_FOUND",
      `${quoted(entryId)} is no entry of this task. For an entry of a sub-task, name that task.`,
    );

  const versions = await versionsOf(core, [branch.id]);
  const then = versions.findLast(({ afterSeq }) => afterSeq < entry.seq);
  if (before) return diff(then);
  // A task that was reopened after its merge has a fresh branch, which is empty until somebody commits.
  const last = branch.head === branch.forkPoint ? versions.at(-1) : branch;
  if (!then || !last) return diff(last);
  const since = await diff({ forkPoint: then.head, head: last.head });
  if (then.forkPoint === last.forkPoint) return since;

  // The branch has taken in a newer base, whose changes to other files are not the task's.
  const own = [...(await diff(then)).files, ...(await diff(last)).files];
  const paths = new Set(own.flatMap(({ path, oldPath }) => [path, oldPath ?? path]));
  return { ...since, files: since.files.filter(({ path }) => paths.has(path)) };
}

/** From the mirror. Only a node that lacks the commits asks the remote. */
async function diffOf(core: Core, branch: Branch, span: Span | undefined): Promise<CodeDiff> {
  if (!span || span.head === span.forkPoint) return NO_CHANGES;
  const remote = (await remoteOf(core, branch)) ?? refuseWithoutRepository();
  if (!(await hasBoth(remote, span))) {
    await remote.fetch();
    if (!(await hasBoth(remote, span)))
      refuse(
        "UNAVAILABLE",
        "Neither this server nor the remote has the branch's commits, so there is no diff to show.",
      );
  }
  return remote.diff(span.forkPoint, span.head);
}

async function hasBoth(remote: Remote, { forkPoint, head }: Span): Promise<boolean> {
  return (await remote.has(head)) && remote.has(forkPoint);
}
