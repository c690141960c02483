import { z } from "zod";
import {
  findTask,
  isOpen,
  noteProgress,
  postNotice,
  refuseWithoutRepository,
  taskKey,
} from "../board/index.ts";
import {
  type Branch,
  type Caller,
  line,
  operation,
  permit,
  Refusal,
  reference,
  refuse,
  type Task,
  text,
} from "../kernel/index.ts";
import { type BranchWork, beginBranch, branchOf, changeBranch, inTurn } from "./branch.ts";
import { fetchAndFollow, followBranch, pullFields } from "./follow-branch.ts";
import { remoteOf } from "./repository.ts";
import { dropBranch } from "./wind-down.ts";

export type CallerWork = BranchWork & { caller: Caller };

const pullText = { title: line(250).nullish(), body: text(60_000).nullish() };
type PullText = z.output<z.ZodObject<typeof pullText>>;

/** Where one is open already, this changes its title and body. */
export const openPullRequest = operation(z.object({ task: reference, ...pullText }), (caller, input) =>
  onBranch(caller, input.task, async (work, branch) => {
    if (!isOpen(work.task)) refuse("CONFLICT", "This task is closed. A person can reopen it.");
    const { title, body } = input;
    if (branch.pullState !== "OPEN") await openPull(work, branch, input);
    else if (branch.pullNumber && (title || body))
      await work.remote.forge?.edit(branch.pullNumber, {
        title: title ?? undefined,
        body: body ?? undefined,
      });
  }),
);

export const closePullRequest = operation(
  z.object({ task: reference, deleteBranch: z.boolean().nullish() }),
  (caller, { task, deleteBranch }) =>
    onBranch(caller, task, async (work, branch) => {
      const by = `@${caller.viewer.actor.handle}`;
      if (deleteBranch) return dropBranch(work, branch, `${by} gave up this work.`);
      if (branch.pullState !== "OPEN") refuse("CONFLICT", "This task has no open pull request.");
      if (branch.pullNumber) await work.remote.forge?.close(branch.pullNumber);
      return changeBranch(work, { pullState: "CLOSED" }, (draft, current) =>
        postNotice(draft, current, `${by} closed the pull request. The branch ${branch.name} stays.`),
      );
    }),
);

/** Runs a caller's step on the task's branch as the remote has it now. A fault out there is also put on the thread. */
export async function onBranch(
  caller: Caller,
  named: string,
  step: (work: CallerWork, branch: Branch) => Promise<unknown>,
): Promise<Task> {
  const { core, viewer } = caller;
  const task = await findTask(caller, named);
  permit(viewer, "editTasks", viewer.directory.project(task.projectId));
  const work = {
    core,
    caller,
    task,
    remote: (await remoteOf(core, task)) ?? refuseWithoutRepository(),
  };
  await inTurn(work, async () => {
    try {
      const stored = await branchOf(core, task.id);
      if (stored && !stored.deleted) return await step(work, await fetchAndFollow(work, stored));
      if (!isOpen(task)) refuse("CONFLICT", "This task is closed and has no branch.");
      // An external agent, or a person, may have pushed the branch themselves.
      await work.remote.fetch();
      await step(work, await followBranch(work, await beginBranch(work)));
    } catch (error) {
      if (error instanceof Refusal && error.code === "UNAVAILABLE" && (await branchOf(core, task.id)))
        await changeBranch(work, { problem: error.message });
      throw error;
    }
  });
  return findTask(caller, task.id);
}

export function requirePushedCommits(branch: Branch): void {
  if (branch.ahead === 0)
    refuse(
      "CONFLICT",
      `${branch.name} has no commits that ${branch.base} lacks. Commit to that branch first.`,
    );
  if (branch.unpushed)
    refuse("CONFLICT", `The newest commits are not on the remote. ${branch.problem ?? ""}`.trim());
}

export async function openPull(work: CallerWork, branch: Branch, { title, body }: PullText): Promise<Branch> {
  const { caller, remote, task } = work;
  const { actor, directory } = caller.viewer;
  requirePushedCommits(branch);
  const key = taskKey(directory, task);
  // One may be open that a person made, or whose making the server did not live to record.
  const pull =
    (await remote.forge?.listOpen())?.find((each) => each.branch === branch.name) ??
    (await remote.forge?.open({
      branch: branch.name,
      base: branch.base,
      title: title ?? [...`${key}: ${task.title}`].slice(0, 250).join(""),
      body: `${body ?? task.summary}\n\nDugout task ${key}`.trim(),
    }));
  const fields = pull ? { ...pullFields(pull), base: pull.base } : { pullState: "OPEN" as const };
  return changeBranch(work, { ...fields, problem: null }, (draft, current) => {
    const where = pull ? `: ${pull.url}` : ".";
    postNotice(
      draft,
      current,
      `@${actor.handle} opened a pull request from ${branch.name} into ${branch.base}${where}`,
    );
    noteProgress(draft);
  });
}
