import { z } from "zod";
import { findTask, refuseWithoutRepository } from "../board/index.ts";
import {
  type Branch,
  type Core,
  commitId,
  parseInput,
  quoted,
  readOperation,
  reference,
  refuse,
  text,
} from "../kernel/index.ts";
import { branchOf } from "./branch.ts";
import { versionsOf } from "./branch-versions.ts";
import { recordView } from "./branch-views.ts";
import type { CodeDiff, Remote } from "./machine.ts";
import { remoteOf } from "./repository.ts";

type Span = Pick<Branch, "forkPoint" | "head">;

const viewInput = z.object({
  /** Ids of entries of the branch's task. */
  before: reference.nullish(),
  after: reference.nullish(),
  /** Heads that the branch has had. */
  since: commitId.nullish(),
  head: commitId.nullish(),
  path: text(4000).nullish(),
});
type DiffView = z.input<typeof viewInput>;

const NO_CHANGES: CodeDiff = { files: [], truncated: false };

export const readBranchDiff = readOperation(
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
    const diff = await branchDiff(caller.core, branch, { ...moment, path });
    if (!path && !moment.before)
      await recordView(caller.core, branch.id, caller.viewer.actor.id, branch.head);
    return diff;
  },
);

/** What the branch changes, or the part of that which `view` picks. */
export async function branchDiff(core: Core, branch: Branch, view: DiffView = {}): Promise<CodeDiff> {
  const { path, ...moment } = parseInput(viewInput, view);
  const { earlier, last } = await spansOf(core, branch, moment);
  if (!last || (!earlier && last.head === last.forkPoint)) return NO_CHANGES;
  const remote = await remoteWith(core, branch, [
    earlier?.head,
    earlier?.forkPoint,
    last.head,
    last.forkPoint,
  ]);
  const diff = await remote.diff(earlier?.head ?? last.forkPoint, last.head, path || undefined);
  if (!earlier || earlier.forkPoint === last.forkPoint) return diff;

  // The branch has taken in a newer base, whose changes to other files are not the task's.
  const own = await Promise.all(
    [earlier, last].map(({ forkPoint, head }) => remote.changedPaths(forkPoint, head)),
  );
  const paths = new Set(own.flat().flatMap(({ path, oldPath }) => [path, oldPath ?? path]));
  return { ...diff, files: diff.files.filter(({ path }) => paths.has(path)) };
}

/** The whole of a file that the branch changes, so that a reader can see around the changes. Null for any other. */
export async function changedFileText(
  core: Core,
  branch: Branch,
  view: Pick<DiffView, "head"> & { path: string },
): Promise<string | null> {
  const { head, forkPoint } = await spanAt(core, branch, parseInput(viewInput, view).head);
  const remote = await remoteWith(core, branch, [head, forkPoint]);
  if (!(await remote.changedPaths(forkPoint, head)).some(({ path }) => path === view.path)) return null;
  return (await remote.readFiles([{ commit: head, path: view.path }]))[0] ?? null;
}

/** The state of the branch to show, and the earlier one that it is compared with, if it is not its base. */
async function spansOf(
  core: Core,
  branch: Branch,
  { before, after, since, head }: Omit<DiffView, "path">,
): Promise<{ earlier?: Span | undefined; last: Span | undefined }> {
  const entryId = before || after;
  if (!entryId)
    return {
      earlier: since ? await spanAt(core, branch, since) : undefined,
      last: await spanAt(core, branch, head),
    };
  if (before && after) refuse("BAD_INPUT", "Give `before` or `after`, not both.");
  if (since || head) refuse("BAD_INPUT", "Name the moment by an entry or by commits, not both.");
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
  const earlier = versions.findLast(({ afterSeq }) => afterSeq < entry.seq);
  if (before) return { last: earlier };
  // A task that was reopened after its merge has a fresh branch, which is empty until somebody commits.
  return { earlier, last: branch.head === branch.forkPoint ? versions.at(-1) : branch };
}

async function spanAt(core: Core, branch: Branch, head: string | null | undefined): Promise<Span> {
  if (!head || head === branch.head) return branch;
  const recorded = (await versionsOf(core, [branch.id])).findLast((version) => version.head === head);
  if (recorded) return recorded;
  const remote = await remoteWith(core, branch, [head, branch.forkPoint]);
  return { head, forkPoint: (await remote.mergeBase(branch.forkPoint, head)) ?? branch.forkPoint };
}

async function remoteWith(core: Core, branch: Branch, commits: (string | undefined)[]): Promise<Remote> {
  const remote = (await remoteOf(core, branch)) ?? refuseWithoutRepository();
  if (!(await missingCommit(remote, commits))) return remote;
  refuse(
    "UNAVAILABLE",
    "Neither this server nor the remote has the branch's commits, so there is no diff to show.",
  );
}

/** One of these that neither the mirror nor the remote has. Only a node whose mirror lacks one asks the remote. */
export async function missingCommit(
  remote: Remote,
  commits: (string | undefined)[],
): Promise<string | undefined> {
  const wanted = [...new Set(commits)];
  const lacking = async (): Promise<string | undefined> => {
    const had = await Promise.all(wanted.map((commit) => !commit || remote.has(commit)));
    return wanted[had.indexOf(false)];
  };
  if (!(await lacking())) return undefined;
  await remote.fetch();
  return lacking();
}
