import { z } from "zod";
import {
  type Draft,
  type FollowUps,
  findProject,
  permitGlobalAdmin,
  projectOperation,
  reference,
} from "../../kernel/index.ts";
import { commitChanges, mergeEdits } from "../../memory/index.ts";
import { audit } from "../audit/audit.ts";
import { shutDown } from "../projects/archive.ts";
import { requireConfirmed } from "./delete-task.ts";
import { erasing } from "./sql.ts";

/** This write archives it and empties its memory. No write can delete its own sequence, so HQ's next one erases it. */
export const deleteProject = projectOperation({
  input: z.object({ project: reference, confirm: reference }),
  project: ({ viewer }, input) => findProject(viewer, input.project),
  permit: "administer",
  async handle(draft, { confirm }): Promise<string> {
    const { project, directory } = draft;
    permitGlobalAdmin(draft.viewer);
    shutDown(draft);
    requireConfirmed(confirm, project.key);
    draft.update("Project", project, { archived: true });
    await emptyMemory(draft);
    draft.followUp(directory.hq.id, "eraseProject", { projectId: project.id });
    audit(draft, "PROJECTS", `Asked for the project ${project.key} to be deleted.`, project.key);
    return project.id;
  },
});

export async function eraseProject(draft: Draft, { projectId }: FollowUps["eraseProject"]): Promise<void> {
  if (!draft.directory.projects.has(projectId)) return;
  const repositories = await draft.core.db.prisma.codeRepository.findMany({
    where: { projectId },
    select: { id: true },
  });
  for (const id of new Set([projectId, ...repositories.map((each) => each.id)]))
    draft.insert("Deletion", { id });
  for (const statement of erasing.project(projectId, draft.directory.hq.id)) draft.execute(statement);
  for (const token of draft.directory.rows.tokens)
    if (token.projectId === projectId) draft.delete("Token", token);
  draft.delete("Project", { id: projectId });
  draft.signal("workspaces");
}

async function emptyMemory(draft: Draft): Promise<void> {
  const { id: projectId, key } = draft.project;
  const files = await draft.core.db.prisma.memoryFile.findMany({
    where: { projectId },
    select: { id: true },
  });
  const changes = await mergeEdits(
    draft,
    files.map(({ id }) => ({ path: id, content: null })),
  );
  // Like a project's first commit, its last cannot be reverted and asks for no coherence review.
  await commitChanges(draft, changes, {
    kind: "SEED",
    handles: [],
    emptying: true,
    message: `Delete the project ${key}`,
  });
}
