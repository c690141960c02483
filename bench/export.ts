// Exports 10,000 tasks with 50,000 comments through the real command, and imports the archive elsewhere.
import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { spawnCommand, temporaryFolder } from "@dugout/testkit/command";
import type { Bench } from "./harness/bench.ts";
import type { Instance } from "./harness/instance.ts";
import { memoryGrowth } from "./harness/memory-use.ts";
import { Prose } from "./harness/prose.ts";

const PROJECT = 'mutation { createProject(input: { key: "BIG", name: "Bench" }) { id } }';

export default async function exporting(bench: Bench): Promise<void> {
  const [count, folder] = [bench.size(10_000), temporaryFolder()];
  const [issues, archive] = [join(folder, "issues.json"), join(folder, "big.tar.gz")];
  writeFileSync(issues, JSON.stringify(madeUpIssues(count)));
  const old = await bench.dugout();
  await old.ask(PROJECT);
  await command(old, "import", issues);
  // Search catches up first, which would otherwise be measured too.
  await old.ask('{ search(text: "price") { __typename } }');

  let [seconds, longestWait] = [0, 0];
  const growth = await memoryGrowth(old.pid, async () => {
    const exported = command(old, "export", archive).then((result) => (seconds = result.seconds));
    while (seconds === 0) {
      const start = performance.now();
      await old.ask('{ project(key: "BIG") { tasks(first: 50) { nodes { key title status } } } }');
      longestWait = Math.max(longestWait, performance.now() - start);
      await Promise.race([exported, delay(50)]);
    }
  });
  const size = `${count.toLocaleString("en")} tasks and ${(5 * count).toLocaleString("en")} comments`;
  bench.figure(`export ${size} (${(statSync(archive).size / 1e6).toFixed(1)} MB)`, seconds, "s");
  bench.figure("  growth of the server's memory", growth, "MB");
  bench.figure("  another client's longest wait", longestWait, "ms");

  const start = performance.now();
  const sheet = await fetch(`${old.url}/tasks.csv`, {
    headers: { authorization: `Bearer ${old.adminToken}` },
  });
  assert.equal((await sheet.text()).match(/^"BIG-\d+",/gm)?.length, count);
  bench.figure("the same tasks as CSV", (performance.now() - start) / 1000, "s");

  const fresh = await bench.dugout();
  await fresh.ask(PROJECT);
  const again = await command(fresh, "import", archive, "--json");
  const { tasks, comments } = JSON.parse(again.stdout).added;
  assert.deepEqual([tasks, comments], [count, 5 * count]);
  bench.figure("import the archive", again.seconds, "s");
}

async function command(
  { url, adminToken }: Instance,
  ...args: string[]
): Promise<{ seconds: number; stdout: string }> {
  const start = performance.now();
  const running = spawnCommand([...args, "--project", "BIG"], {
    env: { DUGOUT_URL: url, DUGOUT_TOKEN: adminToken },
  });
  assert.equal(await running.exited, 0, running.output());
  return { seconds: (performance.now() - start) / 1000, stdout: running.stdout() };
}

/** As `gh issue list --json` prints them. */
function madeUpIssues(count: number): object[] {
  const prose = new Prose();
  const said = (length: number): object => ({
    author: { login: "ada" },
    body: prose.next(length),
    createdAt: "2026-01-05T09:00:00Z",
  });
  return Array.from({ length: count }, (_, index) => ({
    number: index + 1,
    url: `https://github.com/team/app/issues/${index + 1}`,
    title: prose.next(50),
    state: index % 5 === 0 ? "OPEN" : "CLOSED",
    ...said(600),
    comments: Array.from({ length: 5 }, (_, place) => ({ id: `${index}.${place}`, ...said(250) })),
  }));
}
