import { z } from "zod";
import { findRepository } from "../../board/index.ts";
import {
  type Draft,
  findProject,
  line,
  type Project,
  projectOperation,
  type Row,
  reference,
  refuse,
} from "../../kernel/index.ts";

type IssueWatch = Row<"IssueWatch">;

export function defaultIssueWatch(id: string): IssueWatch {
  return { id, label: "dugout", problem: null };
}

/** Null for the label stops taking issues. Those that are tasks already are still closed. */
export const setIssueLabel = projectOperation({
  input: z.object({
    project: reference,
    repository: reference.nullish(),
    label: line(50)
      .regex(/^[^,]*$/, "holds a comma, which a forge reads as two labels")
      .nullish(),
  }),
  project: ({ viewer }, { project }) => findProject(viewer, project),
  permit: "administer",
  async handle(draft, { repository, label = null }): Promise<Project> {
    const { id, forge } = await findRepository(draft, repository);
    if (forge === "PLAIN")
      refuse("BAD_INPUT", "A plain Git remote has no issues. Connect it as a forge first.");
    await changeIssueWatch(draft, id, { label, problem: null });
    draft.signal("workspaces");
    return draft.project;
  },
});

export async function changeIssueWatch(draft: Draft, id: string, patch: Partial<IssueWatch>): Promise<void> {
  const stored = await draft.row("IssueWatch", id);
  if (stored) draft.update("IssueWatch", stored, patch);
  else draft.insert("IssueWatch", { ...defaultIssueWatch(id), ...patch });
}
