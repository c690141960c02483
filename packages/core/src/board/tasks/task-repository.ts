import { type CodeRepository, type Draft, quoted, refuse, type Task } from "../../kernel/index.ts";
import { changeField } from "./change-field.ts";

/** A task, or its branch. */
export type InRepository = Pick<Task, "projectId" | "repositoryId">;

/** A project's main repository has the project's id, so a task that names none needs no look-up. */
export function repositoryIdOf({ projectId, repositoryId }: InRepository): string {
  return repositoryId ?? projectId;
}

/** One of the draft's project's by its name, or without a name the main one. */
export async function findRepository(draft: Draft, name: string | null | undefined): Promise<CodeRepository> {
  return pickRepository(await draft.find("CodeRepository", { projectId: draft.project.id }), name);
}

export function pickRepository(all: CodeRepository[], name: string | null | undefined): CodeRepository {
  if (all.length === 0) refuseWithoutRepository();
  const found = all.find((each) => (name ? each.name === name.toLowerCase() : each.id === each.projectId));
  const names = all.map((each) => each.name).sort();
  return (
    found ??
    refuse(
      "BAD_INPUT",
      `This project has no repository ${quoted(name ?? "")}. Name one of: ${names.join(", ")}.`,
      {
        field: "repository",
      },
    )
  );
}

export function refuseWithoutRepository(): never {
  refuse("CONFLICT", "This project has no code repository. A global admin can connect one in its settings.");
}

/** What a task stores for the repository of this name. */
export async function repositoryIdFor(draft: Draft, name: string | null): Promise<string | null> {
  const id = name && (await findRepository(draft, name)).id;
  return id && id !== draft.project.id ? id : null;
}

export async function setTaskRepository(draft: Draft, task: Task, name: string | null): Promise<void> {
  const repositoryId = await repositoryIdFor(draft, name);
  if (repositoryId === task.repositoryId) return;
  await draft.react("repositoryChanging", task);
  const nameOf = async (place: InRepository): Promise<string | null> =>
    (await draft.row("CodeRepository", repositoryIdOf(place)))?.name ?? null;
  const shown = { before: await nameOf(task), after: await nameOf({ ...task, repositoryId }) };
  changeField(draft, task, "REPOSITORY", { repositoryId }, shown);
}

export function setOnePullRequest(draft: Draft, task: Task, onePullRequest: boolean): void {
  const shown = (value: boolean): string => (value ? "one pull request" : "a pull request for each sub-task");
  if (onePullRequest === task.onePullRequest) return;
  changeField(
    draft,
    task,
    "ONE_PULL_REQUEST",
    { onePullRequest },
    { before: shown(!onePullRequest), after: shown(onePullRequest) },
  );
}
