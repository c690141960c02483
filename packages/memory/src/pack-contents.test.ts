import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { atOnce } from "./give-way.ts";
import { countPack } from "./pack-contents.ts";

it("counts the commits and the files' bytes of a pack that Git made, and stops once past a limit", () => {
  const cwd = mkdtempSync(join(tmpdir(), "dugout-pack-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const git = (args: string, input = "") => execFileSync("git", args.split(" "), { cwd, input });
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  // Alike enough that Git stores most commits and files as deltas.
  const versions = Array.from({ length: 30 }, (_, index) => "A line.\n".repeat(3000 + index));
  const commit = (version: string) =>
    `commit refs/heads/main\ncommitter A <a@example.com> 1 +0000\n${data("Why. ".repeat(200))}M 644 inline a.md\n${data(version)}`;
  git("init -q --bare");
  git("fast-import --quiet", versions.map(commit).join(""));
  const pack = git("pack-objects -q --revs --stdout --delta-base-offset", "main\n");

  const all = { commits: 30, bytes: versions.join("").length };
  expect(atOnce(countPack(pack, all))).toEqual(all);
  expect(atOnce(countPack(pack, { ...all, commits: 5 })).commits).toBe(6);
  expect(atOnce(countPack(pack, { ...all, bytes: 50_000 })).bytes).toBeLessThan(75_000);
  expect(atOnce(countPack(pack.subarray(0, 500), all)).commits).toBeLessThan(30);
});
