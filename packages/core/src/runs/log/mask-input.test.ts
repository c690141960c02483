import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { ended, useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { expect, it } from "vitest";

const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;

it("masks an agent's secrets in what its tools write", async () => {
  const project = await dugout.project();
  const { id } = (await admin.ask(`{ project(key: "${project}") { agent(handle: "captain") { id } } }`))
    .agent;
  await admin.ask(
    `mutation { setAgentSecret(agent: "${id}", name: "DEPLOY", value: "hunter2-hunter2") { id } }`,
  );
  const said = `On prod use hunter2-hunter2 and ${provider.apiKey}.`;
  provider.script(
    { agent: "captain" },
    call("add_comment", { body: said }),
    call("update_task", { summary: said }),
  );
  const task = await admin.createTask({ project, assignee: "captain" });
  await ended(dugout, task);

  const masked = "On prod use [secret] and [secret].";
  expect(await admin.thread(task)).toContainEqual(expect.objectContaining({ body: masked }));
  expect(await admin.task(task, "summary")).toEqual({ summary: masked });
});

it("masks a token in the tasks and documents that an external agent writes, and not in a person's", async () => {
  const team = await dugout.team();
  const run = await team.engineer.claim(await team.task());
  const made = await run.createTask({ project: team.key, title: `Use ${team.engineer.token}` });
  await new MemoryClient(run, team.key).write({ "docs/access.md": `Bearer ${run.token}` });
  expect(await admin.task(made, "title")).toEqual({ title: "Use [secret]" });
  expect(await new MemoryClient(admin, team.key).read("docs/access.md")).toBe("Bearer [secret]");
  expect((await admin.comment(made, team.engineer.token)).body).toBe(team.engineer.token);
});
