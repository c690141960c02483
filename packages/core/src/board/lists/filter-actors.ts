import {
  type Actor,
  type Directory,
  idsOf,
  notFound,
  type Project,
  padded,
  plainHandle,
  type Where,
} from "../../kernel/index.ts";
import { canAct } from "../inbox/inbox-items.ts";
import { inProjects } from "./in-projects.ts";

/** All who go by a handle in these projects. Those who have left count, since their tasks stay. */
export function actorsNamed(
  directory: Directory,
  projects: Project[],
  handle: string,
  kind?: Actor["kind"],
): Actor[] {
  const [plain, projectIds] = [plainHandle(handle), new Set(idsOf(projects))];
  const all = [
    ...projects.flatMap((project) => directory.agentIn(project, plain) ?? []),
    ...directory.rows.actors.filter(
      (actor) => actor.handle === plain && (!actor.projectId || projectIds.has(actor.projectId)),
    ),
  ];
  const actors = [...new Set(all)].filter((actor) => !kind || actor.kind === kind);
  if (actors.length === 0 && projects.length > 0) notFound(kind?.toLowerCase() ?? "person or agent", handle);
  return actors;
}

/**
 * `reviewerOf` as a condition: the tasks that name this reviewer, and those that fall to them for want of another.
 * Planning it takes longer than running it, so it leaves out the ways that no task can take.
 */
export function reviewedBy(directory: Directory, projects: Project[], handle: string): Where<"Task"> {
  const actors = actorsNamed(directory, projects, handle).filter((actor) => !actor.retiredAt);
  const teams = projects.flatMap((project) => directory.rosterAgent(project, "reviewer") ?? []);
  const teamed = new Set(teams.map(({ projectId }) => projectId));
  const agents = actors.filter(({ kind }) => kind === "AGENT");

  const ways: Where<"Task">[] = [{ reviewerId: among(agents) }];
  if (plainHandle(handle) === "reviewer" && teams.length > 0) {
    const theirs = projects.filter(({ id }) => teamed.has(id));
    ways.push({
      projectId: inProjects(theirs, projects),
      assigneeId: { not: among(teams) },
      ...namesNobodyAble(directory, theirs),
    });
  }
  for (const { id } of actors.filter(({ kind }) => kind === "PERSON")) {
    const able = projects.filter((project) => canAct(directory, project.id, id));
    const noTeams = {
      OR: [{ projectId: among(able.filter((each) => !teamed.has(each.id))) }, { assigneeId: among(teams) }],
    };
    ways.push({
      projectId: inProjects(able, projects),
      OR: [{ reviewerId: id }, { requesterId: id, AND: [namesNobodyAble(directory, able), noTeams] }],
    });
  }
  return { OR: ways };
}

/** For a task that is known to be in one of these projects. */
function namesNobodyAble(directory: Directory, projects: Project[]): Where<"Task"> {
  const retired = directory.rows.actors.filter((actor) => actor.retiredAt);
  const { people } = directory;
  // Projects with the same people share a condition.
  const groups = new Map<string, { unable: Actor[]; alike: Project[] }>();
  for (const project of projects) {
    const unable = people.filter((person) => !canAct(directory, project.id, person.id));
    if (unable.length === 0) continue;
    const key = idsOf(unable).join();
    const group = groups.get(key) ?? { unable, alike: [] };
    groups.set(key, group);
    group.alike.push(project);
  }
  const lapsed = [...groups.values()].map(({ unable, alike }) => ({
    reviewerId: among(unable),
    projectId: inProjects(alike, projects),
  }));
  return {
    OR: [{ reviewerId: null }, ...(retired.length > 0 ? [{ reviewerId: among(retired) }] : []), ...lapsed],
  };
}

function among(rows: { id: string }[]): { in: string[] } {
  return { in: padded(idsOf(rows)) };
}
