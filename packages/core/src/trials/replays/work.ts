import { patchOf } from "@dugout/memory";
import { changedText, contentOf, filesOf, type InRepository, isText, taskKey } from "../../board/index.ts";
import {
  type Core,
  type Directory,
  type Entry,
  idsOf,
  inSlices,
  type Run,
  refuse,
  type Task,
} from "../../kernel/index.ts";
import { changesOf, proposedChanges } from "../../memory/index.ts";
import { shortened } from "../../runs/index.ts";
import { branchOf, missingCommit, type Remote, remoteOf, versionsOf } from "../../workspaces/index.ts";
import { boardThen } from "./past/board-then.ts";
import type { RunThen } from "./past/run-then.ts";
import type { CodeState, Scene } from "./scene.ts";

/** One thing that an agent wrote on the board or in the memory. */
export type Written = { title: string; text: string };

/** What a check is shown. It has the same form for a replay and for a real run, and tells neither. */
export type Work = {
  writes: Written[];
  /** The task's branch against its base, as a unified diff. Null where the run had no code. */
  diff: string | null;
};

const TEXT_CHARACTERS = 50_000;
const DIFF_CHARACTERS = 200_000;

/** What the agent of a replay has left in its fork. */
export async function replayedWork({ core: forked, run: { id }, task }: RunThen): Promise<Work> {
  const [run, branch] = await Promise.all([
    forked.db.prisma.run.findUniqueOrThrow({ where: { id } }),
    branchOf(forked, task.id),
  ]);
  const code = branch && !branch.deleted ? branch : null;
  const [writes, diff] = await Promise.all([
    writesOf(forked, forked, [run], code),
    code && diffOf(forked, task, code),
  ]);
  return { writes, diff };
}

/** What the run really did or, with `acceptedSeq`, what its agent did from then until the task was finished. */
export async function storedWork(
  core: Core,
  { run, code }: Scene,
  acceptedSeq: number | null,
): Promise<{ work: Work; code: CodeState | null }> {
  const { prisma } = core.db;
  const { projectId, taskId, agentId, wokenTo } = run;
  const where = {
    taskId,
    agentId,
    kind: "WORK",
    wokenTo: { gt: wokenTo ?? 0, lt: acceptedSeq ?? 0 },
  } as const;
  const runs = acceptedSeq === null ? [run] : await prisma.run.findMany({ where, orderBy: { id: "asc" } });
  const last = runs.at(-1) ?? run;
  const end = await prisma.event.findFirst({
    where: { projectId, seq: { gt: last.wokenTo ?? 0 }, runId: last.id },
    orderBy: { seq: "desc" },
  });
  const state =
    acceptedSeq === null
      ? (code?.end ?? null)
      : (code?.branch ?? null) && (await codeAt(core, run, acceptedSeq));
  // Read as the runs left it, since a correction may have been edited into the same texts.
  const moment = { projectId, seq: end?.seq ?? last.wokenTo ?? 0, time: last.endedAt ?? core.clock.now() };
  const board = await boardThen(core, await core.directories.current(), moment);
  try {
    if (runs.length === 0) return { work: { writes: [], diff: null }, code: state };
    const task = state && (await board.db.prisma.task.findUniqueOrThrow({ where: { id: taskId as string } }));
    const diff = task && (await diffOf(core, task, state));
    return { work: { writes: await writesOf(board, core, runs, state), diff }, code: state };
  } finally {
    board.release();
  }
}

async function codeAt(core: Core, { taskId }: Run, seq: number): Promise<CodeState | null> {
  const [versions, branch] = await Promise.all([
    versionsOf(core, [taskId as string]),
    branchOf(core, taskId as string),
  ]);
  const version = versions.findLast(({ afterSeq }) => afterSeq < seq) ?? branch;
  return version
    ? { head: version.head, forkPoint: version.forkPoint, pullState: branch?.pullState ?? null }
    : null;
}

