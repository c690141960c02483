import type { Branch, Briefing, Core, Directory, Run, Task } from "../../kernel/index.ts";
import { branchOf, remoteOf } from "../../workspaces/index.ts";

/** A task's branch at some point. Its work is the diff from `forkPoint` to `head`. */
export type CodeState = Pick<Branch, "head" | "forkPoint" | "pullState">;

export interface RunCode {
  /** As the run found it. */
  branch: Branch | null;
  /** The commits of that branch, its base and the default branch on the remote, by name. */
  tips: Record<string, string>;
  /** As the run left it. */
  end?: CodeState;
}

/** What was kept of the start of a run. */
export interface Scene {
  run: Run;
  briefing: string;
  /** Null for a run of 0.1.0. */
  task: Partial<Task> | null;
  code: RunCode | null;
}

/** Call when a run has its workspace. Returns what to call once that is put away. */
export async function keepCode(core: Core, run: Run, task: Task | null): Promise<() => Promise<void>> {
  const remote = run.kind === "WORK" && task && !core.fork ? await remoteOf(core, task) : null;
  if (!remote || !task) return async () => {};
  const stored = await branchOf(core, task.id);
  const branch = stored && !stored.deleted ? stored : null;
  const tipsOf = async (...names: string[]): Promise<RunCode["tips"]> => {
    const tips = await Promise.all(names.map(async (name) => [name, await remote.tip(name)]));
    return Object.fromEntries(tips.filter(([, tip]) => tip));
  };
  const { defaultBranch } = remote.repository;
  // A run without a branch only reads code, which this node may fetch for the first time when it does.
  if (!branch) return async () => storeCode(core, run, { branch, tips: await tipsOf(defaultBranch) });
  const tips = await tipsOf(branch.name, branch.base, defaultBranch);
  await storeCode(core, run, { branch, tips });
  return () => storeEnd(core, run, { branch, tips });
}

/** For a run on a runner, which may be cut off at any moment: call whenever it has handed in commits. */
export async function keepCodeSoFar(core: Core, run: Run): Promise<void> {
  const kept = await core.db.prisma.briefing.findUnique({ where: { id: run.id }, select: { code: true } });
  if (kept?.code) await storeEnd(core, run, kept.code as unknown as RunCode);
}

async function storeEnd(core: Core, run: Run, code: RunCode): Promise<void> {
  if (!code.branch) return;
  const { head, forkPoint, pullState } = (await branchOf(core, code.branch.id)) ?? code.branch;
  await storeCode(core, run, { ...code, end: { head, forkPoint, pullState } });
}

async function storeCode(core: Core, { id }: Run, code: RunCode): Promise<void> {
  await core.db.prisma.briefing.updateMany({
    where: { id },
    data: { code: JSON.parse(JSON.stringify(code)) },
  });
}

/** For each run its scene, or why it cannot be replayed. */
export async function scenesOf(
  core: Core,
  runIds: readonly string[],
): Promise<(Scene | { problem: string })[]> {
  const [directory, runs, briefings] = await Promise.all([
    core.directories.current(),
    core.db.byIds("Run", runIds),
    core.db.byIds("Briefing", runIds),
  ]);
  const external = [...runs.values()].filter(({ credentialId }) => !credentialId);
  const branches = await core.db.byIds(
    "Branch",
    external.map(({ taskId }) => taskId),
  );
  return runIds.map((id) => {
    const [run, briefing] = [runs.get(id), briefings.get(id)];
    if (!run) return { problem: "Its run no longer exists." };
    const problem = problemOf(directory, run, briefing);
    if (problem) return { problem };
    if (!run.credentialId && !briefing?.code && branches.has(run.taskId))
      return {
        problem: "An external agent worked on the task's code, and Dugout does not know from which commit.",
      };
    const { text, task, code } = briefing as Briefing;
    return { run, briefing: text, task: task as Scene["task"], code: code as RunCode | null };
  });
}

function problemOf(directory: Directory, run: Run, briefing: Briefing | undefined): string | null {
  const agent = directory.actor(run.agentId);
  if (run.kind !== "WORK" || !run.taskId || agent.id === directory.coach.id)
    return "The Coach's runs cannot be replayed.";
  if (!run.endedAt) return "The run has not ended yet.";
  if (!run.startedAt) return "The run never started.";
  if (agent.retiredAt)
    return `Its agent, @${agent.handle}, is retired. Rehire the agent, or delete the case.`;
  if (!briefing) return "The run's briefing was not kept.";
  const code = briefing.code as RunCode | null;
  if (!briefing.task && briefing.text.includes("\nIt is a checkout of "))
    return "The run worked on code, and the version of Dugout that ran it did not keep the commit that it started from.";
  return code?.branch && !code.end
    ? "The server stopped during the run, so the code that it left is not known."
    : null;
}
