import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@dugout/testkit/client";
import { emptyDatabase } from "@dugout/testkit/cluster";
import { runCommand, temporaryFolder } from "@dugout/testkit/command";
import { upload } from "@dugout/testkit/files";
import { ended, settled } from "@dugout/testkit/models";
import { startNode } from "@dugout/testkit/nodes";
import { call, ScriptedProvider } from "@dugout/testkit/provider";
import { startReceiver } from "@dugout/testkit/receiver";
import { startNginx, startRedis } from "@dugout/testkit/services";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterAll, beforeAll, expect, inject, it } from "vitest";
import { WebSocket } from "ws";

const RULE = "Write dates as year, month, day.";
const provider = new ScriptedProvider();
const cleanups: (() => unknown)[] = [];
let env, redis, api, both, nginx, admin: Client;

// People reach an API-only node through nginx and TLS, so every run happens on the other node.
beforeAll(async () => {
  redis = await startRedis();
  env = {
    DUGOUT_DATABASE_URL: await emptyDatabase(inject("clusterUrl")),
    DUGOUT_REDIS_URL: redis.url,
    DUGOUT_LEASE_SECONDS: "12",
  };
  [api, both] = await Promise.all([
    startNode({ ...env, DUGOUT_ROLE: "api" }),
    startNode(env),
    provider.start(),
  ]);
  nginx = await startNginx([api.url]);
  const ca = readFileSync(nginx.certificate);
  const earlier = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ connect: { ca } }));
  cleanups.push(() => setGlobalDispatcher(earlier));
  class TrustingSocket extends WebSocket {
    constructor(url, protocols) {
      super(url, protocols, { ca });
    }
  }
  admin = new Client(
    { url: nginx.url, WebSocket: TrustingSocket, onStop: (cleanup) => cleanups.push(cleanup) },
    api.adminToken,
  );
  await admin.mutate("createCredential", provider.credential(), "id");
  await admin.mutate("createProject", { key: "WEB", name: "Web" }, "id");
});

afterAll(async () => {
  for (const cleanup of cleanups) await cleanup();
  await Promise.all([api.stop(), both.stop(), nginx.stop(), provider.stop()]);
  await redis.kill();
  expect(api.output() + both.output()).not.toMatch(
    new RegExp(`"level":50|${provider.apiKey}|${api.adminToken}`),
  );
});

const direct = (node) => new Client(node, node.adminToken);
const metric = async (node, name) => {
  const response = await fetch(`${node.url}/metrics`, {
    headers: { authorization: `Bearer ${node.adminToken}` },
  });
  return Number(new RegExp(`^${name} (\\S+)`, "m").exec(await response.text())?.[1]);
};

it("learns a rule with the client behind nginx and the agents on another node", async () => {
  const receiver = await startReceiver(admin, { project: "WEB" });
  cleanups.push(receiver.stop);
  receiver.status = 502;
  const events = admin.subscribe(
    'subscription { taskEvents(project: "WEB", after: "0") { entry { ... on Comment { body } } } }',
  );
  const said = (body) => events.next((event) => event.entry?.body === body);

  provider.script(
    { agent: "engineer", task: "WEB-1" },
    call("add_comment", { body: "@admin is 7/1/2030 right?" }),
  );
  const task = await admin.createTask({ project: "WEB", assignee: "engineer" });
  await said("@admin is 7/1/2030 right?");
  await settled({ admin }, task);
  provider.script({ agent: "engineer", task: task.key }, call("update_task", { status: "DONE" }));
  provider.script({ agent: "coach" }, async () => {
    const add = { agent: "engineer", text: RULE, addsCheck: false, evidence: [(await correction).id] };
    return call("submit_review", { summary: "The format was corrected.", rules: [{ add }] });
  });
  const correction = admin.comment(task, "No: 2030-01-07.");
  await said("The format was corrected.");

  const next = await admin.createTask({ project: "WEB", assignee: "engineer" });
  await ended({ admin }, next);
  expect(provider.requestsOf({ task: next.key })[0].system).toContain(RULE);

  expect(receiver.messages).toEqual([]);
  receiver.status = 200;
  await expect
    .poll(() => receiver.messages.map(({ type }) => type).sort())
    .toEqual(["inbox.done", "inbox.lesson", "inbox.question"]);
});

