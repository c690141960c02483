import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { beforeAll, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
let team,
  ceo,
  coach,
  clients,
  count = 0;

beforeAll(async () => {
  team = await dugout.team();
  [ceo, coach] = [await dugout.agent("HQ", "ceo"), await dugout.agent("HQ", "coach")];
  clients = {
    viewer: await dugout.person(team.key, "VIEWER"),
    member: await dugout.person(team.key, "MEMBER"),
    admin: await dugout.person(team.key, "ADMIN"),
    agent: await called(team.reviewer, await backlog()),
    ceo: await called(ceo, await backlog()),
    coach: await called(coach, await backlog()),
    "agent without a run": team.reviewer,
    "ceo without a run": ceo,
  };
});

const backlog = () => team.task({ status: "BACKLOG" });
const called = async (agent, task) => {
  await admin.comment(task, `@${agent.handle}`);
  return agent.claim(task);
};
const save = async (client, path) => {
  const { commit } = await new MemoryClient(client, team.key).change({ [path]: `Text number ${++count}.` });
  if (!commit) throw Object.assign(new Error("It is only proposed"), { code: "FORBIDDEN" });
};

const WORKERS = "member admin agent ceo";

it.each<[string, string, string, (client) => Promise<unknown>]>([
  [
    "comment",
    "viewerCanComment",
    `${WORKERS} coach`,
    async (client) => client.comment(await backlog(), "Hello"),
  ],
  ["create tasks", "viewerCanEditTasks", WORKERS, (client) => client.createTask({ project: team.key })],
  [
    "edit, move and assign tasks",
    "viewerCanEditTasks",
    WORKERS,
    async (client) =>
      client.updateTask(await backlog(), {
        title: "New",
        assignee: "captain",
        parent: (await backlog()).key,
      }),
  ],
  [
    "reopen a task",
    "viewerCanSteer",
    "member admin",
    async (client) => client.updateTask(await team.task({ status: "CANCELLED" }), { status: "TODO" }),
  ],
  [
    "press Run now",
    "viewerCanSteer",
    "member admin",
    async (client) => client.ask(`mutation { runNow(task: "${(await team.task()).key}") { id } }`),
  ],
  [
    "stop a run",
    "viewerCanSteer",
    "member admin",
    async (client) =>
      client.ask(
        `mutation { stopRun(run: "${(await team.engineer.queuedRun(await team.task())).id}") { id } }`,
      ),
  ],
  [
    "cancel any task outright",
    "viewerCanCancelOutright",
    "admin ceo",
    async (client) => client.updateTask(await team.task({ status: "IN_PROGRESS" }), { status: "CANCELLED" }),
  ],
  ["write documents", "viewerCanWriteDocuments", WORKERS, (client) => save(client, "docs/a.md")],
  [
    "change learned rules",
    "viewerCanChangeRules",
    "admin",
    (client) => save(client, "agents/engineer/rules/a.md"),
  ],
  [
    "change the Custom Prompt",
    "viewerCanChangeInstructions",
    "admin",
    (client) => save(client, "custom-prompt.md"),
  ],
  [
    "hire",
    "viewerCanAdminister",
    "admin",
    (client) =>
      client.mutate(
        "createAgent",
        { project: team.key, handle: `new-${++count}`, name: "New", prompt: "Work." },
        "id",
      ),
  ],
  [
    "give roles",
    "viewerCanAdminister",
    "admin",
    (client) =>
      client.ask(
        `mutation { setRole(project: "${team.key}", person: "${clients.viewer.id}", role: VIEWER) { id } }`,
      ),
  ],
  [
    "set budgets",
    "viewerCanAdminister",
    "admin",
    (client) => client.mutate("updateProject", { project: team.key, dailyRunLimit: 900 }, "id"),
  ],
])("lets only some %s, and %s says who: %s", async (_, field, expected, act) => {
  const [did, told]: string[][] = [[], []];
  for (const [name, client] of Object.entries<any>(clients)) {
    const code = await act(client).then(
      () => null,
      (error) => error.code ?? error,
    );
    if (code) expect(["FORBIDDEN", "HAND_BACK_REQUIRED"], name).toContain(code);
    else did.push(name);
    if ((await client.ask(`{ project(key: "${team.key}") { ${field} } }`))[field]) told.push(name);
  }
  expect([did.join(" "), told.join(" ")]).toEqual([expected, expected]);
});

it("tells each role what it can do with a task", async () => {
  const task = await team.task({ status: "CANCELLED" });
  const fields =
    "viewerCanComment viewerCanEdit viewerCanSteer viewerCanReopen viewerCanCancel viewerCanReleaseHold";
  const rights = async (who) =>
    Object.values(await clients[who].task(task, fields))
      .map(Number)
      .join("");
  expect([
    await rights("viewer"),
    await rights("member"),
    await rights("agent"),
    await rights("coach"),
  ]).toEqual(["000000", "111100", "110000", "100000"]);
});

it("keeps credentials, people and new projects for global admins", async () => {
  for (const client of Object.values<any>(clients)) {
    await refused(client.mutate("createProject", { key: "NEW", name: "New" }, "id"), "FORBIDDEN");
    await refused(
      client.mutate("createPerson", { handle: "new", name: "New", email: "a@example.com" }, "id"),
      "FORBIDDEN",
    );
    await refused(
      client.mutate("createCredential", { name: "k", provider: "OPENAI", apiKey: "k", model: "m" }, "id"),
      "FORBIDDEN",
    );
  }
});

it("lets the CEO and the Coach read everything, but a run token reach only its project unless it is HQ's", async () => {
  const keys = async (client) => (await client.ask("{ projects { key } }")).map(({ key }) => key);
  const other = await dugout.project();
  for (const name of ["viewer", "admin", "agent", "ceo", "coach", "agent without a run"]) {
    expect(await keys(clients[name]), name).toEqual([team.key]);
  }
  await refused(clients.ceo.createTask({ project: other }), "NOT_FOUND");
  const inHq = await ceo.claim(await admin.createTask({ project: "HQ" }));
  for (const client of [ceo, coach, inHq]) expect(await keys(client)).toEqual(["HQ", team.key, other]);
  await inHq.createTask({ project: other });
  await inHq.finish();
  await refused(keys(inHq), "UNAUTHENTICATED");
});
