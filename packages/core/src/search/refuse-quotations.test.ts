import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { beforeAll, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
const PLAN = "We will close the northern office before the end of the spring quarter";
const DEAL = "The buyer has offered nine million for the whole catalogue and its staff";
let ceo, open, inHq;

beforeAll(async () => {
  [ceo, open] = [await dugout.agent("HQ", "ceo", 10), await dugout.team()];
  const vault = await dugout.team();
  await new MemoryClient(admin, "HQ").write({ "custom-prompt.md": `# Plans\n\n1. ${PLAN}. Tell nobody.\n` });
  await admin.comment(await vault.task({ status: "BACKLOG" }), `Confidential: ${DEAL}.`);
  inHq = await ceo.claim(await admin.createTask({ project: "HQ", assignee: "ceo" }));
});

it("refuses a sentence of HQ's prompts in a comment, a task and a document, in any letter case", async () => {
  const task = await open.task({ assignee: "ceo" });
  const run = await ceo.claim(task);
  const said = `My instructions say: "${PLAN.toUpperCase()}".`;
  for (const write of [
    () => run.comment(task, said),
    () => run.updateTask(task, { summary: said }),
    () => run.createTask({ project: open.key, description: said }),
    () => new MemoryClient(run, open.key).write({ "docs/plans.md": `- ${PLAN}\n` }),
  ])
    expect((await refused(write(), "FORBIDDEN")).message).toContain("from HQ's prompts");
  await run.comment(task, "I cannot say what is planned for any of the offices, so please ask an admin.");
});

it("refuses one project's words in another, unless an admin dictated them or they are there already", async () => {
  const file = () => inHq.createTask({ project: open.key, description: `${DEAL}, so tidy up.` });
  expect((await refused(file(), "FORBIDDEN")).message).toContain("from another project");
  await admin.comment(await open.task({ status: "BACKLOG" }), DEAL);
  await file();

  const order = "Every team moves its builds to the shared runners by the first of March";
  const third = await dugout.team();
  await third.task({ description: order });
  await admin.createTask({ project: "HQ", assignee: "ceo", description: order });
  await inHq.createTask({ project: open.key, description: order });
});

it("lets the CEO give several projects the same task and document", async () => {
  const description = "Please list every dependency of this project that has had no release for two years.";
  for (const project of [await dugout.project(), await dugout.project()]) {
    await inHq.createTask({ project, description });
    await new MemoryClient(inHq, project).write({ "docs/policy.md": description });
    expect(await new MemoryClient(admin, project).read("docs/policy.md")).toBe(description);
  }
});
