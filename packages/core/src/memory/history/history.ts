import { spelledAsIn } from "@dugout/memory";
import { findTask } from "../../board/index.ts";
import {
  type Actor,
  type Caller,
  type Core,
  findActor,
  type Page,
  type PageRequest,
  planPage,
  storable,
} from "../../kernel/index.ts";
import { type Commit, commitsByNumber, inVisibleProjects } from "../commits/commits.ts";
import { projectFolder, requireSoundPath, tidyPath, visibleProjectAt } from "../files/layout.ts";
import type { MemoryFile } from "../files/read-files.ts";
import { headOf } from "../files/snapshots.ts";
import { countCommitsAt, lastChanges, newestCommitsAt, oldestCommitsAt } from "../sql.ts";
import { Lineage } from "./lineage.ts";

const AFTER_ALL_COMMITS = 2 ** 31 - 1;

export interface HistoryFilter {
  /** A file or a folder. */
  path?: string | null | undefined;
  author?: string | null | undefined;
  task?: string | null | undefined;
  since?: Date | null | undefined;
  until?: Date | null | undefined;
}

/** Newest first. The history of a file or an agent goes on past a move or a rename, and leaves out whatever had its path before. */
export async function listCommits(
  caller: Caller,
  filter: HistoryFilter & PageRequest,
): Promise<Page<Commit>> {
  const { core, viewer } = caller;
  const { author, task, since, until } = filter;
  const path = await pathFilter(caller, filter.path);
  const project = path && visibleProjectAt(viewer, path);
  const authorId = author == null ? null : findAuthor(caller, author.trim()).id;
  const taskId = task == null ? null : (await findTask(caller, task)).id;
  const { range, direction, take, pageOf } = planPage({ key: "number", newestFirst: true }, filter);
  const [above, below] = [Number(range.gt ?? 0), Number(range.lt ?? AFTER_ALL_COMMITS)];

  if (project && path !== projectFolder(project)) {
    const stays = (await Lineage.of(core, path)).staysOf(path);
    const history = {
      paths: stays.map((stay) => stay.path),
      from: stays.map((stay) => stay.from),
      upTo: stays.map((stay) => stay.upTo),
      authorId,
      taskId,
      earliest: since ?? null,
      latest: until ?? null,
    };
    const read = direction === "desc" ? newestCommitsAt : oldestCommitsAt;
    return pageOf(
      await core.db.query(read({ ...history, above, below, take })),
      async () => (await core.db.first(countCommitsAt(history)))?.count ?? 0,
    );
  }
  const where = {
    ...(project ? { projectId: project.id } : inVisibleProjects(viewer)),
    ...(authorId && { authorId }),
    ...(taskId && { taskId }),
    committedAt: { ...(since && { gte: since }), ...(until && { lte: until }) },
  };
  const commits = await core.db.prisma.commit.findMany({
    where: { ...where, number: { gt: above, lt: below } },
    omit: { object: true },
    orderBy: { number: direction },
    take,
  });
  return pageOf(commits, () => core.db.count("Commit", where));
}

/** A path within a project that the caller can see, or null for the whole memory. */
export async function pathFilter(
  { core, viewer }: Caller,
  typed: string | null | undefined,
): Promise<string | null> {
  const path = tidyPath(storable(typed ?? ""));
  if (path === "" || path === "projects") return null;
  requireSoundPath(path);
  visibleProjectAt(viewer, path);
  return /^[ -~]*$/.test(path) ? path : spelledAsIn((await headOf(core)).tree, path);
}

/** The commit that last changed each of these files. */
export async function lastCommits(core: Core, files: readonly MemoryFile[]): Promise<Commit[]> {
  const rows = await core.db.query(
    lastChanges({ paths: files.map(({ path }) => path), upTo: files.map(({ at }) => at.number) }),
  );
  const commits = await commitsByNumber(
    core,
    rows.map(({ number }) => number),
  );
  return rows.map(({ number }) => commits.get(number) as Commit);
}

/** The Coach and the CEO write in projects whose people cannot see HQ, so those two are always found. */
function findAuthor({ viewer }: Caller, reference: string): Actor {
  const { directory } = viewer;
  const author = directory.actors.get(reference) ?? directory.rosterAgent(directory.hq, reference);
  return author?.projectId === directory.hq.id ? author : findActor(viewer, reference);
}
