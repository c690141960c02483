import {
  type Caller,
  type Core,
  findProject,
  may,
  notFound,
  type Page,
  type PageRequest,
  type Project,
  readPage,
  refuse,
  standingIn,
  subscription,
  type Trial,
  type Viewer,
} from "../../kernel/index.ts";
import type { Setup } from "../replays/setup.ts";

export const arms = ["BASELINE", "CANDIDATE"] as const;
export type Arm = (typeof arms)[number];

export function setupOf(trial: Trial, arm: Arm): Setup {
  return (arm === "BASELINE" ? trial.baseline : trial.candidate) as unknown as Setup;
}

/** A search has no replays of its own. It runs one trial after another, as its steps. */
export function isSearch({ kind }: Pick<Trial, "kind">): boolean {
  return kind === "PRUNE" || kind === "BISECT";
}

/** Trials show the cases, which no agent may read. */
export function mayReadTrials(viewer: Viewer, projectId: string): boolean {
  return viewer.actor.kind === "PERSON" && may(viewer, "read", projectId);
}

export function projectOfTrials(viewer: Viewer, key: string): Project {
  const project = findProject(viewer, key);
  if (!mayReadTrials(viewer, project.id)) refuse("FORBIDDEN", "Trials are for people. Ask one in a comment.");
  return project;
}

export async function findTrial({ core, viewer }: Caller, id: string): Promise<Trial> {
  const trial = await core.db.prisma.trial.findUnique({ where: { id: id.trim() } });
  if (!trial || !standingIn(viewer, trial.projectId)) notFound("trial", id.trim());
  projectOfTrials(viewer, viewer.directory.project(trial.projectId).key);
  return trial;
}

export interface TrialFilter {
  case?: string | null | undefined;
  proposal?: string | null | undefined;
}

/** Newest first, without the steps of searches. Empty for an agent. */
export function listTrials(
  { core, viewer }: Caller,
  project: Project,
  request: PageRequest & TrialFilter,
): Promise<Page<Trial>> {
  const where = {
    projectId: mayReadTrials(viewer, project.id) ? project.id : "",
    parentId: null,
    ...(request.case != null && { caseIds: { has: request.case } }),
    ...(request.proposal != null && { proposalId: request.proposal }),
  };
  return readPage(core.db, "Trial", { where, key: "id", newestFirst: true }, request);
}

/** The steps of each of these searches, oldest first. */
export async function stepsOf(core: Core, ids: readonly string[]): Promise<Trial[][]> {
  const steps = await core.db.prisma.trial.findMany({
    where: { parentId: { in: [...ids] } },
    orderBy: { step: "asc" },
  });
  return ids.map((id) => steps.filter(({ parentId }) => parentId === id));
}

/** The project's running trials and any that have just ended: at once, and then whenever a replay moves on. */
export function watchTrials(caller: Caller, key: string): AsyncIterableIterator<Trial[]> {
  const { prisma } = caller.core.db;
  const { id: projectId } = projectOfTrials(caller.viewer, key);
  return subscription(
    caller,
    (viewer) => projectOfTrials(viewer, key),
    async function* (watch) {
      watch.listen(`trials:${projectId}`);
      let running: string[] = [];
      for (let moved: string[] | null = [], first = true; moved; moved = await watch.next(), first = false) {
        // The end of a running trial is found even if its signal was lost.
        const trials = await prisma.trial.findMany({
          where: { projectId, OR: [{ endedAt: null }, { id: { in: [...moved, ...running] } }] },
          orderBy: { id: "asc" },
        });
        if (first || moved.length > 0 || trials.length > 0) yield trials;
        running = trials.filter(({ endedAt }) => !endedAt).map(({ id }) => id);
      }
    },
  );
}
