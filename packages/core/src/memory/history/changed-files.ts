import { type Core, padded } from "../../kernel/index.ts";
import type { Commit } from "../commits/commits.ts";
import { lineagesOf, type Whereabouts } from "./lineage.ts";

/** What has become of a file that a commit changed. A move is one of these. */
export interface ChangedFile {
  path: string;
  movedFrom: string | null;
  /** Null while its agent is retired. */
  presentPath: string | null;
  /** The revert that undid the change, unless that was reverted in turn. */
  revertedBy: Commit | null;
}

/** For each commit, by path. */
export async function changedFilesOf(core: Core, commits: readonly Commit[]): Promise<ChangedFile[][]> {
  if (commits.length === 0) return [];
  const { revision, commit } = core.db.prisma;
  const [revisions, reverts] = await Promise.all([
    revision.findMany({
      where: { number: { in: padded(commits.map(({ number }) => number)) }, movedTo: null },
      select: { number: true, path: true, after: true, movedFrom: true },
      orderBy: { path: "asc" },
    }),
    commit.findMany({
      where: { revertedOid: { in: padded(commits.map(({ oid }) => oid)) } },
      omit: { object: true },
      orderBy: { number: "desc" },
    }),
  ]);
  const lineageAt = await lineagesOf(
    core,
    revisions.map(({ path }) => path),
  );
  const undone = await changedFilesOf(core, reverts);
  return commits.map(({ number, oid }) =>
    revisions
      .filter((each) => each.number === number)
      .map(({ path, after, movedFrom }) => {
        const follow = (upTo?: number): Whereabouts =>
          lineageAt(path).follow(path, number, { existed: after !== null, upTo });
        const revertedBy = reverts.find((revert, index) => {
          if (revert.revertedOid !== oid) return false;
          const then = follow(revert.number - 1).path;
          return undone[index]?.some(
            (file) => [file.path, file.movedFrom].includes(then) && !file.revertedBy,
          );
        });
        const present = follow();
        return {
          path,
          movedFrom,
          presentPath: present.retiredAgentId ? null : present.path,
          revertedBy: revertedBy ?? null,
        };
      }),
  );
}
