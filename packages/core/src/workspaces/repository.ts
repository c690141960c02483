import { z } from "zod";
import { findRepository, type InRepository, pickRepository, repositoryIdOf } from "../board/index.ts";
import {
  type Caller,
  type CodeRepository,
  type Core,
  findProject,
  newId,
  operation,
  type Project,
  padded,
  permitGlobalAdmin,
  projectOperation,
  quoted,
  reference,
  refuse,
  seal,
  text,
  writeAs,
} from "../kernel/index.ts";
import { forgetBranches, releaseTasks } from "./leave-repository.ts";
import { machineOf, type Remote } from "./machine.ts";
import { forgeAt, isSamePlace, nameFrom, parseAddress, repositoryFields } from "./repository-input.ts";

/** The repository that a task, or its branch, is in. */
export async function repositoryOf(core: Core, task: InRepository): Promise<CodeRepository | undefined> {
  const id = repositoryIdOf(task);
  return (await core.db.byIds("CodeRepository", [id])).get(id);
}

/** Each project's main one comes before its others, which are in the order of their names. */
export async function repositoriesOf(core: Core, projectIds: readonly string[]): Promise<CodeRepository[]> {
  const all = await core.db.prisma.codeRepository.findMany({
    where: { projectId: { in: padded(projectIds) } },
    orderBy: { name: "asc" },
  });
  return all.sort((a, b) => Number(isMain(b)) - Number(isMain(a)));
}

export function isMain({ id, projectId }: CodeRepository): boolean {
  return id === projectId;
}

export async function hasRepository(core: Core, projectIds: string[]): Promise<boolean> {
  return (await core.db.prisma.codeRepository.count({ where: { id: { in: padded(projectIds) } } })) > 0;
}

export async function remoteOf(core: Core, task: InRepository): Promise<Remote | null> {
  const repository = await repositoryOf(core, task);
  return repository ? (await machineOf(core)).remote(repository) : null;
}

export async function setupCommandOf(core: Core, task: InRepository): Promise<string | null> {
  const id = repositoryIdOf(task);
  return (await core.db.byIds("SetupCommand", [id])).get(id)?.command ?? null;
}

/**
 * Stores nothing unless the remote, and the forge if there is one, answer to what is given.
 * Without a `name` it sets the main repository. A name that is new adds one, and a project's first is its main one.
 */
export const setRepository = operation(
  z.object({ project: reference, ...repositoryFields }),
  async (caller, input): Promise<Project> => {
    const { core } = caller;
    const project = projectForGlobalAdmin(caller, input);
    const all = await repositoriesOf(core, [project.id]);
    const stored = input.name ? all.find(({ name }) => name === input.name) : all[0];
    const address = parseAddress(input.url);
    const apiUrl = input.apiUrl?.replace(/\/+$/, "") ?? null;
    // A stored token is never sent to a host that it was not given for.
    const same =
      stored && parseAddress(stored.url).site?.origin === address.site?.origin ? stored : undefined;
    const kept = input.token === undefined && same?.apiUrl === apiUrl ? same.sealedToken : null;
    const token = input.token || address.password;
    const nameStays = stored && (all.length > 1 || stored.name !== nameFrom(stored.url));
    const repository: CodeRepository = {
      id: stored?.id ?? (all.length === 0 ? project.id : newId()),
      projectId: project.id,
      name: input.name ?? (nameStays ? stored.name : nameFrom(address.url)),
      url: address.url,
      forge: input.forge ?? same?.forge ?? forgeAt(address.site),
      apiUrl,
      username:
        input.username === undefined ? (address.username ?? same?.username ?? null) : input.username || null,
      sealedToken: token ? seal(core, token) : kept,
      defaultBranch: input.defaultBranch ?? "",
      agentsMayMerge: false,
    };
    const mirror = await core.db.prisma.memoryMirror.findFirst();
    if (mirror && isSamePlace(mirror.url, repository.url))
      refuse("CONFLICT", "The memory is mirrored to this repository, and agents must not read all of that.");
    if (repository.forge !== "PLAIN" && !repository.sealedToken)
      refuse("BAD_INPUT", "Pull requests need a `token` that may write to the repository. Give one.");
    repository.defaultBranch = await checkRemote((await machineOf(core)).remote(repository));

    return writeAs(caller, "administer", project, async (draft) => {
      const now = await draft.find("CodeRepository", { projectId: project.id });
      const current = now.find(({ id }) => id === repository.id);
      const others = now.filter((each) => each !== current);
      const twin = others.find((each) => placeOf(each) === placeOf(repository));
      if (twin) refuse("CONFLICT", `The project has this repository already, as ${twin.name}.`);
      if (others.some(({ name }) => name === repository.name) || ![repository, ...others].some(isMain))
        refuse("CONFLICT", "The project's repositories were changed meanwhile. Try again.");
      const moved = current && placeOf(current) !== placeOf(repository);
      if (!current) draft.insert("CodeRepository", repository);
      else draft.update("CodeRepository", current, { ...repository, agentsMayMerge: current.agentsMayMerge });
      if (moved) await forgetBranches(draft, repository);
      return draft.project;
    });
  },
);

