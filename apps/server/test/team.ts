import { Client } from "@dugout/testkit/client";
import { startNode } from "@dugout/testkit/nodes";
import { call, ScriptedProvider } from "@dugout/testkit/provider";
import { expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";

/** Starts a node with these settings, and connects a scripted model. */
export async function startTeam(env) {
  const provider = new ScriptedProvider();
  const [node] = await Promise.all([startNode(env), provider.start()]);
  const admin = new Client({ url: node.url, WebSocket, onStop: onTestFinished }, node.adminToken);
  onTestFinished(async () => void (await Promise.all([node.stop(), provider.stop()])));
  await admin.mutate("createCredential", provider.credential(), "id");
  await admin.mutate("createProject", { key: "WEB", name: "Web" }, "id");

  /** An agent answers a new task, and a subscriber hears it. */
  async function work(words: string) {
    const { eventCursor } = await admin.ask('{ project(key: "WEB") { eventCursor } }');
    const events = admin.subscribe(
      `subscription { taskEvents(project: "WEB", after: "${eventCursor}") { entry { ... on Comment { body } } } }`,
    );
    provider.script({ agent: "engineer" }, call("add_comment", { body: words }));
    await admin.createTask({ project: "WEB", assignee: "engineer" });
    expect(await events.next(({ entry }) => entry?.body === words)).toBeDefined();
  }
  return { node, admin, work };
}

/** Runs also start when the queue fails, so only the log tells that it worked. */
export function expectQuiet(...nodes) {
  expect(nodes.map((node) => node.output()).join("")).not.toMatch(/"level":[45]0|Warning/);
}
