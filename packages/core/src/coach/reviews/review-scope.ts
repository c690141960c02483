import { type Actor, type Core, type Directory, quoted, refuse, type Task } from "../../kernel/index.ts";
import { sql } from "../../kernel/store/sql.ts";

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

export async function scopeOf(core: Core, directory: Directory, task: Task): Promise<ReviewScope> {
  const branch = await core.db.query<Pick<Task, "id" | "assigneeId">>(sql`
    WITH RECURSIVE branch AS (
      SELECT id, "assigneeId" FROM "Task" WHERE id = ${task.id}
      UNION ALL SELECT child.id, child."assigneeId" FROM branch JOIN "Task" child ON child."parentId" = branch.id)
    SELECT * FROM branch`);
  const taskIds = branch.map(({ id }) => id);
  const project = directory.project(task.projectId);
  const candidates = new Set([...directory.roster(project), directory.ceo]);
  const here = sql`"taskId" = ANY(${taskIds})`;
  const others = await core.db.query<{ id: string | null; handle: string | null }>(sql`
    SELECT "agentId" AS id, NULL AS handle FROM "Run" WHERE ${here} AND "startedAt" IS NOT NULL
    UNION SELECT NULL, before FROM "Entry" WHERE ${here} AND field = 'ASSIGNEE'
    UNION SELECT agent, NULL FROM unnest(${[...candidates].map(({ id }) => id)}::text[]) agent, LATERAL (
      SELECT FROM "Entry" WHERE ${here} AND "authorId" = agent AND kind = 'COMMENT' ORDER BY "taskId" LIMIT 1) spoke`);
  const ids = new Set([
    ...branch.map(({ assigneeId }) => assigneeId),
    ...others.map(({ id, handle }) => id ?? directory.agentIn(project, handle ?? "")?.id),
  ]);
  return {
    taskIds,
    agents: [...candidates].filter((agent) => ids.has(agent.id) && agent !== directory.coach),
  };
}

/** Tells entries from runs, and refuses an id that is neither on the tasks of the scope. */
export async function findEvidence(core: Core, scope: ReviewScope, cited: string[]): Promise<Evidence> {
  const here = sql`id = ANY(${cited}) AND "taskId" = ANY(${scope.taskIds})`;
  const found = await core.db.query<{ id: string; run: boolean }>(sql`
    SELECT id, false AS run FROM "Entry" WHERE ${here} UNION ALL SELECT id, true FROM "Run" WHERE ${here} ORDER BY id`);
  const stray = cited.find((id) => !found.some((row) => row.id === id));
  if (stray !== undefined) {
    const advice = "Cite the ids that the briefing gives for the entries or runs that show the lesson.";
    refuse(
      "BAD_INPUT",
      `The evidence ${quoted(stray)} is no entry or run of this task or its sub-tasks. ${advice}`,
    );
  }
  const idsOf = (run: boolean): string[] => found.filter((row) => row.run === run).map(({ id }) => id);
  return { entryIds: idsOf(false), runIds: idsOf(true) };
}
