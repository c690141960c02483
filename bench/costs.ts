// What limits in dollars add to a run's report, and how a task's cost grows with its sub-tasks.
import assert from "node:assert/strict";
import type { Bench } from "./harness/bench.ts";
import { times } from "./harness/measure.ts";

const REPORT = "mutation { reportRun(input: { inputTokens: 1000, cost: 0.5 }) { status } }";

export default async function costs(bench: Bench): Promise<void> {
  const { ask, connectAgent } = await bench.dugout();
  await ask('mutation { createProject(input: { key: "COST", name: "Costs" }) { id } }');
  const engineer = await connectAgent("COST", "engineer");
  const start = async (parent?: string): Promise<string> => {
    const { key } = await ask<{ key: string }>(
      "mutation ($input: CreateTaskInput!) { createTask(input: $input) { key } }",
      {
        input: { project: "COST", title: "A part", assignee: "engineer", parent },
      },
    );
    return (await ask<{ token: string }>(`mutation { startRun(task: "${key}") { token } }`, {}, engineer))
      .token;
  };

  const first = await start();
  const reports = (): Promise<number[]> => times(bench.size(400), () => ask(REPORT, {}, first));
  await reports();
  const free = await reports();
  const { agent } = await ask<{ agent: { id: string } }>(
    '{ project(key: "COST") { agent(handle: "engineer") { id } } }',
  );
  await ask('mutation { updateProject(input: { project: "COST", monthlyCostLimit: 1e6 }) { id } }');
  await ask(`mutation { updateAgent(input: { agent: "${agent.id}", monthlyCostLimit: 1e6 }) { id } }`);
  bench.growth("a run's report, without and with two monthly limits", free, await reports());

  const cost = async (): Promise<number> =>
    (await ask<{ cost: number }>('{ task(id: "COST-1") { cost } }')).cost;
  const [alone, before, parts] = [await times(100, cost), await cost(), bench.size(300)];
  for (let part = 0; part < parts; part++) {
    const token = await start("COST-1");
    await ask(REPORT, {}, token);
    await ask("mutation { finishRun(outcome: SUCCEEDED) { id } }", {}, token);
  }
  assert.equal(await cost(), before + parts / 2);
  bench.growth(`a task's cost, alone and with ${parts} sub-tasks`, alone, await times(100, cost));
}
