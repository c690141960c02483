import { addToInboxes, closeInboxItems, LIVE, openInboxItems } from "../../board/index.ts";
import {
  type Core,
  type Directory,
  type Draft,
  idsOf,
  isDue,
  type Run,
  secondsAfter,
  type Where,
  write,
} from "../../kernel/index.ts";
import { awaitedAgents } from "../sql.ts";

const NEW_PROJECT_SECONDS = 60;
const CLAIMS_NOTHING = "claims no runs: check that its program is running";

type Posting = Pick<Run, "projectId" | "agentId">;

/** Gives the admins of a project one item for each agent that is away while work there waits for it. */
export async function reportAbsentAgents(core: Core): Promise<void> {
  const directory = await core.directories.known();
  const awaited = await findAwaited(core, directory);
  const told = await closeAbsences(core, awaited);
  for (const posting of awaited) {
    if (!told.has(subjectOf(posting))) await write(core, posting.projectId, (draft) => raise(draft, posting));
  }
}

/** After the directory has changed. It raises nothing, since whoever changed it may be halfway through. */
export async function noteReturnedAgents(core: Core): Promise<void> {
  await closeAbsences(core, null);
}

/** An external agent has shown itself. */
export function endAbsence(draft: Draft, agentId: string): Promise<void> {
  return closeInboxItems(draft, subjectOf({ projectId: draft.project.id, agentId }), ["CONNECTION"]);
}

function subjectOf({ projectId, agentId }: Posting): string {
  return `${projectId} ${agentId}`;
}

export function absenceText(directory: Directory, { projectId, agentId }: Posting): string {
  const agent = directory.actor(agentId);
  return `Work in ${directory.project(projectId).key} waits for @${agent.handle}, who ${directory.disconnection(agent) ?? CLAIMS_NOTHING}.`;
}

export async function findAwaited(core: Core, directory: Directory): Promise<Posting[]> {
  const agents = directory.rows.actors.filter((actor) => actor.runtime && !actor.retiredAt);
  const disconnected = agents.filter((agent) => !directory.isConnected(agent));
  const pairs = disconnected.flatMap(({ id, projectId }) =>
    (id === directory.ceo.id ? idsOf(directory.rows.projects) : [projectId as string]).map((project) => ({
      project,
      id,
    })),
  );
  const awaited = await core.db.query(
    awaitedAgents({
      disconnected: idsOf(disconnected),
      external: idsOf(agents.filter((agent) => agent.runtime === "EXTERNAL")),
      projectIds: pairs.map(({ project }) => project),
      agentIds: idsOf(pairs),
    }),
  );
  return awaited.filter(({ projectId }) => !directory.projects.get(projectId)?.archived);
}

/** Closes the items that are no longer true. Returns the subjects of those that stay with an admin. */
async function closeAbsences(core: Core, known: Posting[] | null): Promise<Set<string>> {
  const items = await core.db.prisma.inboxItem.findMany({ where: { open: true, agentId: { not: null } } });
  const told = new Set<string>();
  if (items.length === 0) return told;
  const directory = await core.directories.fresh();
  const awaited = new Set((known ?? (await findAwaited(core, directory))).map(subjectOf));
  const withAdmins = items.filter(
    (item) => directory.roleOf(directory.actor(item.personId), item.projectId) === "ADMIN",
  );

  for (const item of new Map(items.map((each) => [each.subjectId, each])).values()) {
    const posting = { projectId: item.projectId, agentId: item.agentId as string };
    const stands =
      item.text === absenceText(directory, posting) &&
      withAdmins.some(({ subjectId }) => subjectId === item.subjectId) &&
      (awaited.has(item.subjectId) || (await isOfferedInVain(core, posting, item.createdAt)));
    if (stands) told.add(item.subjectId);
    else await write(core, item.projectId, (draft) => endAbsence(draft, posting.agentId));
  }
  return told;
}

/** A new wake offers an unclaimed run again, which does not show that its agent is back. */
async function isOfferedInVain({ db }: Core, posting: Posting, since: Date): Promise<boolean> {
  const has = async (where: Where<"Run">): Promise<boolean> =>
    (await db.prisma.run.findFirst({ where: { ...posting, ...where }, select: { id: true } })) !== null;
  return (await has({ ...LIVE, status: "QUEUED" })) && !(await has({ startedAt: { gte: since } }));
}

async function raise(draft: Draft, posting: Posting): Promise<void> {
  const { directory, project, now } = draft;
  const subjectId = subjectOf(posting);
  if ((await openInboxItems(draft, subjectId, ["CONNECTION"])).length > 0) return;
  // Somebody who is still setting up has one thing to do, and hears it once.
  const settingUp =
    directory.rows.credentials.length === 0 &&
    !isDue(secondsAfter(project.createdAt, NEW_PROJECT_SECONDS), now, NEW_PROJECT_SECONDS);
  const others = { agentId: { not: null }, open: true, projectId: project.id };
  if (settingUp && (await draft.find("InboxItem", others)).length > 0) return;
  const item = { kind: "CONNECTION", subjectId, agent: directory.actor(posting.agentId) } as const;
  addToInboxes(draft, directory.adminsOf(project), { ...item, text: absenceText(directory, posting) });
}
