import {
  type Core,
  type Page,
  type PageRequest,
  type Project,
  type Run,
  readPages,
  readSqlPage,
} from "../kernel/index.ts";
import { all, sql } from "../kernel/store/sql.ts";

type Nullable<T> = T | null | undefined;
export type RunFilter = { status?: Nullable<Run["status"][]>; agentId?: string | undefined };

const newestFirst = { from: sql`"Run"`, key: "id", newestFirst: true } as const;

export function listProjectRuns(
  core: Core,
  project: Project,
  request: PageRequest & RunFilter,
): Promise<Page<Run>> {
  const where = all(
    sql`"projectId" = ${project.id} AND status <> 'WAITING'`,
    request.status && sql`status = ANY(${request.status})`,
    request.agentId && sql`"agentId" = ${request.agentId}`,
  );
  return readSqlPage<Run>(core.db, { ...newestFirst, where }, request);
}

export function listTaskRuns(core: Core, taskIds: string[], request: PageRequest): Promise<Page<Run>[]> {
  const where = sql`status <> 'WAITING'`;
  return readPages<Run>(core.db, { ...newestFirst, column: "taskId", where }, taskIds, request);
}
