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

/** `reviewerOf` as a condition: the tasks that name this reviewer, and those that fall to them for want of another. */
export function reviewedBy(directory: Directory, projects: Project[], handle: string): Where<"Task"> {
  const actors = actorsNamed(directory, projects, handle).filter((actor) => !actor.retiredAt);
  const teamsOf = (project: Project): Actor | undefined => directory.rosterAgent(project, "reviewer");
  const teams = projects.flatMap((project) => teamsOf(project) ?? []);
  const ids = (rows: { id: string }[]): { in: string[] } => ({ in: padded(idsOf(rows)) });
  const agents = actors.filter(({ kind }) => kind === "AGENT");
  const asTeams = teams.filter((agent) => agents.includes(agent));
  const unnamed = namesNobodyAble(directory, projects);

  const ways: Where<"Task">[] = [{ reviewerId: ids(agents) }];
  if (asTeams.length > 0) {
    const theirs = projects.filter((project) => asTeams.some(({ projectId }) => projectId === project.id));
    ways.push({ projectId: inProjects(theirs, projects), assigneeId: { not: ids(asTeams) }, ...unnamed });
  }
  for (const { id } of actors.filter(({ kind }) => kind === "PERSON")) {
    const able = projects.filter((project) => canAct(directory, project.id, id));
    const noTeams = {
      OR: [{ projectId: ids(able.filter((each) => !teamsOf(each))) }, { assigneeId: ids(teams) }],
    };
    ways.push({
      projectId: inProjects(able, projects),
      OR: [{ reviewerId: id }, { requesterId: id, AND: [unnamed, noTeams] }],
    });
  }
  return { OR: ways };
}

function namesNobodyAble(directory: Directory, projects: Project[]): Where<"Task"> {
  const retired = directory.rows.actors.filter((actor) => actor.retiredAt);
  const { people } = directory;
  // Projects with the same people share a condition.
  const groups = new Map<string, { unable: string[]; alike: Project[] }>();
  for (const project of projects) {
    const unable = idsOf(people.filter((person) => !canAct(directory, project.id, person.id)));
    const group = groups.get(unable.join()) ?? { unable, alike: [] };
    groups.set(unable.join(), group);
    group.alike.push(project);
  }
  const lapsed = [...groups.values()].map(({ unable, alike }) => ({
    reviewerId: { in: padded(unable) },
    projectId: inProjects(alike, projects),
  }));
  return { OR: [{ reviewerId: null }, { reviewerId: { in: padded(idsOf(retired)) } }, ...lapsed] };
}
