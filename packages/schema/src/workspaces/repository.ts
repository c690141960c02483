import { repositoryIdOf } from "@dugout/core/board";
import { Forge } from "@dugout/core/enums";
import type { CodeRepository } from "@dugout/core/kernel";
import {
  isMain,
  removeRepository,
  repositoriesOf,
  setAgentsMayMerge,
  setRepository,
  setSetupCommand,
} from "@dugout/core/workspaces";
import { builder } from "../builder.ts";
import { batched, rowLoader } from "../loaders.ts";
import { ProjectType } from "../projects/project.ts";
import { TaskType } from "../tasks/task.ts";

const ForgeType = builder.enumType(Forge, {
  name: "Forge",
  description: "GITEA is also Forgejo. On a PLAIN remote, Dugout itself shows the diff and merges.",
});

export const loadRepository = rowLoader("CodeRepository");
const loadSetupCommand = rowLoader("SetupCommand");
const loadRepositories = batched(async ({ core }, projectIds: readonly string[]) => {
  const all = await repositoriesOf(core, projectIds);
  return projectIds.map((id) => all.filter(({ projectId }) => projectId === id));
});

export const CodeRepositoryType = builder.objectRef<CodeRepository>("CodeRepository").implement({
  description: "Its token can be written and never read.",
  fields: (t) => ({
    name: t.exposeString("name", { description: "What tasks call it." }),
    isMain: t.boolean({ description: "A task that names no repository is in this one.", resolve: isMain }),
    url: t.exposeString("url"),
    forge: t.expose("forge", { type: ForgeType }),
    apiUrl: t.exposeString("apiUrl", { nullable: true }),
    username: t.exposeString("username", { nullable: true }),
    hasToken: t.boolean({ resolve: (repository) => repository.sealedToken !== null }),
    defaultBranch: t.exposeString("defaultBranch"),
    agentsMayMerge: t.exposeBoolean("agentsMayMerge"),
    setupCommand: t.string({
      nullable: true,
      resolve: async (repository, _, context) => (await loadSetupCommand(context, repository.id))?.command,
    }),
  }),
});

builder.prismaObjectFields("Project", (t) => ({
  repository: t.field({
    type: CodeRepositoryType,
    nullable: true,
    description: "The main one.",
    resolve: (project, _, context) => loadRepository(context, project.id),
  }),
  repositories: t.field({
    type: [CodeRepositoryType],
    description: "The main one first.",
    resolve: (project, _, context) => loadRepositories(context, project.id),
  }),
  setupCommand: t.string({
    nullable: true,
    description: "Runs in the sandbox before an agent first works in a task's workspace.",
    resolve: async (project, _, context) => (await loadSetupCommand(context, project.id))?.command,
  }),
}));

builder.prismaObjectField(TaskType, "repository", (t) =>
  t.field({
    select: { projectId: true, repositoryId: true },
    type: CodeRepositoryType,
    nullable: true,
    description: "Where its code is. Null where the project has no repository.",
    resolve: (task, _, context) => loadRepository(context, repositoryIdOf(task)),
  }),
);

builder.prismaObjectField(TaskType, "onePullRequest", (t) =>
  t.exposeBoolean("onePullRequest", {
    description: "Its sub-tasks merge into its branch, which ships as one pull request.",
  }),
);

export const BY_NAME = { description: "A repository's name. Without one, the main repository." };

const SetRepositoryInput = builder.inputType("SetRepositoryInput", {
  fields: (t) => ({
    project: t.string({ required: true }),
    name: t.string({
      description: "Which repository to set; a new name adds one. Without a name, the main one.",
    }),
    url: t.string({ required: true, description: "https, http, ssh or a folder on the server." }),
    forge: t.field({
      type: ForgeType,
      description: "Known for github.com, gitlab.com, codeberg.org and gitea.com; else PLAIN.",
    }),
    token: t.string({ description: "Absent keeps it while the host stays the same, and null removes it." }),
    username: t.string({ description: "Where the remote wants one with the token." }),
    apiUrl: t.string({ description: "Where the forge's API is not at its usual place." }),
    defaultBranch: t.string({ description: "The remote's own unless given." }),
  }),
});

builder.mutationFields((t) => ({
  setRepository: t.field({
    type: ProjectType,
    description: "Checks the remote and the token first, and is refused with the cause if they do not work.",
    args: { input: t.arg({ type: SetRepositoryInput, required: true }) },
    resolve: (_, { input }, caller) => setRepository(caller, input),
  }),
  removeRepository: t.field({
    type: ProjectType,
    description: "Disconnects a repository from its project. The remote is left as it is.",
    args: { project: t.arg.string({ required: true }), repository: t.arg.string(BY_NAME) },
    resolve: (_, args, caller) => removeRepository(caller, args),
  }),
  setAgentsMayMerge: t.field({
    type: ProjectType,
    description: "Says whether agents merge in a repository, or ask a person to.",
    args: {
      project: t.arg.string({ required: true }),
      allowed: t.arg.boolean({ required: true }),
      repository: t.arg.string(BY_NAME),
    },
    resolve: (_, args, caller) => setAgentsMayMerge(caller, args),
  }),
  setSetupCommand: t.field({
    type: ProjectType,
    description: "Sets the command that prepares a checkout before an agent works in it.",
    args: {
      project: t.arg.string({ required: true }),
      command: t.arg.string(),
      repository: t.arg.string(BY_NAME),
    },
    resolve: (_, args, caller) => setSetupCommand(caller, args),
  }),
}));
