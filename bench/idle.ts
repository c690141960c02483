import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import type { Bench } from "./harness/bench.ts";
import { inParallel } from "./harness/measure.ts";
import { Prose } from "./harness/prose.ts";

const CREATE = "mutation ($input: CreateTaskInput!) { createTask(input: $input) { id } }";
const prose = new Prose();

export default async function idle(bench: Bench): Promise<void> {
  const dugout = await bench.dugout({ DUGOUT_HEARTBEAT_SECONDS: "60" });
  let requests = 0;
  const provider = createServer((_, response) => response.writeHead(500).end(String(++requests)));
  await once(provider.listen(0, "127.0.0.1"), "listening");
  bench.afterwards(() => provider.close());
  const baseUrl = `http://127.0.0.1:${(provider.address() as AddressInfo).port}/v1`;
  await dugout.ask("mutation ($input: CreateCredentialInput!) { createCredential(input: $input) { id } }", {
    input: { name: "Counted", provider: "OPENAI_COMPATIBLE", baseUrl, model: "none" },
  });
  await dugout.ask('mutation { createProject(input: { key: "IDLE", name: "Bench" }) { id } }');
  const { agent } = await dugout.ask<{ agent: { id: string } }>(
    '{ project(key: "IDLE") { agent(handle: "reviewer") { id } } }',
  );
  await dugout.ask(`mutation { updateAgent(input: { agent: "${agent.id}", paused: true }) { id } }`);
  const create = (fields: object) => (index: number) =>
    dugout.ask(CREATE, { input: { project: "IDLE", ...prose.task(index), ...fields } });
  await inParallel(bench.size(1000), 8, create({ assignee: "engineer", cadence: "0 0 29 2 *" }));
  await inParallel(bench.size(5000), 8, create({ assignee: "reviewer" }));

  // Autovacuum comes once a minute, and a node's first heartbeat checks every schedule. Both belong to making the tasks.
  await delay(bench.size(90_000));
  const [seconds, before] = [bench.size(60), processorSeconds(dugout.pid)];
  await delay(seconds * 1000);
  const share = (100 * (processorSeconds(dugout.pid) - before)) / seconds;
  bench.figure(
    "idle with 1,000 standing tasks, 5,000 waiting wakes and a heartbeat a minute",
    share,
    "% of a core",
    1,
  );
  bench.figure("its model calls", requests, "requests", 0);
}

/** Of a process and all its descendants, those that have ended included. */
function processorSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  const parts = [
    ...fields.slice(11, 15).map((ticks) => Number(ticks) / 100),
    ...children.map(Number).map(processorSeconds),
  ];
  return parts.reduce((sum, part) => sum + part, 0);
}
