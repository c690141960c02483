import { labelKey, labelsIn, labelsNamed, MAX_LABELS } from "../../board/index.ts";
import type { Manifest } from "../../exporting/index.ts";
import {
  addActor,
  type CallerDraft,
  type Directory,
  inLists,
  newId,
  type Project,
  refuse,
  requireFreeHandle,
} from "../../kernel/index.ts";
import { commitChanges, type FileEdit, mergeEdits, promptPath, shareAt } from "../../memory/index.ts";
import type { Note } from "../records.ts";

export interface Team {
  about: Manifest;
  memory: FileEdit[];
  /** By handle: the roster's, and those of the agents who will be hired. */
  agentIds: Map<string, string>;
  /** Agents of the archive who have been retired here. */
  retired: string[];
}

export function planTeam(directory: Directory, project: Project, about: Manifest, memory: FileEdit[]): Team {
  if ((about.project.key === directory.hq.key) !== (project.id === directory.hq.id))
    refuse(
      "BAD_INPUT",
      "HQ has the CEO and the Coach, and other projects a Captain. So an export of HQ goes only into HQ, and no other does.",
    );
  const agentIds = new Map(directory.roster(project).map(({ handle, id }) => [handle, id]));
  const retired = directory.rows.actors
    .filter(
      ({ projectId, retiredAt, handle }) => projectId === project.id && retiredAt && !agentIds.has(handle),
    )
    .map(({ handle }) => handle);
  for (const { handle } of project.id === directory.hq.id ? [] : about.agents)
    if (!agentIds.has(handle) && !retired.includes(handle)) agentIds.set(handle, newId());
  return { about, memory, agentIds, retired };
}

/** Hires the missing agents, and adds the labels and the memory's files, in one write. Nothing that was done here is undone. */
export async function restoreTeam(
  draft: CallerDraft,
  team: Team,
): Promise<{ agents: number; memoryFiles: number; notes: Note[] }> {
  const { directory, project } = draft;
  const { about, agentIds, retired } = team;
  const roster = directory.roster(project).map(({ handle }) => handle);
  const handles = [...roster];
  for (const { handle, name, runtime } of about.agents) {
    const id = agentIds.get(handle);
    if (!id || handles.includes(handle)) continue;
    requireFreeHandle(draft, handle, project);
    if (!team.memory.some(({ path }) => path === promptPath(project, { handle })))
      refuse("BAD_INPUT", `The archive has no instructions for @${handle}. Export it again.`);
    // An ACP agent's command is a global admin's to give.
    const fields = { id, handle, name, runtime: runtime === "EXTERNAL" ? runtime : "MODEL" } as const;
    addActor(draft, {
      ...fields,
      kind: "AGENT",
      projectId: project.id,
      managerId: agentIds.get(managerOf(team, handle)) ?? null,
    });
    handles.push(handle);
  }

  const labels = new Set(labelsIn(directory, project.id).map(({ name }) => labelKey(name)));
  for (const { name, colour } of about.labels) {
    if (labels.has(labelKey(name)) || labels.size >= MAX_LABELS) continue;
    labels.add(labelKey(name));
    for (const label of labelsNamed(draft, [name])) draft.update("Label", label, { colour });
  }

  const ofRetired = ({ path }: FileEdit): boolean =>
    retired.includes(/^projects\/[^/]+\/agents\/([^/]+)\//.exec(path)?.[1] ?? "");
  const differing = await mergeEdits(
    draft,
    team.memory.filter((file) => !ofRetired(file) && !shareAt(file.path)),
  );
  const touched = await touchedPaths(
    draft,
    differing.map(({ path }) => path),
  );
  const hires = handles.slice(roster.length).map((handle) => promptPath(project, { handle }));
  const changes = differing.filter(({ path }) => hires.includes(path) || !touched.has(path));
  const message = `Import the memory of ${about.project.key}, as it was exported on ${about.exportedAt.slice(0, 10)}`;
  await commitChanges(draft, changes, { message, handles, wakesNobody: true });

  const kept = differing.filter((change) => !changes.includes(change));
  const notes = [
    ...team.memory
      .filter(({ path }) => shareAt(path))
      .map(({ path }) => ({
        what: "What another project had shared is not in the archive. Share it again.",
        where: path,
      })),
    ...kept.map(({ path }) => ({
      what: "Memory files that have been written or deleted here stay as they are.",
      where: path,
    })),
    ...about.agents
      .filter(({ handle }) => retired.includes(handle))
      .map(({ handle }) => ({
        what: "Agents that have been retired here are not hired again.",
        where: `@${handle}`,
      })),
    ...about.agents
      .filter(
        ({ handle, runtime }) => runtime !== "MODEL" && !roster.includes(handle) && handles.includes(handle),
      )
      .map(({ handle }) => ({
        what: "An archive holds no token or command, so these agents must be connected again.",
        where: `@${handle}`,
      })),
  ];
  return { agents: hires.length, memoryFiles: changes.length, notes };
}

/** Nobody, which means the Captain, where the archive's managers lead in a circle. */
function managerOf({ about }: Team, handle: string): string {
  const managers = new Map(about.agents.map((agent) => [agent.handle, agent.manager]));
  let top: string | null | undefined = handle;
  for (let steps = 0; top && steps <= managers.size; steps++) top = managers.get(top);
  return (!top && managers.get(handle)) || "";
}

/** Those that any commit has changed since the project was made from its template. */
async function touchedPaths(draft: CallerDraft, paths: string[]): Promise<Set<string>> {
  const { commit, revision } = draft.core.db.prisma;
  const seed = await commit.findFirst({
    where: { projectId: draft.project.id, kind: "SEED" },
    select: { number: true },
    orderBy: { number: "asc" },
  });
  const touched = new Set<string>();
  for (const list of inLists(paths))
    for (const { path } of await revision.groupBy({
      by: "path",
      where: { path: { in: list }, number: { gt: seed?.number ?? 0 } },
    }))
      touched.add(path);
  return touched;
}
