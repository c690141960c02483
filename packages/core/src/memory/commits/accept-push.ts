import type { Identity, RefUpdate } from "@dugout/memory";
import {
  BRANCH,
  GitFailure,
  NO_COMMIT,
  type PushedCommit,
  PushFault,
  readPush,
  trailersOf,
} from "@dugout/memory";
import { Mutex } from "async-mutex";
import { findTask } from "../../board/index.ts";
import {
  type Caller,
  type CallerDraft,
  fitsIn,
  permitGlobalAdmin,
  perNode,
  quoted,
  Refusal,
  refuse,
  type Task,
  type Viewer,
  writeAcross,
} from "../../kernel/index.ts";
import { projectOfFiles } from "../files/layout.ts";
import { replicaOf } from "../replica/replica.ts";
import { MAX_MESSAGE, posesAsAnother } from "./authorship.ts";
import { checkContent } from "./check-changes.ts";
import { commitChanges } from "./commit-files.ts";
import { faultOf, refuseAll } from "./faults.ts";
import { pendingOf } from "./pending-commits.ts";

export const MAX_PUSH_BYTES: number = 32 * 2 ** 20;
const MAX_COMMITS = 5000;

const pushTurn = perNode(() => new Mutex());

/** Takes a push's commits as they are, each through the checks of any write, or refuses them all. */
export async function acceptPush(caller: Caller, updates: RefUpdate[], pack: Buffer): Promise<void> {
  permitGlobalAdmin(caller.viewer);
  // Of two pushes onto one head only one can stand, so nothing is lost by taking them in turn.
  await pushTurn(caller.core).runExclusive(() => applyPush(caller, updates, pack));
}

async function applyPush(caller: Caller, updates: RefUpdate[], pack: Buffer): Promise<void> {
  const [update] = updates;
  if (updates.length > 1 || update?.ref !== BRANCH) {
    refuse(
      "BAD_INPUT",
      "The memory has one branch, main, and no tags. Push with `git push origin HEAD:main`.",
    );
  }
  if (update.to === NO_COMMIT) refuse("BAD_INPUT", "The memory's branch cannot be deleted.");
  const { repository, head } = await replicaOf(caller.core).current();
  requireNewest(update, head.oid);
  if (update.to === update.from) return;

  const limits = { commits: MAX_COMMITS, bytes: MAX_PUSH_BYTES };
  const commits = await readPush(repository, update, pack, limits).catch((error) => {
    // The fault may as well be this repository's.
    if (error.cause instanceof GitFailure) replicaOf(caller.core).check();
    throw error instanceof PushFault ? new Refusal("BAD_INPUT", error.message) : error;
  });
  await takeCommits(caller, update, commits).catch((error) => {
    if (error instanceof Refusal) refuseOtherFaults(commits, error);
    throw error;
  });
}

/** A push stops at its first bad commit. Only then is it worth reading every file, to name the rest too. */
function refuseOtherFaults(commits: PushedCommit[], first: Refusal): void {
  const faults = commits.flatMap(({ object, changes }) =>
    changes
      .flatMap(({ path, after }) => (after ? faultOf(() => checkContent(path, after.bytes)) : []))
      .map(({ code, message, details }) => ({ code, message, details, oid: object.oid.slice(0, 7) })),
  );
  const said = first.message.split("\n");
  const others = faults.filter(({ message }) => !said.some((line) => line.endsWith(message)));
  if (others.length === 0) return;
  const lines = said.length > 1 ? said.slice(1) : said;
  refuseAll([
    ...lines.map((line) => new Refusal(first.code, line)),
    ...others.map(
      ({ code, message, details, oid }) => new Refusal(code, `Commit ${oid}: ${message}`, details),
    ),
  ]);
}

