import { LIVE, readTaskPages } from "../board/index.ts";
import {
  type Actor,
  type Caller,
  type Core,
  findProject,
  idsOf,
  type Listing,
  oneOf,
  type Page,
  type PageRequest,
  type Project,
  padded,
  type RowSelection,
  type Run,
  readPage,
  visibleProjects,
  type Where,
} from "../kernel/index.ts";

export type RunFilter = { status?: Run["status"][] | null | undefined; agentId?: string | undefined };

/** A waiting run only keeps wakes, and no caller sees it. */
export const SHOWN = { status: { not: "WAITING" } } satisfies Where<"Run">;

function newestFirst(where: Where<"Run">): Listing<"Run"> {
  return { where: { AND: [SHOWN, where] }, key: "id", newestFirst: true };
}

/** A condition on `status` alone could use no index of live or of failed runs, so each is also said in another way. */
function withStatus(statuses: RunFilter["status"]): Where<"Run"> {
  const only = (...some: Run["status"][]): boolean => statuses?.every((each) => some.includes(each)) ?? false;
  return {
    status: oneOf(statuses),
    ...(only("QUEUED", "RUNNING") && LIVE),
    ...(only("FAILED") && { error: { not: null } }),
  };
}

export function listRunsAcross(
  { core, viewer }: Caller,
  request: PageRequest & Pick<RunFilter, "status"> & { project?: string | null | undefined },
  selected: RowSelection<"Run">,
): Promise<Page<Run>> {
  if (request.project) return listProjectRuns(core, findProject(viewer, request.project), request, selected);
  const where = { projectId: { in: padded(idsOf(visibleProjects(viewer))) }, ...withStatus(request.status) };
  return readPage(core.db, "Run", newestFirst(where), request, selected);
}

export function listProjectRuns(
  core: Core,
  project: Project,
  request: PageRequest & RunFilter,
  selected: RowSelection<"Run">,
): Promise<Page<Run>> {
  const listing = newestFirst({
    projectId: project.id,
    ...withStatus(request.status),
    agentId: request.agentId,
  });
  return readPage(core.db, "Run", listing, request, selected);
}

/** In the projects that the caller can see. */
export function listAgentRuns(
  { core, viewer }: Caller,
  agent: Actor,
  request: PageRequest,
  selected: RowSelection<"Run">,
): Promise<Page<Run>> {
  const projectId = viewer.actor.globalAdmin ? undefined : { in: padded(idsOf(visibleProjects(viewer))) };
  return readPage(core.db, "Run", newestFirst({ agentId: agent.id, projectId }), request, selected);
}

export function listTaskRuns(
  core: Core,
  taskIds: string[],
  request: PageRequest,
  selected: RowSelection<"Run">,
): Promise<Page<Run>[]> {
  return readTaskPages(core.db, "Run", taskIds, newestFirst({}), request, selected);
}