export const removeRepository = projectOperation({
  input: z.object({ project: reference, repository: reference.nullish() }),
  project: projectForGlobalAdmin,
  permit: "administer",
  async handle(draft, input): Promise<Project> {
    const all = await draft.find("CodeRepository", { projectId: draft.project.id });
    if (all.length === 0 && !input.repository) return draft.project;
    const repository = pickRepository(all, input.repository);
    if (!isMain(repository)) {
      await releaseTasks(draft, repository);
      draft.delete("SetupCommand", repository);
      draft.delete("MergeRules", repository);
    } else if (all.length > 1)
      refuse(
        "CONFLICT",
        `${repository.name} is the main repository. Remove the others first, or give it another address.`,
      );
    draft.delete("IssueWatch", repository);
    draft.delete("CodeRepository", repository);
    await forgetBranches(draft, repository);
    return draft.project;
  },
});

export const setAgentsMayMerge = projectOperation({
  input: z.object({ project: reference, allowed: z.boolean(), repository: reference.nullish() }),
  project: ({ viewer }, { project }) => findProject(viewer, project),
  permit: "administer",
  async handle(draft, { allowed, repository }): Promise<Project> {
    draft.update("CodeRepository", await findRepository(draft, repository), { agentsMayMerge: allowed });
    return draft.project;
  },
});

export const setSetupCommand = projectOperation({
  input: z.object({ project: reference, command: text(20_000).nullish(), repository: reference.nullish() }),
  project: projectForGlobalAdmin,
  permit: "administer",
  async handle(draft, input): Promise<Project> {
    const { id } = input.repository ? await findRepository(draft, input.repository) : draft.project;
    const command = input.command?.replaceAll("\r\n", "\n").trim();
    const stored = await draft.row("SetupCommand", id);
    if (!command) draft.delete("SetupCommand", { id });
    else if (stored) draft.update("SetupCommand", stored, { command });
    else draft.insert("SetupCommand", { id, command });
    return draft.project;
  },
});

function projectForGlobalAdmin({ viewer }: Caller, input: { project: string }): Project {
  const project = findProject(viewer, input.project);
  permitGlobalAdmin(viewer);
  return project;
}

/** Returns the branch that work starts from. */
async function checkRemote(remote: Remote): Promise<string> {
  await remote.examine();
  const wanted = remote.repository.defaultBranch;
  const found = await remote.findBranch(wanted || null);
  if (!found && wanted)
    refuse("BAD_INPUT", `The repository has no branch ${quoted(wanted)}. Check its name.`);
  if (!found)
    refuse("BAD_INPUT", "The repository has no default branch. Push a first commit, or name a branch.");
  await remote.forge?.listOpen();
  return found;
}

function placeOf({ url, forge }: CodeRepository): string {
  return `${forge} ${parseAddress(url).site?.href ?? url}`;
}