async function takeCommits(caller: Caller, update: RefUpdate, commits: PushedCommit[]): Promise<void> {
  const projectIds: string[] = [];
  for (const commit of commits)
    projectIds.push(await naming(commit, () => projectIdOf(caller.viewer, commit)));

  await writeAcross(caller, projectIds, async (drafts) => {
    permitGlobalAdmin(caller.viewer);
    const [first] = [...drafts.values()] as [CallerDraft];
    requireNewest(update, (await pendingOf(first)).tip.oid);
    for (const [index, commit] of commits.entries()) {
      await naming(commit, () =>
        acceptCommit(drafts.get(projectIds[index] as string) as CallerDraft, commit),
      );
    }
  });
}

function requireNewest({ from }: RefUpdate, head: string): void {
  if (from !== head)
    refuse("CONFLICT", "The memory has newer commits. Run `git pull --rebase`, and push again.");
}

function projectIdOf(viewer: Viewer, { changes }: PushedCommit): string {
  if (changes.length === 0) refuse("BAD_INPUT", "It changes no file. Drop it.");
  return projectOfFiles(
    viewer.directory,
    viewer,
    changes.map(({ path }) => path),
  ).id;
}

async function acceptCommit(draft: CallerDraft, commit: PushedCommit): Promise<void> {
  const { changes, message, object } = commit;
  if (!fitsIn(message, MAX_MESSAGE)) {
    refuse("TOO_LARGE", `Its message is longer than the limit of ${MAX_MESSAGE} characters. Shorten it.`);
  }
  const task = await checkClaims(draft, commit);
  await commitChanges(draft, changes, { kind: "PUSH", message, pushed: { object, task } });
  // Only the files are kept, so the commit must be one that they make again.
  if ((await pendingOf(draft)).tip.tree.oid !== commit.tree) {
    refuse(
      "BAD_INPUT",
      "Its tree is not as Git writes one: it has an empty folder, or an odd mode or order. Make it again.",
    );
  }
}

/** Refuses a commit that passes itself off as someone else's or as a run's. Returns the task that it names. */
async function checkClaims(
  draft: CallerDraft,
  { author, committer, message }: PushedCommit,
): Promise<Task | null> {
  const trailers = trailersOf(message);
  const reserved = trailers.find(({ name }) => ["run", "approved-by", "reverts"].includes(name));
  if (reserved)
    refuse(
      "FORBIDDEN",
      `Only Dugout writes the trailer ${quoted(reserved.name)}. Remove it with \`git commit --amend\`.`,
    );
  const named = trailers
    .filter(({ name }) => name.endsWith("-by"))
    .map(({ value }): Identity => ({ name: value.split("<")[0] ?? "", email: value.split(/[<>]/)[1] ?? "" }));
  // Crediting a colleague in a trailer is ordinary, and another project's agent cannot have written here.
  const { viewer, directory, project } = draft;
  const everywhere = directory.roster(directory.hq);
  const here = directory.rows.actors.filter(
    ({ kind, projectId }) => kind === "PERSON" || projectId === project.id,
  );
  const impostor =
    [author, committer].find((identity) => posesAsAnother(viewer, identity, [...everywhere, ...here])) ??
    named.find((identity) => posesAsAnother(viewer, identity, everywhere));
  if (impostor) {
    refuse(
      "FORBIDDEN",
      `It names ${quoted(`${impostor.name.trim()} <${impostor.email}>`)}, who is not you. Push with their token, or set your own user.name and user.email, and run \`git commit --amend --reset-author\`.`,
    );
  }

  const [key, ...more] = trailers.filter(({ name }) => name === "task");
  const task = key ? await findTask(draft, key.value) : null;
  if (more.length > 0 || (task && task.projectId !== draft.project.id)) {
    refuse(
      "BAD_INPUT",
      `A commit has one \`Task:\` trailer at most, which names a task of ${draft.project.key}. Mend it.`,
    );
  }
  return task;
}

async function naming<T>({ object }: PushedCommit, check: () => T | Promise<T>): Promise<T> {
  try {
    return await check();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, `Commit ${object.oid.slice(0, 7)}: ${error.message}`, error.details);
  }
}
