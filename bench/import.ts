// Imports a Jira export through the real command, while another client uses the same board.
import assert from "node:assert/strict";
import { createWriteStream, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import type { ImportReport } from "@dugout/client/import";
import { spawnCommand, temporaryFolder } from "@dugout/testkit/command";
import { largeJira } from "@dugout/testkit/import-samples";
import type { Bench } from "./harness/bench.ts";
import type { Instance } from "./harness/instance.ts";
import { Prose } from "./harness/prose.ts";

export default async function importing(bench: Bench): Promise<void> {
  const small = await measure(bench, bench.size(10_000), { seconds: 20, megabytes: 300 });
  const large = await measure(bench, bench.size(100_000), {});
  bench.growth("import ten times the tasks", small, large, 12);
}

async function measure(
  bench: Bench,
  count: number,
  most: { seconds?: number; megabytes?: number },
): Promise<number> {
  const instance = await bench.dugout();
  await instance.ask('mutation { createProject(input: { key: "BIG", name: "Bench" }) { id } }');
  const [file, prose] = [join(temporaryFolder(), "jira.csv"), new Prose()];
  await pipeline(
    largeJira(count, (length) => prose.next(length)),
    createWriteStream(file),
  );
  const timed = async (): Promise<{ ms: number; report: ImportReport }> => {
    const env = { DUGOUT_URL: instance.url, DUGOUT_TOKEN: instance.adminToken };
    const start = performance.now();
    const command = spawnCommand(["import", file, "--project", "BIG", "--json"], { env });
    assert.equal(await command.exited, 0, command.output());
    return { ms: performance.now() - start, report: JSON.parse(command.stdout()) };
  };

  const stopUsing = await useBoard(instance);
  const first = await timed();
  const waits = (await stopUsing()).sort((a, b) => a - b);
  assert.deepEqual([first.report.added.tasks, first.report.added.comments], [count, 5 * count]);
  const peak =
    Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${instance.pid}/status`, "utf8"))?.[1]) / 1024;
  const size = `${count.toLocaleString("en")} tasks and ${(5 * count).toLocaleString("en")} comments`;
  bench.figure(
    `import ${size} (${Math.round(statSync(file).size / 1e6)} MB)`,
    first.ms / 1000,
    "s",
    most.seconds,
  );
  bench.figure("  the server's peak memory", peak, "MB", most.megabytes);
  bench.figure(
    "  another client's wait, 99th percentile",
    waits[Math.floor(waits.length * 0.99)] as number,
    "ms",
  );
  bench.figure("  another client's longest wait", waits.at(-1) as number, "ms", 100);
  const again = await timed();
  assert.deepEqual(again.report.known, { tasks: count, comments: 5 * count });
  bench.figure("  the same file again", again.ms / 1000, "s");
  await instance.stop();
  return first.ms;
}

/** Comments and reads a page of the board in turn. The returned function ends that, and gives each request's time. */
async function useBoard({ ask }: Instance): Promise<() => Promise<number[]>> {
  const { id } = await ask<{ id: string }>(
    'mutation { createTask(input: { project: "BIG", title: "Talk", status: BACKLOG }) { id } }',
  );
  const requests = [
    `mutation { addComment(input: { task: "${id}", body: "Still here." }) { id } }`,
    '{ project(key: "BIG") { tasks(status: [BACKLOG], first: 50) { nodes { key title status labels { name } } } } }',
  ];
  for (let round = 0; round < 30; round++) for (const request of requests) await ask(request);
  const waits: number[] = [];
  let stopped = false;
  const using = (async (): Promise<number[]> => {
    while (!stopped) {
      const start = performance.now();
      await ask(requests[waits.length % requests.length] as string);
      waits.push(performance.now() - start);
      await delay(50);
    }
    return waits;
  })();
  return () => {
    stopped = true;
    return using;
  };
}