/** `board` has the tasks and threads, and `core` the memory. */
async function writesOf(board: Core, core: Core, runs: Run[], code: CodeState | null): Promise<Written[]> {
  const [first] = runs as [Run];
  const directory = await board.directories.known();
  // Ids sort by age, which spares a look at anything older than the runs.
  const since = { gt: first.id };
  const runId = { in: idsOf(runs) };
  const [entries, made, commits, proposals] = await Promise.all([
    board.db.prisma.entry.findMany({
      where: { id: since, runId, authorId: first.agentId },
      orderBy: { id: "asc" },
    }),
    board.db.prisma.task.findMany({
      where: {
        id: since,
        creatorId: first.agentId,
        lineage: { has: first.taskId },
        createdAt: { gte: first.startedAt as Date },
      },
      orderBy: { id: "asc" },
    }),
    core.db.prisma.commit.findMany({
      where: { taskId: first.taskId, runId, proposalId: null },
      orderBy: { number: "asc" },
      select: { number: true },
    }),
    core.db.prisma.proposal.findMany({ where: { id: since, runId }, orderBy: { id: "asc" } }),
  ]);
  const tasks = await board.db.byIds("Task", [
    ...entries.map(({ taskId }) => taskId),
    ...made.map(({ parentId }) => parentId),
  ]);
  const nameOf = (id: string | null): string =>
    id === first.taskId ? "its task" : tasks.has(id) ? taskKey(directory, tasks.get(id) as Task) : "a task";

  const onBoard = [
    ...made.map((task) => ({ id: task.id, ...describeNewTask(directory, task, nameOf) })),
    ...(await Promise.all(
      entries.map(async (entry) => ({
        id: entry.id,
        ...(await describeEntry(board, entry, tasks.get(entry.taskId) as Task, nameOf(entry.taskId))),
      })),
    )),
  ].sort((a, b) => (a.id < b.id ? -1 : 1));
  const changed = [
    ...(
      await changesOf(
        core,
        commits.map(({ number }) => number),
      )
    )
      .flat()
      .map((file) => ({ file, verb: "Changed" })),
    ...(await proposedChanges(core, idsOf(proposals)))
      .flat()
      .map((file) => ({ file, verb: "Proposed a change of" })),
  ];
  const files = await Promise.all(
    changed.map(async ({ file, verb }) => ({
      title: `${verb} ${file.path}`,
      text: (await inSlices(patchOf(file))).text,
    })),
  );
  const endings = runs.flatMap(({ status, note, error }) => {
    if (status === "NOTHING_TO_DO") return [{ title: "Found nothing to do", text: note ?? "" }];
    return status === "FAILED" ? [{ title: "Did not finish", text: error ?? "" }] : [];
  });
  // A merge is somebody else's act, and would tell accepted work from a replay's.
  const offered = code?.pullState === "OPEN" || code?.pullState === "MERGED";
  const pull = offered ? [{ title: "The branch has a pull request", text: "" }] : [];
  return [...onBoard, ...files, ...pull, ...endings].map(({ title, text }) => ({
    title,
    text: shortened(text, TEXT_CHARACTERS),
  }));
}

function describeNewTask(directory: Directory, task: Task, nameOf: (id: string | null) => string): Written {
  const place = task.parentId ? `a sub-task of ${nameOf(task.parentId)}` : "a task";
  const title = `Filed ${place} for @${directory.actor(task.assigneeId).handle} (${task.status}, ${task.priority})`;
  return { title, text: [task.title, task.description, task.rules].filter(Boolean).join("\n\n") };
}

async function describeEntry(board: Core, entry: Entry, task: Task, name: string): Promise<Written> {
  const field = entry.field?.toLowerCase();
  const isAdded = ({ name }: { name: string }): boolean => !entry.before?.split(", ").includes(name);
  const files =
    field === "attachments"
      ? filesOf(task).filter((file) => isAdded(file) && entry.after?.includes(file.name))
      : filesOf(entry);
  const contents = await Promise.all(
    files.map(async (file) => {
      const pieces: Buffer[] = [];
      const length = isText(file.mediaType) ? Math.min(file.size, TEXT_CHARACTERS) : 0;
      for await (const piece of contentOf(board, file, 0, length)) pieces.push(piece);
      return `\n\nThe file ${file.name}:\n${Buffer.concat(pieces)}`;
    }),
  );
  if (entry.kind !== "CHANGE") return { title: `Commented on ${name}`, text: entry.body + contents.join("") };
  // The thread has only an excerpt of a long text's new value.
  const value = changedText(entry)
    ? task[field as "description" | "rules" | "summary"]
    : (entry.after ?? "(none)");
  return { title: `Set the ${field} of ${name}`, text: value + contents.join("") };
}

async function diffOf(core: Core, task: Task, { forkPoint, head }: CodeState): Promise<string> {
  if (head === forkPoint) return "";
  const { files, truncated } = await (await remoteWith(core, task, [forkPoint, head])).diff(forkPoint, head);
  const parts = files.map(({ path, oldPath, change, patch }) => {
    const [from, to] = [
      change === "ADDED" ? "/dev/null" : `a/${oldPath ?? path}`,
      change === "DELETED" ? "/dev/null" : `b/${path}`,
    ];
    return `diff --git a/${oldPath ?? path} b/${path}\n--- ${from}\n+++ ${to}\n${patch ?? "(binary, or too large to show)\n"}`;
  });
  return shortened(
    parts.join("") + (truncated ? "(some changes are left out for their size)\n" : ""),
    DIFF_CHARACTERS,
  );
}

/** The run's repository, once this node's mirror has these commits. */
export async function remoteWith(core: Core, task: InRepository, commits: string[]): Promise<Remote> {
  const remote = await remoteOf(core, task);
  if (!remote) refuse("NOT_FOUND", "The run worked on a code repository that the project no longer has.");
  const gone = await missingCommit(remote, commits);
  if (gone)
    refuse(
      "NOT_FOUND",
      `The run's commit ${gone.slice(0, 10)} is gone: neither this server nor the remote has it.`,
    );
  return remote;
}
