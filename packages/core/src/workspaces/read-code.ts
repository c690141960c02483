import { posix } from "node:path";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { findTask, pickRepository, repositoryIdOf } from "../board/index.ts";
import {
  type Caller,
  type Core,
  findProject,
  perNode,
  quoted,
  Refusal,
  readOperation,
  reference,
  refuse,
  type Task,
  text,
} from "../kernel/index.ts";
import { branchOf, requireTip } from "./branch.ts";
import { type CodeMatch, machineOf, type Remote } from "./machine.ts";
import { repositoriesOf } from "./repository.ts";

/** How long a reader waits for the remote, where the mirror has an older copy. */
const FETCH_MILLISECONDS = 10_000;

/** A repository as one run reads it. */
export interface CodeView {
  remote: Remote;
  branch: string;
  commit: string;
  /** The remote did not answer, so the branch may have moved on. */
  stale: boolean;
}

export type CodeReading = { view: CodeView; path: string } & (
  | { entries: string[] }
  | { text: string }
  | { matches: CodeMatch[]; cut: boolean }
);

/** By run and repository, so that a run fetches once, and reads all its pages from one commit. */
const viewsOf = perNode(() => new LRUCache<string, CodeView>({ max: 500 }));

/**
 * Reads a file, lists a folder or searches, from the mirror. A run reaches the projects that it reaches on the board, so
 * what it quotes is shown only to that project's people or to global admins.
 */
export const readCode = readOperation(
  z.object({
    project: reference.nullish(),
    repository: reference.nullish(),
    path: text(4000).nullish(),
    search: text(1000).nullish(),
    line: z.int().positive().nullish(),
  }),
  async (caller, input): Promise<CodeReading> => {
    const view = await viewFor(caller, input.project, input.repository);
    const { remote, commit } = view;
    const path = posix.join("/", input.path ?? "").replace(/^\/|\/$/g, "");
    if (input.search) return { view, path, ...(await remote.search(commit, input.search, path)) };
    const entries = await remote.listFolder(commit, path);
    if (entries) return { view, path, entries };
    const [whole] = await remote.readFiles([{ commit, path }]);
    if (whole != null) return { view, path, text: whole };
    if ((await remote.readFile(commit, path)) !== null)
      refuse("BAD_INPUT", `${quoted(path)} is binary, or too large to read. You can search a large text.`);
    refuse("NOT_FOUND", `${view.branch} has no ${quoted(path)}. List its folder, or search.`);
  },
);

/** The newest code of a branch, or where the remote is down or slow, what this node has of it. */
export async function viewOfBranch(remote: Remote, branch: string, signal?: AbortSignal): Promise<CodeView> {
  const known = await remote.tip(branch);
  let timer: NodeJS.Timeout | undefined;
  const stale = await new Promise<boolean>((resolve, reject) => {
    if (known) timer = setTimeout(resolve, FETCH_MILLISECONDS, true);
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
    remote.fetch().then(
      () => resolve(false),
      (error) => (known && error instanceof Refusal ? resolve(true) : reject(error)),
    );
  }).finally(() => clearTimeout(timer));
  return { remote, branch, stale, commit: await requireTip(remote, branch) };
}

async function viewFor(caller: Caller, project?: string | null, name?: string | null): Promise<CodeView> {
  const { core, viewer } = caller;
  const run = viewer.run ?? refuse("FORBIDDEN", "Only a run reads the code here. Clone the repository.");
  const projectId = project ? findProject(viewer, project).id : run.projectId;
  if (projectId === viewer.directory.hq.id) refuse("BAD_INPUT", "HQ has no code. Name a `project`.");
  const task = run.taskId && projectId === run.projectId ? await findTask(caller, run.taskId) : null;
  const all = await repositoriesOf(core, [projectId]);
  const own = task ? all.find(({ id }) => id === repositoryIdOf(task)) : undefined;
  const repository = name || !own ? pickRepository(all, name) : own;

  const key = `${run.id} ${repository.id}`;
  const known = viewsOf(core).get(key);
  if (known) return known;
  const branch = task && repository === own ? await branchToRead(core, task) : null;
  const view = await viewOfBranch(
    (await machineOf(core)).remote(repository),
    branch ?? repository.defaultBranch,
  );
  viewsOf(core).set(key, view);
  return view;
}

/** The task's own while it has unmerged work, and otherwise the one that it would merge into. Null for the default one. */
async function branchToRead(core: Core, task: Task): Promise<string | null> {
  const branch = await branchOf(core, task.id);
  if (!branch || branch.deleted) return null;
  return branch.ahead > 0 && !branch.unpushed ? branch.name : branch.base;
}
