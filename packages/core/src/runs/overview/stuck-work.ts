import { waitingOnText } from "../../board/index.ts";
import {
  type Actor,
  activeProjects,
  budgetLevelOf,
  budgetText,
  type Caller,
  type Directory,
  idsOf,
  type Project,
  pageSize,
  type Task,
} from "../../kernel/index.ts";
import { absenceText, findAwaited } from "../queue/absent-agents.ts";
import { stuckTasks } from "./sql.ts";

/** Something that keeps work from going on. With neither a task nor an agent, it is the project's budget. */
export interface Obstacle {
  project: Project;
  task: Task | null;
  agent: Actor | null;
  text: string;
}

/**
 * What stops many tasks at once is listed once, and first: a spent budget, then an agent that is away. Then come the
 * tasks that wait for a person or whose runs fail, the longest waiting first. Waiting for other work is not being stuck.
 */
export async function stuckWork({ core, viewer }: Caller, first?: number | null): Promise<Obstacle[]> {
  const { directory } = viewer;
  const limit = pageSize(first);
  const projects = activeProjects(viewer);
  const projectIds = idsOf(projects);
  const [awaited, tasks] = await Promise.all([
    findAwaited(core, directory),
    core.db.query(stuckTasks({ projectIds, limit })),
  ]);
  const none = { task: null, agent: null };
  return [
    ...projects
      .filter((project) => budgetLevelOf(project) === "SPENT")
      .map((project) => ({ ...none, project, text: budgetText(project) as string })),
    ...awaited
      .filter(({ projectId }) => projectIds.includes(projectId))
      .map((posting) => ({
        ...none,
        project: directory.project(posting.projectId),
        agent: directory.actor(posting.agentId),
        text: absenceText(directory, posting),
      })),
    ...tasks.map((task) => ({
      ...none,
      project: directory.project(task.projectId),
      task,
      text: whyStuck(directory, task),
    })),
  ].slice(0, limit);
}

function whyStuck(directory: Directory, task: Task): string {
  const { failedAttempts: count } = task;
  if (count > 0 && !task.hold && task.askerIds.length === 0)
    return `${count === 1 ? "Its last run has" : `Its last ${count} runs have`} failed. It is tried again.`;
  return waitingOnText(directory, task) ?? "Waiting for a person.";
}
