import { type FileChange, findMoves } from "@dugout/memory";
import { z } from "zod";
import { type Draft, operation, reference, refuse, text, writeAs } from "../../kernel/index.ts";
import { readContents } from "../files/blobs.ts";
import { refuseFile, tidyPath } from "../files/layout.ts";
import { changesOf } from "../history/diffs.ts";
import { atPresentPaths, Lineage, pathOnRoster } from "../history/lineage.ts";
import { commitChanges } from "./commit-files.ts";
import { findCommit, subjectOf } from "./commits.ts";
import { replayChanges } from "./merge-files.ts";
import { pendingOf } from "./pending-commits.ts";
import { resolutionInput, withResolution } from "./resolve-conflicts.ts";
import type { MemoryChange } from "./write-memory.ts";

export const revertCommit = operation(
  z.object({
    oid: reference,
    paths: z
      .array(text(1000).overwrite(tidyPath))
      .min(1, "is empty. Name a file, or leave it out")
      .max(2000)
      .nullish(),
    resolution: resolutionInput.nullish(),
  }),
  async (caller, { oid, paths, resolution }): Promise<MemoryChange> => {
    const commit = await findCommit(caller, oid);
    return writeAs(caller, "administer", caller.viewer.directory.project(commit.projectId), async (draft) => {
      if (commit.kind === "ROSTER") {
        refuse(
          "BAD_INPUT",
          "This commit hired, renamed or retired an agent. Undo that on the roster, and the files follow.",
        );
      }
      const [made = []] = await changesOf(draft.core, [commit.number]);
      const unknown = paths?.find(
        (path) => !made.some((change) => change.path.normalize() === path.normalize()),
      );
      if (unknown !== undefined)
        refuseFile(unknown, "was not changed by this commit. Choose among its files.");
      const named = paths && new Set(paths.map((path) => path.normalize()));
      const isNamed = (path: string): boolean => !named || named.has(path.normalize());
      // Half of a move would delete the file or double it, so naming either path undoes both.
      const moves = [...findMoves(made)].filter((halves) => halves.some(isNamed));
      const moved = new Set(moves.flat());
      const undone = made
        .filter(({ path }) => isNamed(path) && !moved.has(path))
        .map(({ path, before, after }) => ({ path, before: after, after: before }));

      const wanted = await withResolution(
        draft,
        await atPresentPaths(draft.core, undone, commit.number),
        resolution,
      );
      const changes = await replayChanges(
        draft,
        [...wanted, ...(await movedBack(draft, moves, commit.number))],
        (head) => `Revert those first, or give a resolution on the base ${head}.`,
      );
      const message = `Revert ${undone.length + moved.size < made.length ? "part of " : ""}"${subjectOf(commit).slice(0, 200)}"`;
      return {
        commit: await commitChanges(draft, changes, { kind: "REVERT", message, revertedOid: commit.oid }),
        proposal: null,
      };
    });
  },
);

/** Takes each file that the commit `number` moved back to where it came from, with the edits made since. */
async function movedBack(
  draft: Draft,
  moves: [to: string, from: string][],
  number: number,
): Promise<FileChange[]> {
  if (!moves[0]) return [];
  const { tip } = await pendingOf(draft);
  const lineage = await Lineage.of(draft.core, moves[0][0], number);
  const ways = moves.map(([to, from]) => ({
    present: pathOnRoster(lineage.follow(to, number)),
    origin: pathOnRoster(lineage.follow(from, number, { existed: false })),
  }));
  const contents = await readContents(
    draft.core,
    ways.map(({ present }) => tip.tree.file(present)),
  );
  return ways.flatMap(({ present, origin }) => {
    const file = contents(tip.tree.file(present));
    if (!file || present === origin) return [];
    const occupant = tip.tree.file(origin);
    if (occupant && occupant.oid !== file.oid)
      refuse("CONFLICT", `Another file is at ${origin} now. Move or delete that one first.`, {
        path: origin,
      });
    return [
      { path: present, before: file, after: null },
      { path: origin, before: null, after: file },
    ];
  });
}
