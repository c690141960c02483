import { refused } from "@dugout/testkit/client";
import { plainRemote } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { afterAll, expect, it } from "vitest";
import { findFilesAt, listFolderAt } from "./browse-code.ts";
import { Mirror } from "./mirror.ts";
import { readFileAt, readFilesAt } from "./read-file.ts";

afterAll(removeTemporaryFolders);

it("tells a file that is missing from a Git that did not finish", async () => {
  const { url } = await plainRemote();
  const stop = new AbortController();
  const mirror = new Mirror(url, { git: "git", lfs: undefined }, stop.signal);
  const reads = () => [
    readFilesAt(mirror, [{ commit: "main", path: "AGENTS.md" }]),
    readFileAt(mirror, "main", "AGENTS.md"),
    listFolderAt(mirror, "main", "docs"),
    findFilesAt(mirror, "main", ["**/AGENTS.md"]),
  ];
  expect(await Promise.all(reads())).toEqual([[null], null, null, []]);
  stop.abort();
  await Promise.all(reads().map((read) => refused(read, "UNAVAILABLE")));
});
