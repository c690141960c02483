import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { diffArrays } from "diff";
import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { blame } from "./blame.ts";
import { buildCommit } from "./commit.ts";
import { commonRuns } from "./common-runs.ts";
import { fileVersion, sameFile } from "./file-change.ts";
import { atOnce } from "./give-way.ts";
import { lineChanges } from "./line-changes.ts";
import { isOverlap, mergeTexts, printMerge } from "./merge.ts";
import { Pack } from "./pack.ts";
import { patchOf } from "./patch.ts";
import { Repository } from "./repository.ts";
import { Tree } from "./tree.ts";

const root = mkdtempSync(join(tmpdir(), "dugout-git-"));
afterAll(() => rmSync(root, { recursive: true }));

const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
const git = (cwd: string, args: string[], input = "") =>
  execFileSync("git", args, { cwd, env, input, encoding: "utf8", stdio: "pipe" });
const seeded = (numRuns: number) => ({ seed: 20300107, numRuns });

/** Few distinct lines, so that many edits are ambiguous. */
const lines = fc.array(fc.constantFrom("a\n", "b\n", "c\n", "\n", "é\r\n", "-- d\n", "\\ e\n"), {
  maxLength: 30,
  size: "max",
});
const text = fc
  .tuple(fc.constantFrom("", "\uFEFF"), lines, fc.constantFrom("", "end"))
  .map((parts) => parts.flat().join(""));

/** Edits that bring in only lines never seen before, so that there is one right answer. */
const edits = fc.array(fc.tuple(fc.nat(40), fc.nat(2), fc.nat(2)), { maxLength: 3 });
const BASE = Array.from({ length: 20 }, (_, n) => `base ${n}\n`);
function edited(start: string[], steps: number[][], tag: string): string[] {
  const result = [...start];
  for (const [step, [at, removed, added]] of steps.entries()) {
    result.splice(
      at % (result.length + 1),
      removed,
      ...Array.from({ length: added }, (_, n) => `${tag} ${step}.${n}\n`),
    );
  }
  return result;
}

describe("line changes", () => {
  it("turn the earlier text into the later, and never touch", () => {
    const property = fc.property(lines, lines, (earlier, later) => {
      const changes = atOnce(lineChanges(earlier, later));
      const result = [...earlier];
      for (const { from, to, start, end } of changes.toReversed())
        result.splice(from, to - from, ...later.slice(start, end));
      expect(result).toEqual(later);
      expect(changes.every((change, index) => index === 0 || change.from > changes[index - 1].to)).toBe(true);
    });
    fc.assert(property, seeded(2000));
  });

  it("keep the lines that the `diff` package keeps", () => {
    const list = fc.array(fc.nat(4), { maxLength: 30 });
    const property = fc.property(list, list, (earlier, later) => {
      const kept = diffArrays(earlier, later).filter((part) => !part.added && !part.removed);
      const runs = atOnce(commonRuns(earlier, later, 100)).filter((run) => run.length > 0);
      expect(runs.map(({ was, length }) => earlier.slice(was, was + length))).toEqual(
        kept.map((part) => part.value),
      );
    });
    fc.assert(property, seeded(2000));
  });

  it("stay right where the search gives up", () => {
    const [earlier, later] = [3, 7].map((step) =>
      Array.from({ length: 100_000 }, (_, n) => `${(n * n * step) % 11}\n`),
    );
    const base = earlier.join("");
    expect(atOnce(mergeTexts({ base, yours: later.join(""), theirs: base }))).toEqual([later.join("")]);
  });
});

it("makes patches that `git apply` takes", () => {
  const side = fc.option(
    fc
      .tuple(text, fc.boolean())
      .map(([content, executable]) => fileVersion(Buffer.from(content), executable)),
  );
  const names = ["a.md", "with space.md", "日本語.md", "it's #1.md"];
  const changes = fc
    .sample(fc.tuple(side, side), seeded(400))
    .map(([before, after], index) => ({ path: `${index}/${names[index % names.length]}`, before, after }))
    .filter(({ before, after }) => !sameFile(before, after));
  const folder = mkdtempSync(join(root, "apply-"));
  git(folder, ["init", "-q"]);
  for (const { path, before } of changes.filter((change) => change.before)) {
    mkdirSync(dirname(join(folder, path)));
    writeFileSync(join(folder, path), before.bytes, { mode: before.executable ? 0o755 : 0o644 });
  }
  git(
    folder,
    ["apply", "--whitespace=nowarn"],
    changes.map((change) => atOnce(patchOf(change)).text).join(""),
  );
  for (const { path, after } of changes) {
    const file = join(folder, path);
    expect(
      existsSync(file) ? fileVersion(readFileSync(file), (statSync(file).mode & 0o100) > 0) : null,
    ).toEqual(after);
  }
});

