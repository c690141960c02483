import {
  type Actor,
  type Core,
  type Directory,
  idsOf,
  padded,
  quoted,
  refuse,
  type Task,
} from "../../kernel/index.ts";
import { branchOfTask, participantsOfTasks } from "../sql.ts";

/** What a review may cite, and whom it may teach. */
export interface ReviewScope {
  /** The task, its sub-tasks and theirs. */
  taskIds: string[];
  /** Those who were assigned, ran or commented there. Never the Coach, nor an agent who has retired. */
  agents: Actor[];
}

export interface Evidence {
  entryIds: string[];
  runIds: string[];
}

export async function reviewScopeOf(core: Core, directory: Directory, task: Task): Promise<ReviewScope> {
  const branch = await core.db.query(branchOfTask({ taskId: task.id }));
  const taskIds = branch.map(({ id }) => id);
  const project = directory.project(task.projectId);
  const candidates = new Set([...directory.roster(project), directory.ceo]);
  const others = await core.db.query(participantsOfTasks({ taskIds, agentIds: idsOf([...candidates]) }));
  const ids = new Set([
    ...branch.map(({ assigneeId }) => assigneeId),
    ...others.map(({ id, handle }) => id ?? directory.agentIn(project, handle ?? "")?.id),
    // It was made outside Dugout, so any of the team may do such work.
    ...(task.kind === "CORRECTION" ? idsOf(directory.roster(project)) : []),
  ]);
  return {
    taskIds,
    agents: [...candidates].filter((agent) => ids.has(agent.id) && agent !== directory.coach),
  };
}

/** Sorts the cited ids into entries and runs. Refuses any that is not on a task of the scope, or among `earlier`. */
export async function findEvidence(
  core: Core,
  scope: ReviewScope,
  cited: string[],
  earlier: string[],
): Promise<Evidence> {
  const { entry, run } = core.db.prisma;
  const query = {
    where: { id: { in: padded(cited) } },
    select: { id: true, taskId: true },
    orderBy: { id: "asc" },
  } as const;
  const [entryIds = [], runIds = []] = (await Promise.all([entry.findMany(query), run.findMany(query)])).map(
    (rows) =>
      idsOf(
        rows.filter(({ id, taskId }) => scope.taskIds.includes(taskId as string) || earlier.includes(id)),
      ),
  );
  const stray = cited.find((id) => !entryIds.includes(id) && !runIds.includes(id));
  if (stray !== undefined) {
    const advice = "Cite the ids that the briefing gives for the entries or runs that show the lesson.";
    refuse(
      "BAD_INPUT",
      `The evidence ${quoted(stray)} is no entry or run of this task or its sub-tasks. ${advice}`,
    );
  }
  return { entryIds, runIds };
}
