import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { processesWith } from "@dugout/testkit/laptop";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { endOrphans, ProcessTree } from "./process-tree.ts";

afterAll(removeTemporaryFolders);

test("a later runner ends what a program left in other sessions, and no stranger who has inherited an id", async () => {
  const [folder, mark] = [temporaryFolder(), `${8e6 + process.pid}`];
  const list = join(folder, "run.json");
  const tree = new ProcessTree(
    ["sh", "-c", `trap '' TERM; setsid sleep ${mark} & sleep ${mark}`],
    { cwd: folder, env: process.env },
    list,
  );
  const stranger = spawn("sleep", [`${mark}.5`]);
  onTestFinished(() => tree.end().then(() => void stranger.kill()));
  await expect.poll(() => processesWith(`sleep\0${mark}\0`).length).toBe(2);
  expect(readFileSync(list, "utf8")).toContain(`"${tree.child.pid}"`);
  writeFileSync(join(folder, "older.json"), JSON.stringify({ [stranger.pid as number]: "an earlier start" }));
  await endOrphans(folder);
  await expect.poll(() => processesWith(mark)).toEqual([`sleep\0${mark}.5\0`]);
});