describe("a three-way merge", () => {
  it("merges whatever `git merge-file` does, to the same text", () => {
    const outcomes = fc.sample(fc.tuple(edits, edits), seeded(150)).map(([own, other]) => {
      const texts = {
        yours: edited(BASE, own, "yours").join(""),
        base: BASE.join(""),
        theirs: edited(BASE, other, "theirs").join(""),
      };
      for (const [name, content] of Object.entries(texts)) writeFileSync(join(root, name), content);
      const gits = spawnSync("git", ["merge-file", "-p", ...Object.keys(texts)], {
        cwd: root,
        env,
        encoding: "utf8",
      });
      const parts = atOnce(mergeTexts(texts));

      if (gits.status === 0) expect(printMerge(parts), JSON.stringify(texts)).toBe(gits.stdout);
      return gits.status === 0;
    });
    expect(new Set(outcomes).size).toBe(2);
  });

  it("takes a change once, whether one side made it or both, and treats the sides alike", () => {
    const property = fc.property(text, text, text, (base, yours, theirs) => {
      expect(printMerge(atOnce(mergeTexts({ base, yours, theirs: base })))).toBe(yours);
      expect(printMerge(atOnce(mergeTexts({ base, yours, theirs: yours })))).toBe(yours);
      const swapped = atOnce(mergeTexts({ base, yours: theirs, theirs: yours }));
      expect(atOnce(mergeTexts({ base, yours, theirs }))).toEqual(
        swapped.map((part) => (isOverlap(part) ? { ...part, yours: part.theirs, theirs: part.yours } : part)),
      );
    });
    fc.assert(property, seeded(1000));
  });
});

it("blames each line on the version that brought it in", async () => {
  const property = fc.asyncProperty(fc.array(edits, { maxLength: 12 }), async (history) => {
    const versions = [{ lines: BASE, origin: "base" }];
    for (const [n, steps] of history.entries())
      versions.unshift({ lines: edited(versions[0].lines, steps, `v${n}`), origin: `v${n}` });
    async function* newestFirst() {
      for (const version of versions) yield { text: version.lines.join(""), origin: version.origin };
    }
    const origins = (await blame(newestFirst())).flatMap(({ startLine, endLine, origin }) =>
      Array(endLine - startLine + 1).fill(origin),
    );
    expect(origins).toEqual(versions[0].lines.map((line) => line.split(" ")[0]));
  });
  await fc.assert(property, seeded(300));
});

it("writes trees, commits and packs that Git reads as they were meant", async () => {
  // Names whose order differs between bytes and UTF-16, and between a file and a folder.
  const path = fc.tuple(
    fc.array(fc.constantFrom("a", "a.b", "a-", "\u{1F600}", "\uFF5E"), { maxLength: 2 }),
    fc.constantFrom("a.md", "a0", "é", "\u{1F600}.md", "\uFF5E.md"),
  );
  const edit = fc.tuple(
    path.map((parts) => parts.flat().join("/")),
    fc.option(fc.constantFrom("", "one", "two"), { freq: 2 }),
  );
  const repository = new Repository(join(root, "packed.git"));
  await repository.reset();
  const files = new Map<string, string>();
  let [tree, parent, pack] = [Tree.empty, null, new Pack()];
  for (const [n, step] of fc
    .sample(fc.uniqueArray(edit, { selector: ([name]) => name, minLength: 1, maxLength: 4 }), seeded(300))
    .entries()) {
    // Every other commit undoes the one before, so that the same trees come up again.
    const earlier = tree;
    const versions = step.map(
      ([name, content]) => [name, content === null ? null : fileVersion(Buffer.from(content))] as const,
    );
    for (const [name, file] of versions) {
      if (file) pack.add({ oid: file.oid, type: "blob", bytes: file.bytes });
      if (n % 2 === 0) file ? files.set(name, file.oid) : files.delete(name);
    }
    for (const next of n % 2 === 0 ? [tree.with(versions)] : [tree.with(versions), earlier]) {
      for (const object of next.objectsSince(tree)) pack.add(object);
      const person = { name: "A", email: "a@example.com" };
      const commit = await buildCommit({
        tree: next.oid,
        parent,
        author: person,
        committer: person,
        time: new Date(0),
        message: "M",
      });
      pack.add(commit);
      [tree, parent] = [next, commit.oid];
    }
    if (n % 50 < 49) continue;
    await repository.writePack(pack);
    pack = new Pack();
  }
  await repository.moveHead(parent);
  git(repository.gitdir, ["fsck", "--strict"]);
  const listed = git(repository.gitdir, ["ls-tree", "-r", "-z", "main"])
    .split("\0")
    .slice(0, -1)
    .map((line) => line.split(/\s/));
  expect(new Map(listed.map(([, , oid, name]) => [name, oid]))).toEqual(files);
  expect([...tree.files()].map(([name]) => name)).toEqual(listed.map(([, , , name]) => name));
});
