// MODEL agents against a scripted provider whose every answer takes 2 to 6 seconds.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { Bench } from "./harness/bench.ts";
import type { ProviderReport } from "./harness/busy-provider.ts";
import { inParallel, times } from "./harness/measure.ts";
import { Prose } from "./harness/prose.ts";

const STEPS = 10;
const SECONDS_FOR_A_STEP = 4;
const BOARD = `{ project(key: "BUSY") { tasks(first: 50) {
  nodes { key title status assignee { handle } runState { badge } } } } }`;

export default async function hostedAgents(bench: Bench): Promise<void> {
  const agents = bench.size(200);
  const dugout = await bench.dugout();
  const provider = fork(new URL("./harness/busy-provider.ts", import.meta.url), [
    `${STEPS}`,
    `${SECONDS_FOR_A_STEP}`,
  ]);
  bench.afterwards(() => provider.kill());
  await once(provider, "message");
  const report = async (): Promise<ProviderReport> => {
    provider.send("report");
    return (await once(provider, "message"))[0];
  };
  const mutate = <T>(name: string, input: object): Promise<T> =>
    dugout.ask(
      `mutation ($input: ${name[0]?.toUpperCase()}${name.slice(1)}Input!) { ${name}(input: $input) { id } }`,
      {
        input,
      },
    );
  const runs = async (status: string): Promise<number> => {
    const query = `{ project(key: "BUSY") { runs(first: 0, status: [${status}]) { totalCount } } }`;
    return (await dugout.ask<{ runs: { totalCount: number } }>(query)).runs.totalCount;
  };

  await mutate("createProject", { key: "BUSY", name: "Busy" });
  const { agent } = await dugout.ask<{ agent: { id: string } }>(
    '{ project(key: "BUSY") { agent(handle: "engineer") { id } } }',
  );
  await mutate("updateAgent", { agent: agent.id, maxConcurrentRuns: agents });
  const prose = new Prose();
  await inParallel(agents, 8, (index) =>
    mutate("createTask", { project: "BUSY", assignee: "engineer", ...prose.task(index) }),
  );
  // With pauses, as a person would ask: back to back, nearly all samples would fall between the agents' steps.
  const board = async (): Promise<number[]> => {
    const samples: number[] = [];
    for (let sample = 0; sample < 200; sample++) {
      await delay(40);
      const start = performance.now();
      assert.ok(await dugout.ask(BOARD));
      samples.push(performance.now() - start);
    }
    return samples;
  };
  await times(300, () => dugout.ask(BOARD));
  const idle = await board();

  const { credential } = await report();
  const start = performance.now();
  await mutate("createCredential", credential);
  while ((await report()).requests === 0 || (await runs("QUEUED")) > 0) await delay(100);
  bench.figure(`starting ${agents} hosted runs`, (performance.now() - start) / 1000, "s");
  const busy = await board();
  assert.equal(await runs("RUNNING"), agents, "Some runs ended before the board was measured");
  bench.growth(`board with ${agents} hosted agents running`, idle, busy, 3);

  while ((await runs("RUNNING")) > 0) await delay(500);
  assert.equal(await runs("SUCCEEDED"), agents);
  const { requests, promptTokens } = await report();
  assert.equal(requests, agents * (STEPS + 1));
  bench.figure("failed hosted runs", await runs("FAILED"), "runs", 0);
  bench.figure("a worker's system prompt and tools", promptTokens, "tokens", 2000);
}
