import { addComment, createTask, LIVE, updateTask } from "@dugout/core/board";
import { authenticate, type Caller, type Task } from "@dugout/core/kernel";
import { projectFolder, writeFiles } from "@dugout/core/memory";
import { type Claim, claimRun, finishRun, reportRun, startRun } from "@dugout/core/runs";
import { createProject, createToken, updateAgent, updateProject } from "@dugout/core/team";
import type { Thread } from "./thread.ts";

/** Enough for a review that reads around and is refused a few times, and a bound on what a looping model can spend. */
const limits = { attempts: 1, runSteps: 20, runMinutes: 15 };

/** Plays a thread in a project of its own, through the operations that people and agents use. No model is called. */
export async function replay(admin: Caller, key: string, thread: Thread): Promise<Task> {
  const { core } = admin;
  const { template, title, description, turns } = thread;
  const project = await createProject(admin, { key, name: key, template });
  await updateProject(admin, { project: key, limits });
  const tokens = new Map<string, string>();
  for (const { id, handle } of admin.viewer.directory.roster(project)) {
    await updateAgent(admin, { agent: id, runtime: "EXTERNAL" });
    if (turns.some(([by]) => by === handle))
      tokens.set(handle, (await createToken(admin, { actor: id, name: "eval" })).secret);
  }
  const files = Object.entries(thread.memory ?? {}).map(([path, content]) => ({
    path: `${projectFolder(project)}/${path}`,
    content,
  }));
  if (files.length > 0) await writeFiles(admin, { files, message: "Add what the team had learned" });

  const assignee = thread.assignee ?? (template === "research" ? "researcher" : "engineer");
  const task = await createTask(admin, { project: key, title, description, assignee });
  for (const [by, body, status, log] of turns) {
    const claim = by !== "owner" && (await takeTurn(await authenticate(core, tokens.get(by)), task));
    const caller = claim ? await authenticate(core, claim.token) : admin;
    if (log) await reportRun(caller, { log });
    await addComment(caller, { task: task.id, body });
    if (status) await updateTask(caller, { task: task.id, status });
    if (claim) await finishRun(caller, { outcome: "SUCCEEDED" });
  }
  return task;
}

/** The run that the thread has queued for the agent, or else one that nothing woke. */
async function takeTurn(agent: Caller, task: Task): Promise<Claim> {
  const [queued] = await agent.core.db.findMany("Run", {
    where: { taskId: task.id, agentId: agent.viewer.actor.id, ...LIVE },
  });
  return queued ? claimRun(agent, { run: queued.id }) : startRun(agent, { task: task.id });
}
