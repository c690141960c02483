import { z } from "zod";
import {
  type Caller,
  type CodeRepository,
  type Core,
  type Draft,
  findProject,
  idsOf,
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
import { withdrawMergeRequest } from "./approval.ts";
import { versionsOf } from "./branch-versions.ts";
import { machineOf, type Remote } from "./machine.ts";
import { forgeAt, parseAddress, repositoryFields } from "./repository-input.ts";

export async function repositoryOf(core: Core, projectId: string): Promise<CodeRepository | undefined> {
  return (await core.db.byIds("CodeRepository", [projectId])).get(projectId);
}

export async function hasRepository(core: Core, projectIds: string[]): Promise<boolean> {
  return (await core.db.prisma.codeRepository.count({ where: { id: { in: padded(projectIds) } } })) > 0;
}

export async function remoteOf(core: Core, projectId: string): Promise<Remote | null> {
  const repository = await repositoryOf(core, projectId);
  return repository ? (await machineOf(core)).remote(repository) : null;
}

export async function setupCommandOf(core: Core, projectId: string): Promise<string | null> {
  return (await core.db.byIds("SetupCommand", [projectId])).get(projectId)?.command ?? null;
}

/** Stores nothing unless the remote, and the forge if there is one, answer to what is given. */
export const setRepository = operation(
  z.object({ project: reference, ...repositoryFields }),
  async (caller, input): Promise<Project> => {
    const { core } = caller;
    const project = projectForGlobalAdmin(caller, input);
    const stored = await repositoryOf(core, project.id);
    const address = parseAddress(input.url);
    const apiUrl = input.apiUrl?.replace(/\/+$/, "") ?? null;
    // A stored token is never sent to a host that it was not given for.
    const same =
      stored && parseAddress(stored.url).site?.origin === address.site?.origin ? stored : undefined;
    const kept = input.token === undefined && same?.apiUrl === apiUrl ? same.sealedToken : null;
    const token = input.token || address.password;
    const repository: CodeRepository = {
      id: project.id,
      url: address.url,
      forge: input.forge ?? same?.forge ?? forgeAt(address.site),
      apiUrl,
      username:
        input.username === undefined ? (address.username ?? same?.username ?? null) : input.username || null,
      sealedToken: token ? seal(core, token) : kept,
      defaultBranch: input.defaultBranch ?? "",
      agentsMayMerge: false,
    };
    if (repository.forge !== "PLAIN" && !repository.sealedToken)
      refuse("BAD_INPUT", "Pull requests need a `token` that may write to the repository. Give one.");
    repository.defaultBranch = await checkRemote((await machineOf(core)).remote(repository));

    return writeAs(caller, "administer", project, async (draft) => {
      const current = await draft.row("CodeRepository", project.id);
      const moved = current && placeOf(current) !== placeOf(repository);
      if (!current) draft.insert("CodeRepository", repository);
      else draft.update("CodeRepository", current, { ...repository, agentsMayMerge: current.agentsMayMerge });
      if (moved) await forgetBranches(draft);
      return draft.project;
    });
  },
);

export const removeRepository = projectOperation({
  input: z.object({ project: reference }),
  project: projectForGlobalAdmin,
  permit: "administer",
  async handle(draft): Promise<Project> {
    draft.delete("CodeRepository", draft.project);
    await forgetBranches(draft);
    return draft.project;
  },
});

export const setAgentsMayMerge = projectOperation({
  input: z.object({ project: reference, allowed: z.boolean() }),
  project: ({ viewer }, { project }) => findProject(viewer, project),
  permit: "administer",
  async handle(draft, { allowed }): Promise<Project> {
    const repository = (await draft.row("CodeRepository", draft.project.id)) ?? refuseWithoutRepository();
    draft.update("CodeRepository", repository, { agentsMayMerge: allowed });
    return draft.project;
  },
});

export const setSetupCommand = projectOperation({
  input: z.object({ project: reference, command: text(20_000).nullish() }),
  project: projectForGlobalAdmin,
  permit: "administer",
  async handle(draft, input): Promise<Project> {
    const { id } = draft.project;
    const command = input.command?.replaceAll("\r\n", "\n").trim();
    const stored = await draft.row("SetupCommand", id);
    if (!command) draft.delete("SetupCommand", { id });
    else if (stored) draft.update("SetupCommand", stored, { command });
    else draft.insert("SetupCommand", { id, command });
    return draft.project;
  },
});

export function refuseWithoutRepository(): never {
  refuse("CONFLICT", "This project has no code repository. A global admin can connect one in its settings.");
}

function projectForGlobalAdmin({ viewer }: Caller, input: { project: string }): Project {
  const project = findProject(viewer, input.project);
  permitGlobalAdmin(viewer);
  return project;
}

/** Returns the branch that work starts from. */
async function checkRemote(remote: Remote): Promise<string> {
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

/** Pull request numbers and commits mean nothing in another repository. A branch that it also has is found again by name. */
async function forgetBranches(draft: Draft): Promise<void> {
  const projectId = draft.project.id;
  for (const task of await draft.findStored("Task", {
    projectId,
    OR: [{ unmerged: true }, { strayWork: { not: null } }],
  })) {
    await withdrawMergeRequest(draft, task);
    draft.emit("CHANGED", draft.update("Task", task, { unmerged: false, strayWork: null }));
  }
  const branches = await draft.find("Branch", { projectId });
  for (const branch of branches) draft.delete("Branch", branch);
  for (const version of await versionsOf(draft.core, idsOf(branches))) draft.delete("BranchVersion", version);
}
