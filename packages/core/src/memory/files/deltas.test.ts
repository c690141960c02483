import { rmSync } from "node:fs";
import { join } from "node:path";
import { runSql } from "@dugout/testkit/cluster";
import { useDugout } from "@dugout/testkit/dugout";
import { Clone, MemoryClient } from "@dugout/testkit/memory";
import fc from "fast-check";
import { expect, it } from "vitest";

const dugout = useDugout();

it("stores small edits of a large file as deltas, and gives every version back to the API, to blame and to Git", async () => {
  const key = await dugout.project();
  const memory = new MemoryClient(dugout.admin, key);
  const path = `projects/${key.toLowerCase()}/docs/table.md`;
  const lines = Array.from({ length: 2000 }, (_, index) => `| row ${index} | é | ${index * 7919} |\n`);
  const edit = fc.tuple(fc.oneof(fc.constantFrom(0, 9999), fc.nat(1990)), fc.nat(2), fc.nat(2));
  const versions = [{ ...(await memory.write({ "docs/table.md": lines.join("") })), text: lines.join("") }];
  for (const [count, [at, removed, added]] of fc.sample(edit, { seed: 23, numRuns: 60 }).entries()) {
    lines.splice(
      at,
      removed,
      ...Array.from(
        { length: added + Number(at > 1990 || removed === 0) },
        (_, index) => `edit ${count} ${index}\n`,
      ),
    );
    versions.push({ ...(await memory.write({ "docs/table.md": lines.join("") })), text: lines.join("") });
  }
  // The same blob again, and a file that is removed and made anew.
  for (const text of [versions[30].text, null, versions[59].text, versions[60].text])
    versions.push({ ...(await memory.write({ "docs/table.md": text })), text });
  const [{ bytes }] = await runSql(
    dugout.settings.databaseUrl,
    'SELECT sum(length(content))::int AS bytes FROM "Revision" WHERE path = $1',
    [path],
  );
  expect(bytes).toBeLessThan(16 * versions[0].text.length);

  await dugout.restart(() => rmSync(join(dugout.settings.dataDir, "memory.git"), { recursive: true }));
  for (const { oid, text } of versions.toReversed())
    expect(
      (await dugout.admin.ask(`{ memoryFile(path: "${path}", at: "${oid}") { content } }`))?.content ?? null,
    ).toBe(text);
  const clone = await Clone.of(dugout);
  await clone.git("fsck", "--strict");
  expect(await clone.git("show", `${versions[45].oid}:${path}`)).toBe(versions[45].text);

  const { blame } = await dugout.admin.ask(
    `{ memoryFile(path: "${path}", at: "${versions[60].oid}") { blame { commit { oid } } } }`,
  );
  const byGit = (await clone.git("blame", "-s", "-l", "--root", versions[60].oid, "--", path)).match(
    /^\w{40}/gm,
  );
  expect(new Set(blame.map(({ commit }) => commit.oid))).toEqual(new Set(byGit));
});
