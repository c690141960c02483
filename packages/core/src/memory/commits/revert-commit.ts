import { z } from "zod";
import { operation, reference, refuse, text, writeAs } from "../../kernel/index.ts";
import { refuseFile, tidyPath } from "../files/layout.ts";
import { changesOf } from "../history/diffs.ts";
import { atPresentPaths } from "../history/revisions.ts";
import { commitChanges } from "./commit-files.ts";
import { findCommit, subjectOf } from "./commits.ts";
import { replayChanges } from "./merge-files.ts";
import type { MemoryChange } from "./write-memory.ts";

export const revertCommit = operation(
  z.object({
    oid: reference,
    paths: z
      .array(text(1000).overwrite(tidyPath))
      .min(1, "is empty. Name a file, or leave it out")
      .max(2000)
      .nullish(),
  }),
  async (caller, { oid, paths }): Promise<MemoryChange> => {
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
      const chosen = paths && new Set(paths.map((path) => path.normalize()));
      const undone = made
        .filter(({ path }) => !chosen || chosen.has(path.normalize()))
        .map(({ path, before, after }) => ({ path, before: after, after: before }));

      const wanted = await atPresentPaths(draft.core, undone, commit.number);
      const changes = await replayChanges(
        draft,
        wanted,
        (head) => `Revert those first, or edit by hand on the base ${head}.`,
      );
      const message = `Revert ${undone.length < made.length ? "part of " : ""}"${subjectOf(commit).slice(0, 200)}"`;
      return {
        commit: await commitChanges(draft, changes, { kind: "REVERT", message, revertedOid: commit.oid }),
        proposal: null,
      };
    });
  },
);
