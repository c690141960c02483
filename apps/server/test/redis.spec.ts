import { openRedis } from "@dugout/runtime/redis";
import { emptyDatabase } from "@dugout/testkit/cluster";
import { runCommand, temporaryFolder } from "@dugout/testkit/command";
import { startNode } from "@dugout/testkit/nodes";
import { freePort, startRedis } from "@dugout/testkit/services";
import { expect, inject, it, onTestFinished } from "vitest";
import { expectQuiet, startTeam } from "./team.ts";

async function redis(settings, password = "") {
  const server = await startRedis(settings);
  const client = openRedis(server.url.replace("//", `//:${password}@`), {}).on("error", () => {});
  onTestFinished(async () => {
    client.disconnect();
    await server.kill();
  });
  return { ...server, client };
}

/** With leases this long no sweep comes in time, so only Redis can carry the work to the worker and its answer back. */
async function twoNodes(redisUrl) {
  const env = {
    DUGOUT_DATABASE_URL: await emptyDatabase(inject("clusterUrl")),
    DUGOUT_REDIS_URL: redisUrl,
    DUGOUT_LEASE_SECONDS: "3600",
  };
  const worker = await startNode({ ...env, DUGOUT_ROLE: "worker" });
  onTestFinished(() => worker.stop());
  return { env, worker, ...(await startTeam({ ...env, DUGOUT_ROLE: "api" })) };
}

const refusal = async (env) =>
  (await runCommand(["start", "--port", "0", "--data-dir", temporaryFolder()], { env })).output;

it("spreads work over a Redis Cluster, and names the scheme that it needs", async () => {
  const bus = [await freePort(), await freePort()];
  const [one, two] = await Promise.all(
    bus.map((port) => redis(`cluster-enabled yes\ncluster-port ${port}\nrequirepass p@ss`, "p%40ss")),
  );
  await one.client.call("CLUSTER", "ADDSLOTSRANGE", 0, 8191);
  await two.client.call("CLUSTER", "ADDSLOTSRANGE", 8192, 16383);
  await one.client.call("CLUSTER", "MEET", "127.0.0.1", two.port, bus[1]);
  for (const { client } of [one, two])
    await expect.poll(() => client.cluster("INFO")).toContain("cluster_state:ok");

  const address = `:p%40ss@127.0.0.1:${one.port}`;
  const { env, node, worker, work } = await twoNodes(`redis+cluster://${address}?addr=127.0.0.1:${two.port}`);
  await work("Through the cluster");
  expectQuiet(node, worker);

  expect(await refusal({ ...env, DUGOUT_REDIS_URL: `redis://${address}` })).toContain("redis+cluster://");
  expect(await refusal({ ...env, DUGOUT_SECRET_KEY: "another" })).toContain("the same DUGOUT_SECRET_KEY");
});

it("follows the master that the sentinels name", async () => {
  const master = await redis("repl-diskless-sync-delay 0");
  const replica = await redis(`replicaof 127.0.0.1 ${master.port}`);
  await expect.poll(() => master.client.info("replication")).toContain("state=online");
  const sentinel = await redis(
    `sentinel monitor board 127.0.0.1 ${master.port} 1\nsentinel down-after-milliseconds board 1000`,
  );
  const { node, worker, work } = await twoNodes(`redis+sentinel://127.0.0.1:${sentinel.port}?master=board`);
  await work("Before the failover");
  expectQuiet(node, worker);

  await master.kill();
  await expect.poll(() => replica.client.info("replication")).toContain("role:master");
  const listeners = async () => {
    const [channel] = await replica.client.pubsub("CHANNELS", "dugout:*");
    return channel && (await replica.client.pubsub("NUMSUB", channel))[1];
  };
  await expect.poll(listeners).toBe(2);
  await work("After the failover");
});
