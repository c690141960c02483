import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { ended, settled } from "@dugout/testkit/models";
import { ScriptedProvider } from "@dugout/testkit/provider";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
const provider = new ScriptedProvider();
beforeAll(() => provider.start().then(() => {}));
afterAll(() => provider.stop());
afterEach(async () => {
  for (const { id } of await admin.ask("{ credentials { id } }")) await remove(id);
});

const REVOKED = { apiKey: "sk-revoked-0123456789" };
const create = async (name, fields = {}) =>
  (await admin.mutate("createCredential", provider.credential({ name, model: name, ...fields }), "id")).id;
const update = (credential, fields) =>
  admin.mutate("updateCredential", { credential, ...fields }, "fallback { name }");
const remove = (id) => admin.ask(`mutation { deleteCredential(id: "${id}") }`);
const defaults = async () =>
  (await admin.ask("{ credentials { name isDefault } }"))
    .filter((each) => each.isDefault)
    .map((each) => each.name);
const modelsOf = (task) => [
  ...new Set(provider.requestsOf({ task: task.key }).map(({ body }) => body.model)),
];

/** A task for an engineer, for whom the models that are named fail with this error. */
async function work(error?, failing = ["main"], engineer = {}) {
  const project = await dugout.project();
  const { agent } = await admin.ask(`{ project(key: "${project}") { agent(handle: "engineer") { id } } }`);
  await admin.mutate("updateAgent", { agent: agent.id, ...engineer }, "id");
  provider.script({ task: `${project}-1` }, ({ body }) =>
    error && failing.includes(body.model) ? { error } : "Done.",
  );
  return admin.createTask({ project, assignee: "engineer", status: "TODO" });
}

it("has exactly one default, which an admin can move", async () => {
  const [first, second] = [await create("first"), await create("second")];
  expect(await defaults()).toEqual(["first"]);
  await update(second, { isDefault: true });
  await update(second, { isDefault: true });
  await update(first, { isDefault: false });
  await refused(update(second, { isDefault: false }), "BAD_INPUT");
  const task = await work();
  await settled(dugout, task);
  expect(modelsOf(task)).toEqual(["second"]);
  const third = await create("third", { isDefault: true });
  expect(await defaults()).toEqual(["third"]);
  await remove(third);
  expect(await defaults()).toEqual(["first"]);
});

it("starts the waiting work on a key that is connected after the default was refused", async () => {
  await create("main", REVOKED);
  const task = await work();
  await ended(dugout, task);
  await create("aside", { isDefault: false });
  expect((await admin.task(task, "waitingOn")).waitingOn).toBe("CONNECTION");
  await create("new");
  expect((await ended(dugout, task, 2))[1].status).toBe("SUCCEEDED");
  expect(modelsOf(task)).toEqual(["new"]);
});

const DOWN = { status: 503, body: "Down", headers: { "retry-after": "0" } };

it.each([
  ["spent", { status: 402, body: "No credit" }],
  ["rate limited", { status: 429, body: "Slow down", headers: { "retry-after": "200" } }],
  ["down", DOWN],
])("uses the fallback and its model while a credential is %s, and then returns", async (state, error) => {
  const main = await create("main");
  await update(main, { fallback: await create("spare", { provider: "OPENAI" }) });
  const task = await work(error, ["own"], { model: "own" });
  expect((await ended(dugout, task, 2)).map((run) => run.status)).toEqual(["FAILED", "SUCCEEDED"]);
  expect(modelsOf(task)).toEqual(["own", "spare"]);

  if (state === "spent") await admin.mutate("checkCredential", { credential: main }, "ok");
  else await dugout.advance({ seconds: 301 });
  const next = await work();
  await ended(dugout, next);
  expect(modelsOf(next)).toEqual(["main"]);
});

it("counts an attempt when the fallback is down too", async () => {
  const [main, spare] = [await create("main"), await create("spare")];
  await update(main, { fallback: spare });
  await update(spare, { fallback: main });
  const task = await work(DOWN, ["main", "spare"]);
  await ended(dugout, task, 2);
  expect(JSON.stringify((await admin.thread(task)).at(-1))).toContain("retried in 1 min");
});

it("takes only another credential as a fallback, and forgets one that is deleted", async () => {
  const [main, spare] = [await create("main"), await create("spare")];
  await refused(update(main, { fallback: main }), "BAD_INPUT");
  await update(main, { fallback: spare });
  expect(await update(main, { name: "Main" })).toEqual({ fallback: { name: "spare" } });
  await remove(spare);
  expect(await update(main, {})).toEqual({ fallback: null });
  await refused(update(main, { fallback: spare }), "NOT_FOUND");
});
