import {
  type Actor,
  type Caller,
  type Directory,
  may,
  notFound,
  permitAccount,
  permitRunner,
  type Runner,
  refuse,
  standingIn,
  type Viewer,
} from "../kernel/index.ts";

export function agentsOn({ rows }: Directory, runner: Pick<Runner, "id">): Actor[] {
  return rows.actors.filter(({ runnerId, retiredAt }) => runnerId === runner.id && !retiredAt);
}

/** A token with limits acts for a person in a project, and not as the owner of their machine. */
export function isOwner({ actor, token, runner: own }: Viewer, runner: Runner): boolean {
  return actor.id === runner.ownerId && !own && !token?.readOnly && !token?.projectId;
}

export function mayRevoke(viewer: Viewer, runner: Runner): boolean {
  return !runner.revokedAt && (isOwner(viewer, runner) || viewer.actor.globalAdmin);
}

/** Its owner, global admins, the admins to whom it is offered, and the people who work with one of its agents. */
function canSee(viewer: Viewer, runner: Runner): boolean {
  if (viewer.actor.kind !== "PERSON") return false;
  return (
    isOwner(viewer, runner) ||
    viewer.actor.globalAdmin ||
    runner.projectIds.some((id) => may(viewer, "administer", id)) ||
    agentsOn(viewer.directory, runner).some(({ projectId }) => standingIn(viewer, projectId as string))
  );
}

/** Oldest first, without the revoked. */
export function listRunners(viewer: Viewer): Runner[] {
  return viewer.directory.rows.runners.filter((runner) => !runner.revokedAt && canSee(viewer, runner));
}

export function findRunner(viewer: Viewer, id: string): Runner {
  return listRunners(viewer).find((runner) => runner.id === id) ?? notFound("runner", id);
}

export function findOwnRunner(viewer: Viewer, id: string): Runner {
  const runner = findRunner(viewer, id);
  permitAccount(viewer);
  if (!isOwner(viewer, runner)) refuse("FORBIDDEN", "Only its owner may do this to a runner. Ask them.");
  return runner;
}

/** The runner that is calling. With `session`, it must be the process that connected last. */
export function callingRunner(viewer: Viewer, session?: string): Runner {
  const runner = permitRunner(viewer);
  if (session !== undefined && runner.session !== session)
    refuse("CONFLICT", "Another process has connected as this runner. Run only one for each pairing.");
  return runner;
}

export async function lastContacts({ core }: Caller, ids: readonly string[]): Promise<(Date | null)[]> {
  const rows = await core.db.byIds("Runner", ids);
  return ids.map((id) => rows.get(id)?.lastContactAt ?? null);
}
