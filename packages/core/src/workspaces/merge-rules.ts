import { z } from "zod";
import { findRepository } from "../board/index.ts";
import {
  type CodeRepository,
  type Core,
  type Draft,
  findProject,
  type MergeRules,
  operation,
  type Project,
  permitGlobalAdmin,
  projectOperation,
  reference,
  refuse,
  text,
  writeAs,
} from "../kernel/index.ts";
import { defaultMergeRules } from "./checks/check-state.ts";
import { settleChecks } from "./checks/settle-checks.ts";
import { machineOf } from "./machine.ts";

export async function mergeRulesOf(core: Core, { id }: CodeRepository): Promise<MergeRules> {
  return (await core.db.byIds("MergeRules", [id])).get(id) ?? defaultMergeRules(id);
}

/** For global admins, since the command runs with the hosts and secrets that they grant. */
export const setCheckCommand = operation(
  z.object({ project: reference, command: text(20_000).nullish(), repository: reference.nullish() }),
  async (caller, input): Promise<Project> => {
    const project = findProject(caller.viewer, input.project);
    permitGlobalAdmin(caller.viewer);
    const checkCommand = input.command?.replaceAll("\r\n", "\n").trim() || null;
    const problem = checkCommand && (await (await machineOf(caller.core)).sandboxProblem());
    if (problem) refuse("UNAVAILABLE", `A check command runs only in a sandbox. ${problem}`);
    return writeAs(caller, "administer", project, async (draft) => {
      await changeRules(draft, input.repository, { checkCommand });
      for (const task of await draft.find("Task", { projectId: project.id, unmerged: true }))
        await settleChecks(draft, task);
      draft.signal("workspaces");
      return draft.project;
    });
  },
);

export const updateMergeRules = projectOperation({
  input: z.object({
    project: reference,
    repository: reference.nullish(),
    checkMinutes: z.int().min(5).max(10_080).nullish(),
    mergeMethod: z.enum(["MERGE", "SQUASH", "REBASE"]).nullish(),
  }),
  project: ({ viewer }, { project }) => findProject(viewer, project),
  permit: "administer",
  async handle(draft, { repository, checkMinutes, mergeMethod }): Promise<Project> {
    await changeRules(draft, repository, {
      ...(checkMinutes !== undefined && {
        checkMinutes: checkMinutes ?? defaultMergeRules(draft.project.id).checkMinutes,
      }),
      ...(mergeMethod !== undefined && { mergeMethod }),
    });
    return draft.project;
  },
});

async function changeRules(
  draft: Draft,
  repository: string | null | undefined,
  patch: Partial<MergeRules>,
): Promise<void> {
  const { id } = repository ? await findRepository(draft, repository) : draft.project;
  const stored = await draft.row("MergeRules", id);
  if (stored) draft.update("MergeRules", stored, patch);
  else draft.insert("MergeRules", { ...defaultMergeRules(id), ...patch });
}
