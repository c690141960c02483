import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { updateProject } from "@dugout/testkit/runs";
import { expect, it } from "vitest";

const dugout = useDugout();

it("tells a person of each change to their projects' settings, roles and views, and of no other's", async () => {
  const { admin } = dugout;
  const [project, other] = [await dugout.project(), await dugout.project()];
  const ada = await dugout.person(project, "MEMBER");
  const changes = ada.subscribe("subscription { settingsChanged }");
  const counts = [await changes.next()];
  for (const change of [
    () => updateProject(admin, project, { dailyRunLimit: 5 }),
    () => admin.mutate("createView", { project, name: "All", shared: true }, "id"),
    () => admin.createTask({ project, labels: ["new"] }, "id"),
    () => dugout.person(project, "VIEWER"),
    () => admin.mutate("updateAgent", { agent: `${project}/engineer`, name: "Eng" }, "id"),
    () => admin.ask(`mutation { createToken(actor: "${ada.id}", name: "Laptop") { id } }`),
    () => dugout.setRole(project, ada.id, null),
  ]) {
    await updateProject(admin, other, { dailyRunLimit: counts.length });
    await admin.mutate("createView", { project: other, name: `View ${counts.length}`, shared: true }, "id");
    await change();
    counts.push(await changes.next());
  }
  expect(counts).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
});

it("takes an agent's handle wherever it takes its id, with the project's key where several have one", async () => {
  const { admin } = dugout;
  const [project] = [
    await dugout.project({ template: "software" }),
    await dugout.project({ template: "software" }),
  ];
  const rename = (agent, by = admin) =>
    by.mutate("updateAgent", { agent, name: "Eng" }, "handle project { key }");
  const engineer = { handle: "engineer", project: { key: project } };
  expect((await refused(rename("engineer"), "BAD_INPUT")).message).toMatch(/\w+\/engineer/);
  expect(await rename(`${project.toLowerCase()}/@Engineer`)).toEqual(engineer);
  expect(await rename("engineer", await dugout.person(project, "ADMIN"))).toEqual(engineer);
  await refused(rename(`${project}/engineer`, await dugout.person()), "NOT_FOUND");
  await admin.ask(`mutation { createToken(actor: "${project}/engineer", name: "Laptop") { secret } }`);
  expect(await admin.ask(`{ tokens(actor: "${project}/engineer") { name } }`)).toEqual([{ name: "Laptop" }]);
  await admin.mutate("updateGrants", { agent: `${project}/engineer`, workspace: false }, "id");
  await admin.ask(`mutation { retireAgent(agent: "${project}/engineer") { id } }`);
  await admin.ask(`mutation { rehireAgent(agent: "${project}/engineer") { id } }`);
});
