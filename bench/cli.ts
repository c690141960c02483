// The command line, from the start of its process to its exit.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { temporaryFolder } from "@dugout/testkit/command";
import type { Bench } from "./harness/bench.ts";
import { inParallel, times } from "./harness/measure.ts";
import { Prose } from "./harness/prose.ts";
import { dugoutBoard } from "./subjects/dugout.ts";

const PROGRAM = join(import.meta.dirname, "../bin/dugout.js");

export default async function cli(bench: Bench): Promise<void> {
  const instance = await bench.dugout();
  const prose = new Prose();
  await instance.ask('mutation { createProject(input: { key: "WEB", name: "Web" }) { id } }');
  const board = dugoutBoard(instance, "WEB");
  await inParallel(bench.size(2000), 8, (index) => board.createTask(prose.task(index)));
  const options = {
    env: { DUGOUT_URL: instance.url, DUGOUT_TOKEN: instance.adminToken },
    cwd: temporaryFolder(),
  };

  async function measure(name: string, args: string[], expected: RegExp, atMost?: number): Promise<void> {
    const run = async (): Promise<void> => {
      const { stdout, stderr } = await promisify(execFile)(process.execPath, args, options);
      assert.match(stdout + stderr, expected);
    };
    bench.figure(name, await times(Math.max(5, bench.size(20)), run), "ms", atMost);
  }
  const command = (line: string, expected: RegExp, atMost?: number): Promise<void> =>
    measure(`dugout ${line}`, [PROGRAM, ...line.split(" "), "-p", "WEB"], expected, atMost);

  await measure("Node alone, for comparison", ["-p", "1"], /1/);
  await command("task list", /^(WEB-\d+\t.*\n){30}$/, 200);
  await command("task view 1", /^key:\tWEB-1\n/);
  await command("task comment 1 --body Seen", /WEB-1#/);
  await command("rules --write AGENTS.md", /the rules of WEB/);
}
