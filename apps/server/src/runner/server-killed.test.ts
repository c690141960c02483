import { Client } from "@dugout/testkit/client";
import { CodeTeam, commitScript, plainRemote } from "@dugout/testkit/code";
import { removeTemporaryFolders, startCommand } from "@dugout/testkit/command";
import { held, Laptop, sh } from "@dugout/testkit/laptop";
import { ended } from "@dugout/testkit/models";
import { call, ScriptedProvider } from "@dugout/testkit/provider";
import { afterAll, expect, onTestFinished, test } from "vitest";

afterAll(removeTemporaryFolders);

test("a server that is killed in mid-run loses no commit, and nothing starts twice", {
  timeout: 600_000,
}, async () => {
  const provider = new ScriptedProvider();
  let [server, remote] = await Promise.all([startCommand(), plainRemote(), provider.start()]);
  const admin = new Client(server, server.adminToken);
  const laptop = await new Laptop(server, provider).install("claude");
  onTestFinished(async () => {
    for (const each of [laptop.command, server]) await each.kill();
    await provider.stop();
  });
  const runner = await laptop.pair(admin);
  const team = await new CodeTeam(admin, provider).start({ url: remote.url });
  await admin.ask("mutation ($input: GiveAgentInput!) { giveAgentToRunner(input: $input) { id } }", {
    input: { agent: team.ids.engineer, runner, program: "claude" },
  });
  const task = await team.task();
  const [commit, open] = [held(sh(commitScript("a.txt", "one"))), held(call("open_pull_request"))];
  const results = await team.begin(task, commit.step, open.step);
  await commit.reached;
  await server.kill();
  commit.release();
  await open.reached;
  open.release();
  server = await startCommand({ dataDir: server.dataDir, args: ["--port", new URL(server.url).port] });

  expect(await ended({ admin }, task)).toMatchObject([{ status: "SUCCEEDED" }]);
  expect(results[1]).toContain("is open");
  expect(await remote.git("show", `dugout/${task.toLowerCase()}:a.txt`)).toBe("one");
  expect(provider.requestsOf({ task, step: 0 })).toHaveLength(1);
  expect(await team.log(task)).toMatch(/→ Bash[\s\S]*→ open_pull_request/);
  expect(await laptop.command.stop()).toBe(0);
  await server.stop();
});
