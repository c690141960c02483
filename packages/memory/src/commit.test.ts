import fs from "node:fs";
import { temporaryFolder } from "@dugout/testkit/command";
import fc from "fast-check";
import { writeCommit } from "isomorphic-git";
import { expect, it } from "vitest";
import { buildCommit } from "./commit.ts";

it("gives a commit the id that isomorphic-git gives it", async () => {
  const gitdir = temporaryFolder();
  const [tree, person] = ["a".repeat(40), { name: "Zoë Example", email: "zoe@example.com" }];
  const signed = { ...person, timestamp: 1_900_000_000, timezoneOffset: 0 };
  const text = fc.string({ unit: fc.constantFrom("\n", "\r", " ", "a", "é", "😀") });
  const property = fc.asyncProperty(text, fc.option(fc.constant("b".repeat(40))), async (message, parent) => {
    const time = new Date(1_900_000_000_999);
    const commit = { tree, parent: parent ? [parent] : [], author: signed, committer: signed, message };
    expect(buildCommit({ tree, parent, author: person, committer: person, time, message }).oid).toBe(
      await writeCommit({ fs, gitdir, commit }),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
