// One write that changes many tasks. Ten times the tasks may take ten times as long.
import assert from "node:assert/strict";
import type { Bench } from "../harness/bench.ts";
import type { Instance } from "../harness/instance.ts";
import { inParallel } from "../harness/measure.ts";
import { besideOthers, createProject } from "./bystander.ts";

const CREATE = "mutation ($input: CreateTaskInput!) { createTask(input: $input) { id } }";

export async function largeWrites(bench: Bench): Promise<void> {
  const instance = await bench.dugout();
  const sizes = [bench.size(1000), bench.size(10_000)] as const;
  const [small, large] = [
    await measure(bench, instance, "SMALL", sizes[0]),
    await measure(bench, instance, "LARGE", sizes[1]),
  ];
  const size = sizes.map((each) => each.toLocaleString("en")).join(" → ");
  bench.growth(`retire the agent of ${size} queued tasks`, small.retire, large.retire, 10);
  bench.growth(`cancel a task with ${size} sub-tasks`, small.cancel, large.cancel, 10);
}

async function measure(
  bench: Bench,
  instance: Instance,
  key: string,
  count: number,
): Promise<Record<"retire" | "cancel", number>> {
  const { ask, connectAgent } = instance;
  await createProject(instance, key);
  for (const handle of ["captain", "engineer"]) await connectAgent(key, handle);
  const task = { project: key, assignee: "engineer", title: "One of many" };
  const { id: parent } = await ask<{ id: string }>(CREATE, { input: task });
  await inParallel(count, 8, () => ask(CREATE, { input: { ...task, parent } }));
  const counted = async (filter: string): Promise<number> =>
    (
      await ask<{ tasks: { totalCount: number } }>(
        `{ project(key: "${key}") { tasks(${filter}) { totalCount } } }`,
      )
    ).tasks.totalCount;

  const { agent } = await ask<{ agent: { id: string } }>(
    `{ project(key: "${key}") { agent(handle: "engineer") { id } } }`,
  );
  const tasks = `${count.toLocaleString("en")} tasks`;
  const retire = await besideOthers(bench, instance, `reassigns ${tasks}`, () =>
    ask(`mutation { retireAgent(agent: "${agent.id}") { id } }`),
  );
  assert.equal(await counted('assignee: "captain", kind: WORK'), count + 1);
  const cancel = await besideOthers(bench, instance, `cancels ${tasks}`, () =>
    ask(`mutation { updateTask(input: { task: "${parent}", status: CANCELLED }) { id } }`),
  );
  assert.equal(await counted("status: [CANCELLED]"), count + 1);
  return { retire, cancel };
}
