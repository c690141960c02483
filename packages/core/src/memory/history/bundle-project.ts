import { Bundle, isText } from "@dugout/memory";
import { type Core, giveWay, type Project } from "../../kernel/index.ts";
import { wholeContents } from "../files/deltas.ts";
import { projectFolder } from "../files/layout.ts";
import { revisionsInFolder } from "../sql.ts";

/** Each may hold many files of a megabyte. */
const COMMITS_AT_ONCE = 20;

/**
 * The history of one project's folder, as the root of a repository of its own. The memory's own commits cannot be
 * given out, since each names a tree and a parent that hold every other project.
 */
export async function bundleProject(
  core: Core,
  project: Project,
  mask: (text: string) => string,
): Promise<Bundle> {
  const [bundle, prefix] = [new Bundle(), `${projectFolder(project)}/`];
  for (let after = 0; ; ) {
    const commits = await core.db.prisma.commit.findMany({
      where: { projectId: project.id, number: { gt: after } },
      select: { number: true, object: true },
      orderBy: { number: "asc" },
      take: COMMITS_AT_ONCE,
    });
    if (commits.length === 0) return bundle;
    const numbers = commits.map(({ number }) => number);
    // HQ also inherits the commits of deleted projects.
    const rows = await core.db.query(revisionsInFolder({ numbers, prefix }));
    const blobs = await wholeContents(core, rows);
    for (const { number, object } of commits) {
      const changes = rows
        .filter((row) => row.number === number)
        .map(({ path, after, executable }): Parameters<Bundle["commit"]>[1][number] => {
          const stored = after ? blobs.get(after) : undefined;
          const bytes = stored && isText(stored) ? Buffer.from(mask(stored.toString())) : stored;
          return [path.slice(prefix.length), bytes ? { bytes, executable } : null];
        });
      if (changes.length > 0) bundle.commit(mask(Buffer.from(object).toString()), changes);
      after = number;
      await giveWay();
    }
  }
}
