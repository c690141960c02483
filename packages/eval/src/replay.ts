import { join } from "node:path";
import { addComment, createTask, LIVE, runNow, updateTask } from "@dugout/core/board";
import { authenticate, type Caller, type Project, type Task } from "@dugout/core/kernel";
import { projectFolder, writeFiles } from "@dugout/core/memory";
import { type Claim, claimRun, finishRun, reportRun, startRun } from "@dugout/core/runs";
import { createProject, createToken, updateAgent, updateProject } from "@dugout/core/team";
import {
  branchName,
  branchOf,
  mergePullRequest,
  openPullRequest,
  setRepository,
} from "@dugout/core/workspaces";
import { CodeRepository } from "./code-repository.ts";
import { assigneeOf, ROSTER, type Thread, type Turn } from "./thread.ts";

/** Enough for a review that reads around and is refused a few times, and a bound on what a looping model can spend. */
const limits = { attempts: 1, runSteps: 20, runMinutes: 15 };

const moves = {
  says: null,
  fails: null,
  submits: "IN_REVIEW",
  returns: "IN_PROGRESS",
  approves: "DONE",
} as const;

/**
 * Plays a thread in a project of its own, through the operations that people and agents use. No model is called.
 * The Coach sees `key`, and nothing of the thread's id, kind or labels.
 */
export async function replay(admin: Caller, key: string, thread: Thread): Promise<Task> {
  const { core } = admin;
  const { team, title, description, turns } = thread;
  const project = await createProject(admin, { key, name: key, template: team });
  await updateProject(admin, { project: key, limits });
  const tokens = new Map<string, string>();
  for (const { id, handle } of admin.viewer.directory.roster(project)) {
    await updateAgent(admin, { agent: id, runtime: "EXTERNAL" });
    if (turns.some(({ by }) => by === handle))
      tokens.set(handle, (await createToken(admin, { actor: id, name: "replay" })).secret);
  }
  await writeRules(admin, project, thread);
  const code = new CodeRepository(join(core.settings.dataDir, `${key}.git`));
  if (thread.repository) {
    await code.create(thread.repository);
    await setRepository(admin, { project: key, url: code.folder });
  }

  const task = await createTask(admin, { project: key, title, description, assignee: assigneeOf(thread) });
  for (const turn of turns) {
    const claim =
      turn.by !== "owner" && (await takeTurn(await authenticate(core, tokens.get(turn.by)), task));
    const caller = claim ? await authenticate(core, claim.token) : admin;
    if (turn.commit) {
      await code.commit(branchName(admin.viewer.directory, task), turn.by, title, turn.commit);
      await openPullRequest(caller, { task: task.id });
    }
    await speak(caller, admin, task, turn);
    // A failed run holds the task.
    if (turn.verb === "fails") await runNow(admin, { task: task.id });
    else if (claim) await finishRun(caller, { outcome: "SUCCEEDED" });
  }
  return task;
}

async function speak(
  caller: Caller,
  admin: Caller,
  task: Task,
  { verb, comments, log }: Turn,
): Promise<unknown> {
  if (log) await reportRun(caller, { log: log.trimEnd().split("\n") });
  if (verb === "fails") return finishRun(caller, { outcome: "FAILED", note: comments.join("\n") });
  for (const body of comments) await addComment(caller, { task: task.id, body });
  // After the comments, since a merge may finish the task, and so start its review.
  const branch = verb === "approves" && (await branchOf(admin.core, task.id));
  if (branch) await mergePullRequest(admin, { task: task.id, head: branch.head });
  const status = moves[verb];
  return status && updateTask(caller, { task: task.id, status });
}

/** A rule becomes a rejected one as it would in use: a person deletes it. */
async function writeRules(admin: Caller, project: Project, thread: Thread): Promise<void> {
  const file = (owner: string, name: string, content: string): { path: string; content: string } => ({
    path: `${projectFolder(project)}/${owner === ROSTER ? "" : `agents/${owner}/`}rules/${name}.md`,
    content,
  });
  const rejected = thread.rejected.map((text, index) => file(assigneeOf(thread), `rule-${index + 1}`, text));
  const present = Object.entries(thread.rules).map(([name, rule]) => file(rule.for, name, rule.text));
  await writeFiles(admin, { files: [...present, ...rejected], message: "Add what the team has learned" });
  if (rejected.length === 0) return;
  await writeFiles(admin, {
    files: rejected.map(({ path }) => ({ path, content: null })),
    message: "Remove what costs more than it gives",
  });
}

/** The run that the thread has queued for the agent, or else one that nothing woke. */
async function takeTurn(agent: Caller, task: Task): Promise<Claim> {
  const queued = await agent.core.db.prisma.run.findFirst({
    where: { taskId: task.id, agentId: agent.viewer.actor.id, ...LIVE },
    select: { id: true },
  });
  return queued ? claimRun(agent, { run: queued.id }) : startRun(agent, { task: task.id });
}
