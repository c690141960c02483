import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { provideProgram } from "@dugout/server/programs";
import { Client } from "@dugout/testkit/client";
import { runSql } from "@dugout/testkit/cluster";
import { startCommand } from "@dugout/testkit/command";
import { TestDugout } from "@dugout/testkit/dugout";
import { ended } from "@dugout/testkit/models";
import { hang, ScriptedProvider } from "@dugout/testkit/provider";
import { Redis } from "ioredis";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";

const provider = new ScriptedProvider();
beforeAll(() => provider.start());
afterAll(() => provider.stop());

async function serverWith(settings = {}) {
  const dugout = await new TestDugout().start(settings);
  onTestFinished(() => dugout.stop());
  await dugout.admin.mutate("createCredential", provider.credential(), "id");
  const project = await dugout.project();
  return {
    dugout,
    work: async () => (await ended(dugout, await dugout.admin.createTask({ project })))[0].status,
  };
}

async function startRedis() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const child = spawn(await provideProgram("redis-server"), [
    "--bind",
    "127.0.0.1",
    "--port",
    `${port}`,
    "--save",
    "",
  ]);
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  child.stdout.on("data", (text) => (output += text));
  await expect.poll(() => output).toContain("Ready to accept");
  return { url: `redis://127.0.0.1:${port}`, kill: () => child.kill("SIGKILL") && once(child, "exit") };
}

it("opens the queue in PostgreSQL only when a hosted agent has a run", async () => {
  const { dugout, work } = await serverWith();
  const schemas = () =>
    runSql(dugout.settings.databaseUrl, "SELECT 1 FROM pg_namespace WHERE nspname = 'bullmq'");
  await (await dugout.team()).task();
  await dugout.advance({ seconds: 15 });
  expect(await schemas()).toHaveLength(0);
  expect(await work()).toBe("NOTHING_TO_DO");
  expect(await schemas()).toHaveLength(1);
});

it("passes jobs through Redis where there is one, and still starts runs when it is gone", async () => {
  const redis = await startRedis();
  const { work } = await serverWith({ redisUrl: redis.url });
  expect(await work()).toBe("NOTHING_TO_DO");
  const client = new Redis(redis.url);
  const [events = ""] = await client.keys("{dugout}:runs-*:events");
  await expect.poll(async () => (await client.xrange(events, "-", "+")).flat(2)).toContain("completed");
  client.disconnect();

  await redis.kill();
  expect(await work()).toBe("NOTHING_TO_DO");
});

it("runs a model from the bundled command, and again after the process is killed in the middle", async () => {
  const env = { DUGOUT_LEASE_SECONDS: "3" };
  const first = await startCommand({ env });
  onTestFinished(async () => void (await first.kill()));
  const before = new Client(first, first.adminToken);
  await before.mutate("createCredential", provider.credential(), "id");
  await before.mutate("createProject", { key: "KILL", name: "Killed" }, "id");
  provider.script({ task: "KILL-1" }, hang);
  await before.createTask({ project: "KILL" });
  await expect.poll(() => provider.requestsOf({ task: "KILL-1" })).toHaveLength(1);
  await first.kill();

  provider.script({ task: "KILL-1" }, "Back.");
  const second = await startCommand({ env, dataDir: first.dataDir });
  onTestFinished(async () => void (await second.stop()));
  const admin = new Client(second, second.adminToken);
  await expect.poll(async () => (await admin.runs("KILL-1"))[0].status).toBe("SUCCEEDED");
  expect((await admin.runs("KILL-1")).at(-1).error).toBe("The server went away while it ran.");
});
