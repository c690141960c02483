import { refused } from "@dugout/testkit/client";
import { runSql } from "@dugout/testkit/cluster";
import { useDugout } from "@dugout/testkit/dugout";
import { startReceiver } from "@dugout/testkit/receiver";
import { expect, it } from "vitest";

const dugout = useDugout({ publicUrl: "https://dugout.example" });
const { admin } = dugout;

async function listening(input) {
  const receiver = await startReceiver(admin, input);
  dugout.onStop(receiver.stop);
  return receiver;
}
const backlog = async ({ id }) =>
  (await admin.ask("{ webhooks { id backlog { count lastError } } }")).find((each) => each.id === id).backlog;

it("sends a question once, signed, however many admins get it, and nothing of other projects", async () => {
  const [team, other] = [await dugout.team(), await dugout.team()];
  const second = await dugout.person(team.key, "ADMIN");
  const receiver = await listening({ project: team.key });
  const [task, elsewhere] = [await team.task(), await other.task()];
  await other.engineer.work(elsewhere, (run) => run.comment(elsewhere, "@admin not for this hook"));
  await team.engineer.work(task, (run) => run.comment(task, "@admin which région?"));

  await expect
    .poll(() => receiver.messages)
    .toMatchObject([
      {
        type: "inbox.question",
        data: {
          recipients: ["owner", second.handle],
          url: `https://dugout.example/tasks/${task.key}`,
          task: { key: task.key, assignee: "engineer" },
          entry: { author: "engineer", body: "@admin which région?" },
        },
      },
    ]);
});

it("keeps every event for a receiver that is down, through a restart, and backs off meanwhile", async () => {
  const project = await dugout.project();
  const receiver = await listening({ project, inbox: false, taskEvents: true });
  receiver.status = 503;
  const task = await admin.createTask({ project, status: "BACKLOG" });
  for (const body of ["one", "two", "three"]) await admin.comment(task, body);
  await expect.poll(() => backlog(receiver)).toEqual({ count: 4, lastError: "The receiver answered 503." });
  await dugout.restart();
  expect(receiver.requests).toBeLessThanOrEqual(4);

  receiver.status = 204;
  await dugout.advance({ minutes: 1 });
  await expect.poll(() => backlog(receiver)).toEqual({ count: 0, lastError: null });
  expect(receiver.messages.map(({ data }) => data.cursor).sort()).toEqual(["1", "2", "3", "4"]);
});

it("sends nothing for a write that was refused", async () => {
  const project = await dugout.project();
  const task = await admin.createTask({ project, status: "BACKLOG" });
  const receiver = await listening({ project, taskEvents: true });
  await refused(admin.updateTask(task, { title: "Changed", assignee: "nobody" }), "NOT_FOUND");
  await admin.comment(task, "After");
  await expect.poll(() => receiver.messages.map(({ type }) => type)).toEqual(["task.commented"]);
});

it("keeps a thread's text from pinging or linking in Slack", async () => {
  const team = await dugout.team();
  const receiver = await listening({ project: team.key, format: "SLACK" });
  const task = await team.task({ title: "a > b" });
  await team.engineer.work(task, (run) => run.comment(task, "@admin <!channel> & co\nsecond line"));
  await expect
    .poll(() => receiver.messages[0]?.text.split("\n"))
    .toEqual([
      `<https://dugout.example/tasks/${task.key}|${task.key} a &gt; b>`,
      "@engineer has a question.",
      "> @admin &lt;!channel&gt; &amp; co",
      "> second line",
    ]);
});

it("is for global admins, never shows the address again, and goes with its backlog", async () => {
  const project = await dugout.project();
  const person = await dugout.person(project, "ADMIN");
  await refused(person.mutate("createWebhook", { url: "http://127.0.0.1/", project }, "secret"), "FORBIDDEN");
  await refused(admin.mutate("createWebhook", { url: "file:///tmp/hook" }, "secret"), "BAD_INPUT");

  const receiver = await listening({ project, taskEvents: true });
  receiver.status = 500;
  await admin.createTask({ project });
  expect(await admin.ask("{ webhooks { id origin } }")).toContainEqual({
    id: receiver.id,
    origin: receiver.origin,
  });
  await admin.ask(`mutation { deleteWebhook(id: "${receiver.id}") }`);
  await refused(admin.ask(`mutation { deleteWebhook(id: "${receiver.id}") }`), "NOT_FOUND");
});

it("has a name, sends a test at once, and lists its last tries", async () => {
  const team = await dugout.team();
  const receiver = await startReceiver(dugout.admin, {
    project: team.key,
    name: "Team channel",
    inbox: false,
    taskEvents: true,
  });
  dugout.onStop(receiver.stop);
  const test = () => dugout.admin.ask(`mutation { testWebhook(id: "${receiver.id}") { error } }`);
  const listed = async () =>
    (await dugout.admin.ask("{ webhooks { id name recentDeliveries { type error } } }")).find(
      ({ id }) => id === receiver.id,
    );
  expect([await test(), receiver.messages[0].type]).toEqual([{ error: null }, "test"]);
  await team.task({ status: "BACKLOG" });
  await expect.poll(async () => (await listed()).recentDeliveries).toHaveLength(2);
  receiver.status = 404;
  await test();
  expect(await listed()).toMatchObject({
    name: "Team channel",
    recentDeliveries: [
      { type: "test", error: "The receiver answered 404." },
      { type: "task.created", error: null },
      { type: "test", error: null },
    ],
  });
});

it("drops a month-old backlog that has failed often, though no one message has", async () => {
  const project = await dugout.project();
  const receiver = await listening({ project, inbox: false, taskEvents: true });
  receiver.status = 503;
  await admin.createTask({ project, status: "BACKLOG" });
  await expect.poll(() => backlog(receiver)).toMatchObject({ count: 1, lastError: expect.any(String) });
  const addOld = (from) =>
    runSql(
      dugout.settings.databaseUrl,
      `INSERT INTO "Delivery" SELECT (jsonb_populate_record(one, jsonb_build_object('id', 'old ' || n, 'failures', 3,
        'createdAt', one."createdAt" - interval '31 days', 'dueAt', one."createdAt" - interval '1 day'))).*
      FROM "Delivery" one, generate_series(${from}, ${from + 399}) n WHERE "webhookId" = '${receiver.id}' AND id NOT LIKE 'old%'`,
    );
  await addOld(0);
  await dugout.advance({ seconds: 1 });
  await expect.poll(() => receiver.requests).toBeGreaterThan(1);
  expect((await backlog(receiver)).count).toBe(401);
  await addOld(400);
  await dugout.advance({ seconds: 1 });
  await expect.poll(async () => (await backlog(receiver)).count).toBe(1);
});
