import { z } from "zod";
import {
  type Action,
  type Caller,
  type CallerDraft,
  filledText,
  type MemoryFileKind,
  may,
  operation,
  type Project,
  type Proposal,
  permit,
  type Refusal,
  reference,
  refuse,
  standingIn,
  text,
  type Viewer,
  writeAs,
} from "../../kernel/index.ts";
import { placeOf, projectOfFiles, tidyPath } from "../files/layout.ts";
import { resolveOid } from "../files/snapshots.ts";
import { proposeFiles } from "../proposals/proposals.ts";
import { shareAt } from "../sharing/shares.ts";
import { MAX_MESSAGE } from "./authorship.ts";
import { checkContent } from "./check-changes.ts";
import { commitChanges, type FilesChange } from "./commit-files.ts";
import type { Commit } from "./commits.ts";
import { faultOf, refuseAll } from "./faults.ts";
import { type FileEdit, mergeEdits } from "./merge-files.ts";

/** A commit, a proposal, or neither where nothing changed. */
export interface MemoryChange {
  commit: Commit | null;
  proposal: Proposal | null;
}

export type WriteAccess = "WRITE" | "PROPOSE" | "NONE";

const actions: Record<MemoryFileKind, Action> = {
  CUSTOM_PROMPT: "changeInstructions",
  INSTRUCTIONS: "changeInstructions",
  RULE: "changeRules",
  DOCUMENT: "writeDocuments",
  SKILL: "writeDocuments",
  SKILL_FILE: "writeDocuments",
  CASE: "steer",
  SHARE: "changeInstructions",
  SOURCE: "administer",
};

const ONLY_ADMINS = "Only an admin changes instructions or the Custom Prompt.";

const ONLY_BOTH = "Only an admin of both projects shares a file between them.";

export const messageInput: z.ZodString = filledText(MAX_MESSAGE);

export const fileInput = z
  .object({
    path: text(1000).overwrite(tidyPath),
    content: z.string().nullish(),
    base64: z.base64().nullish(),
    executable: z.boolean().nullish(),
  })
  .refine((file) => file.content == null || file.base64 == null, "has both `content` and `base64`. Give one")
  .refine(
    (file) => file.executable == null || file.content != null || file.base64 != null,
    "has `executable` but no content, which would delete it. Give its `content` too",
  )
  .transform(
    ({ path, content, base64, executable }): FileEdit => ({
      path,
      executable,
      content: base64 != null ? Buffer.from(base64, "base64") : (content ?? null),
    }),
  );

export const writeMemory = operation(
  z.object({ base: reference, message: messageInput, files: z.array(fileInput).max(500) }),
  async (caller, input) => writeFiles(caller, { ...input, base: await resolveOid(caller, input.base) }),
);

/** Commits the files, or proposes them all where the caller may only propose one of them. */
export async function writeFiles(
  caller: Caller,
  change: FilesChange,
  kind: "EDIT" | "RESTORE" = "EDIT",
): Promise<MemoryChange> {
  if (change.files.length === 0) refuse("BAD_INPUT", "`files` is empty. Give at least one file.");
  const paths = change.files.map(({ path }) => path);
  if (paths.some((path) => faultOf(() => placeOf(path)).length > 0))
    refuseAll(change.files.flatMap(faultsOfEdit));
  const project = projectOfFiles(caller.viewer.directory, caller.viewer, paths);
  return writeAs(caller, "read", project, async (draft) => {
    if (mustPropose(draft, paths))
      return {
        commit: null,
        proposal: await proposeFiles(draft, change, [paths.some(shareAt) ? ONLY_BOTH : ONLY_ADMINS]),
      };
    const changes = await mergeEdits(draft, change.files, change.base);
    return { commit: await commitChanges(draft, changes, { message: change.message, kind }), proposal: null };
  });
}

function faultsOfEdit({ path, content }: FileEdit): Refusal[] {
  return faultOf(() => (content === null ? placeOf(path) : checkContent(path, Buffer.from(content))));
}

export function writeAccess(viewer: Viewer, project: Project, kind: MemoryFileKind): WriteAccess {
  if (may(viewer, actions[kind], project.id)) return "WRITE";
  const isCaptain = viewer.actor.id === viewer.directory.captain(project).id;
  const leads = standingIn(viewer, project.id) === "CEO" || (isCaptain && kind !== "SHARE");
  return actions[kind] === "changeInstructions" && viewer.run && leads ? "PROPOSE" : "NONE";
}

function mustPropose({ viewer, project }: CallerDraft, paths: string[]): boolean {
  const kinds = paths.map((path) => placeOf(path).kind);
  const barred = kinds.find((kind) => writeAccess(viewer, project, kind) === "NONE");
  if (barred) permit(viewer, actions[barred], project);
  return kinds.some((kind) => writeAccess(viewer, project, kind) === "PROPOSE");
}
