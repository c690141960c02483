import { z } from "zod";
import {
  type Draft,
  type FollowUps,
  findProject,
  may,
  notFound,
  operation,
  type Project,
  permit,
  reference,
  standingIn,
  type Viewer,
  write,
} from "../../kernel/index.ts";
import { commitFiles } from "../commits/commit-files.ts";
import type { FileEdit } from "../commits/merge-files.ts";
import { pendingOf } from "../commits/pending-commits.ts";
import { type MemoryChange, writeFiles } from "../commits/write-memory.ts";
import { agentFolder, kindOf, projectAt, projectFolder, refuseFile, tidyPath } from "../files/layout.ts";
import { findFile } from "../files/read-files.ts";
import { pointerPath, pointersTo, pointerText, SHAREABLE, type Share, shareAt } from "./shares.ts";

/** Gives a project, or for a rule one of its agents, another project's file. The CEO's call makes a proposal. */
export const shareMemory = operation(
  z.object({
    path: reference,
    project: reference,
    agent: reference.nullish(),
    reason: z.string().max(2000).nullish(),
  }),
  async (caller, input): Promise<MemoryChange> => {
    const { viewer } = caller;
    const file =
      (await findFile(caller, input.path)) ??
      (await findFile(caller, `${tidyPath(input.path)}/SKILL.md`)) ??
      notFound("file", input.path);
    const project = findProject(viewer, input.project);
    if (!SHAREABLE.includes(kindOf(file.path)))
      refuseFile(file.path, "is no rule, document or SKILL.md. Only those are shared.");
    const agent =
      input.agent &&
      (viewer.directory.rosterAgent(project, input.agent) ??
        notFound(`agent in ${project.key} with the handle`, input.agent));
    const path = pointerPath(agent ? agentFolder(project, agent) : projectFolder(project), file.path);
    const subject = `Share ${file.path} with ${agent ? `@${agent.handle} of ` : ""}${project.key}`;
    return writeFiles(caller, {
      files: [{ path, content: pointerText(file.path) }],
      message: input.reason?.trim() ? `${subject}\n\n${input.reason.trim()}` : subject,
    });
  },
);

/** An admin of either project may end it, also one who cannot see the other. */
export const stopSharing = operation(
  z.object({ share: reference }),
  async (caller, input): Promise<boolean> => {
    const share = shareAt(tidyPath(input.share)) ?? notFound("share", input.share);
    const project = projectAt(caller.viewer.directory, share.id) ?? notFound("share", input.share);
    return write(caller, project.id, async (draft) => {
      const { viewer } = caller;
      const exists = (await pendingOf(draft)).tip.tree.file(share.id);
      if (!exists || !maySeeShare(viewer, share)) notFound("share", input.share);
      if (!mayStopSharing(viewer, share)) permit(viewer, "administer", draft.project);
      await commitFiles(draft, {
        files: [{ path: share.id, content: null }],
        message: `Stop sharing ${share.source}`,
      });
      return true;
    });
  },
);

export function mayStopSharing(viewer: Viewer, { id, source }: Share): boolean {
  return [id, source].some((path) => may(viewer, "administer", projectAt(viewer.directory, path)?.id ?? ""));
}

/** Those who get the file, and the admins of its own project. */
export function maySeeShare(viewer: Viewer, share: Share): boolean {
  const project = projectAt(viewer.directory, share.id) as Project;
  return Boolean(standingIn(viewer, project.id)) || mayStopSharing(viewer, share);
}

/** Without this, whatever file next took a shared file's path would be shared in its place. */
export async function movePointers(draft: Draft, { moves }: FollowUps["movePointers"]): Promise<void> {
  const { tree } = (await pendingOf(draft)).tip;
  const files = new Map<string, FileEdit["content"]>();
  const added: FileEdit[] = [];
  for (const { from, to } of moves) {
    for (const { id, owner } of pointersTo(tree, [from])) {
      if (!id.startsWith(`${projectFolder(draft.project)}/`)) continue;
      files.set(id, null);
      const path = to && tree.file(to) && pointerPath(owner, to);
      // A path can be too long to point to.
      if (path && kindOf(path)) added.push({ path, content: pointerText(to) });
    }
  }
  for (const { path, content } of added) files.set(path, content);
  const [{ from, to }] = moves as [(typeof moves)[number]];
  const one = to ? `Follow ${from} to ${to}` : `Stop sharing ${from}, which has been deleted`;
  await commitFiles(draft, {
    files: [...files].map(([path, content]) => ({ path, content })),
    message: moves.length === 1 ? one : "Follow the shared files that have been moved or deleted",
  });
}