it("clones and pushes through nginx, and the other node serves the result", async () => {
  const clone = temporaryFolder();
  const git = (...args) =>
    promisify(execFile)("git", ["-c", "user.name=Owner", "-c", "user.email=owner@example.com", ...args], {
      cwd: clone,
      env: { ...process.env, GIT_SSL_CAINFO: nginx.certificate },
    });
  await git("clone", `${nginx.url.replace("//", `//git:${admin.token}@`)}/memory.git`, ".");
  writeFileSync(join(clone, "projects/web/custom-prompt.md"), "Be brief.\n");
  await git("commit", "-am", "Shorten the Custom Prompt");
  await git("push");
  const { customPrompt } = await direct(both).ask('{ project(key: "WEB") { customPrompt { content } } }');
  expect(customPrompt.content).toBe("Be brief.\n");
});

it("serves on one node a file that was uploaded to another", async () => {
  const { url } = await upload(admin, "WEB", "notes.txt", "x".repeat(3_000_000));
  expect((await (await fetch(both.url + url)).text()).length).toBe(3_000_000);
});

it("streams SSE through nginx, and signs in with a Secure cookie", async () => {
  const query = encodeURIComponent("subscription { inbox { openCount } }");
  const stream = await fetch(`${nginx.url}/graphql?query=${query}`, {
    headers: { authorization: `Bearer ${admin.token}`, accept: "text/event-stream" },
  });
  for await (const piece of stream.body as any) if (Buffer.from(piece).includes("openCount")) break;

  const link = await admin.ask('mutation { createSignInLink(person: "owner") { url } }');
  const signedIn = await fetch(`${nginx.url}/auth/link`, {
    method: "POST",
    headers: { origin: nginx.url, "content-type": "application/json" },
    body: JSON.stringify({ token: link.url.split("#token=")[1] }),
  });
  expect(signedIn.headers.get("set-cookie")).toMatch(/HttpOnly.*Secure/);
});

it("closes a socket on one node when its token is revoked on another", async () => {
  const { id, secret } = await admin.ask(
    'mutation { createToken(actor: "owner", name: "short") { id secret } }',
  );
  const inbox = new Client(both, secret).subscribe("subscription { inbox { openCount } }");
  await inbox.next();
  await admin.ask(`mutation { revokeToken(id: "${id}") }`);
  await expect(new Client(both, secret).ask("{ viewer { id } }")).rejects.toMatchObject({
    code: "UNAUTHENTICATED",
  });
  await expect(inbox.ended()).rejects.toThrow("UNAUTHENTICATED");
});

it("refuses a node with another secret key", async () => {
  const args = ["start", "--port", "0", "--data-dir", temporaryFolder()];
  const { code, output } = await runCommand(args, { env: { ...env, DUGOUT_SECRET_KEY: "another" } });
  expect([code, output]).toEqual([1, expect.stringContaining("the same DUGOUT_SECRET_KEY")]);
});

it("delays work and events while Redis is away, and loses none", async () => {
  const { eventCursor } = await admin.ask('{ project(key: "WEB") { eventCursor } }');
  const events = admin.subscribe(
    `subscription { taskEvents(project: "WEB", after: "${eventCursor}") { run { status } task { title } } }`,
  );
  await redis.kill();
  await admin.createTask({ project: "WEB", title: "Without Redis" });
  await events.next(({ run, task }) => task.title === "Without Redis" && run?.status === "NOTHING_TO_DO");
  await redis.start();
});

it("lets a run finish on SIGTERM, and leaves the next to a worker that serves no API", async () => {
  let answer;
  provider.script({ agent: "reviewer" }, () => new Promise((resolve) => (answer = resolve)));
  const task = await admin.createTask({ project: "WEB", assignee: "reviewer" });
  await expect.poll(() => answer).toBeDefined();
  expect(await metric(api, "dugout_runs_running")).toBe(1);

  const exited = both.stop("SIGTERM");
  await expect
    .poll(() =>
      fetch(`${both.url}/readyz`).then(
        ({ ok }) => ok,
        () => false,
      ),
    )
    .toBe(false);
  answer("Finished in time.");
  expect(await exited).toBe(0);
  expect(await admin.runs(task)).toMatchObject([{ status: "SUCCEEDED" }]);

  const next = await admin.createTask({ project: "WEB", assignee: "engineer" });
  both = await startNode({ ...env, DUGOUT_ROLE: "worker" });
  expect(both.link).toBeUndefined();
  await expect.poll(async () => (await admin.runs(next))[0].status).toBe("NOTHING_TO_DO");
  expect((await fetch(`${both.url}/graphql`)).status).toBe(404);
  expect((await fetch(`${both.url}/readyz`)).status).toBe(200);
});
