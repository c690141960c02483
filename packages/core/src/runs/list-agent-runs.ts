import {
  type Actor,
  type Caller,
  type Page,
  type PageRequest,
  type Run,
  readSqlPage,
} from "../kernel/index.ts";
import { sql } from "../kernel/store/sql.ts";
import { visibleTo } from "../memory/index.ts";

export function listAgentRuns({ core, viewer }: Caller, agent: Actor, page: PageRequest): Promise<Page<Run>> {
  const where = sql`"agentId" = ${agent.id} AND status <> 'WAITING' AND ${visibleTo(viewer)}`;
  return readSqlPage<Run>(core.db, { from: sql`"Run"`, where, key: "id", newestFirst: true }, page);
}
