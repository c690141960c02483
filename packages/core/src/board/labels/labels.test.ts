import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { expect, it } from "vitest";

const dugout = useDugout();
const names = async (answer) => (await answer).labels.map(({ name }) => name);
const LABELS = "key labels { id name }";

it("makes a label once, whatever its letter case, for people and for agents", async () => {
  const { admin } = dugout;
  const team = await dugout.team();
  const made = await Promise.all(["Bug", "bug", "BUG "].map((name) => team.task({ labels: [name, name] })));
  const [bug] = await names(admin.ask(`{ project(key: "${team.key}") { labels { name } } }`));
  const run = await team.engineer.claim(made[0]);
  expect(run.briefing).toContain(`Labels: ${bug}`);
  expect(await names(run.updateTask(made[0], { addLabels: ["Ärger", "bUg"] }, LABELS))).toEqual([
    "Ärger",
    bug,
  ]);
  expect(
    await names(admin.updateTask(made[0], { removeLabels: ["ärger", "unknown"], version: 1 }, LABELS)),
  ).toEqual([bug]);
  expect((await admin.thread(made[0])).at(-1)).toMatchObject({
    field: "LABELS",
    before: `Ärger, ${bug}`,
    after: bug,
  });
  expect(await names(admin.ask(`{ project(key: "${team.key}") { labels { name } } }`))).toEqual([
    "Ärger",
    bug,
  ]);

  for (const input of [
    { addLabels: [" "] },
    { addLabels: ["a, b"] },
    { addLabels: ["x"], removeLabels: ["X"] },
  ])
    await refused(admin.updateTask(made[0], input), "BAD_INPUT");
  await refused(
    admin.updateTask(made[0], { addLabels: Array.from({ length: 20 }, (_, n) => `l${n}`) }),
    "TOO_LARGE",
  );
});

it("renames a label on its tasks and in views, and deletes it from all its tasks", async () => {
  const { admin } = dugout;
  const project = await dugout.project();
  const task = await admin.createTask({ project, labels: ["Bug", "Design"] }, LABELS);
  const label = task.labels[0].id;
  const view = await admin.mutate("createView", { project, name: "Bugs", filter: { labels: ["bug"] } }, "id");
  await refused(admin.mutate("updateLabel", { label, name: "design" }, "id"), "CONFLICT");
  expect(await admin.mutate("updateLabel", { label, name: "Fault", colour: "PINK" }, "colour")).toEqual({
    colour: "PINK",
  });
  expect(await admin.ask(`{ view(id: "${view.id}") { tasks { nodes { labels { name } } } } }`)).toEqual({
    tasks: { nodes: [{ labels: [{ name: "Design" }, { name: "Fault" }] }] },
  });
  await admin.ask(`mutation { deleteLabel(label: "${label}") { id } }`);
  expect(await names(admin.updateTask(task, { addLabels: ["New"] }, LABELS))).toEqual(["Design", "New"]);
});

it("keeps a view working when the agent and the person that it names get new handles", async () => {
  const { admin } = dugout;
  const [team, other] = [await dugout.team(), await dugout.team()];
  const person = await dugout.person(team.key, "MEMBER");
  const task = await person.createTask({ project: team.key, assignee: "engineer", status: "BACKLOG" });
  const save = (project, filter) => admin.mutate("createView", { project, name: "Theirs", filter }, "id");
  const view = await save(team.key, { assignee: "@Engineer", creator: person.handle });
  const elsewhere = await save(other.key, { assignee: "engineer" });
  await admin.mutate("updateAgent", { agent: team.engineer.id, handle: "builder" }, "id");
  await admin.mutate("updatePerson", { person: person.id, handle: "renamed" }, "id");
  const read = ({ id }) =>
    admin.ask(`{ view(id: "${id}") { filter { assignee creator } tasks { nodes { key } } } }`);
  expect(await read(view)).toEqual({
    filter: { assignee: "builder", creator: "renamed" },
    tasks: { nodes: [{ key: task.key }] },
  });
  expect((await read(elsewhere)).filter.assignee).toBe("engineer");
});

it("keeps a view to its owner until it is shared, and then lets members change it", async () => {
  const project = await dugout.project();
  const [ada, bo, viewer] = await Promise.all(
    ["MEMBER", "MEMBER", "VIEWER"].map((role) => dugout.person(project, role)),
  );
  const seenBy = async (person) =>
    (await person.ask(`{ project(key: "${project}") { views { name } } }`)).views;
  const filter = { dueTo: "P7D", priority: ["HIGH"] };
  const { id: view, ...saved } = await ada.mutate(
    "createView",
    { project, name: "Soon", filter, orderBy: "DUE" },
    "id orderBy filter { dueTo priority }",
  );
  expect(saved).toEqual({ orderBy: "DUE", filter });
  await viewer.mutate("createView", { project, name: "Mine" }, "id");
  expect(await seenBy(bo)).toEqual([]);
  await refused(bo.mutate("updateView", { view, name: "Bo's" }, "id"), "NOT_FOUND");
  await refused(ada.mutate("createView", { project, name: "soon" }, "id"), "CONFLICT");
  await refused(ada.mutate("updateView", { view, filter: { creator: "nobody" } }, "id"), "NOT_FOUND");

  await ada.mutate("updateView", { view, shared: true }, "id");
  await bo.mutate("updateView", { view, name: "This week" }, "id");
  expect(await seenBy(viewer)).toEqual([{ name: "Mine" }, { name: "This week" }]);
  await refused(bo.mutate("updateView", { view, shared: false }, "id"), "FORBIDDEN");
  await bo.ask(`mutation { deleteView(view: "${view}") { id } }`);
  expect(await seenBy(ada)).toEqual([]);
});
