import { refused } from "@dugout/testkit/client";
import { CodeTeam, commitScript, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { settled, useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { afterAll, expect, it } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;
const nameOf = async (task) => (await admin.task(task, "repository { name }")).repository.name;

it("works each task in the repository that it names, and keeps work from being left behind in one", async () => {
  const [site, api] = [
    await plainRemote({ "which.txt": "site\n" }),
    await plainRemote({ "which.txt": "api\n" }),
  ];
  const team = await new CodeTeam(admin, provider).start({ url: site.url });
  await team.connect({ url: api.url, name: "API" });
  await refused(team.connect({ url: api.url, name: "again" }), "CONFLICT");
  await expect(team.task({ repository: "nope" })).rejects.toThrow("Name one of: api, app");
  await admin.ask(
    `mutation { setSetupCommand(project: "${team.key}", repository: "api", command: "echo ready > ~/mark") { id } }`,
  );

  const task = await team.task();
  expect((await team.turn(task, shell("cat which.txt ~/mark")))[0]).toMatch(/^site\n.*No such file/);
  await admin.updateTask(task, { repository: "api" });
  const [seen] = await team.turn(
    task,
    shell(`cat which.txt ~/mark; ${commitScript("a.txt", "a")}`),
    call("create_task", { title: "Same", parent: task, status: "BACKLOG" }),
    call("create_task", { title: "Other", parent: task, status: "BACKLOG", repository: "app" }),
  );
  expect(seen).toContain("api\nready");
  expect(JSON.stringify(provider.requestsOf({ task }).at(-1).body.messages)).toContain(
    "This task is in the repository api",
  );
  const [same, other] = [`${team.key}-2`, `${team.key}-3`];
  expect([await nameOf(same), await nameOf(other)]).toEqual(["api", "app"]);
  await refused(admin.updateTask(task, { repository: "app" }), "CONFLICT");
  await team.pull("merge", task);
  expect([await api.git("show", "main:a.txt"), await site.branches()]).toEqual(["a", ["main"]]);

  const remove = (name: string) =>
    admin.ask(
      `mutation { removeRepository(project: "${team.key}", repository: "${name}") { repositories { name } } }`,
    );
  await expect(remove("app")).rejects.toThrow("Remove the others first");
  await expect(remove("api")).rejects.toThrow("Open tasks are in api");
  await settled(team, task);
  await admin.updateTask(task, { status: "CANCELLED" });
  expect(await remove("api")).toEqual({ repositories: [{ name: "app" }] });
});

it("ships a split feature as one pull request, and tells external agents their repository and branch", async () => {
  const [team, remote] = [await dugout.team(), await plainRemote()];
  await admin.mutate("setRepository", { project: team.key, url: remote.url }, "id");
  const pull = (client, verb: string, task) =>
    client.ask(`mutation { ${verb}PullRequest(task: "${task.key}") { waitingOn } }`);
  const branchOf = (task) => `dugout/${task.key.toLowerCase()}`;
  const feature = await team.task({ assignee: "captain" });
  const parts = await team.captain.work(feature, async (run) => {
    await run.updateTask(feature, { onePullRequest: true });
    const part = (title: string) =>
      run.createTask({ project: team.key, title, parent: feature.key, assignee: "engineer" });
    return [await part("one"), await part("two")];
  });

  for (const [index, part] of parts.entries()) {
    await team.engineer.work(part, async (run) => {
      expect(run.briefing).toContain(
        `The code is at ${remote.url}, and Dugout makes no checkout for you. This task's branch is ${branchOf(part)}, which merges into ${branchOf(feature)}. Start it from ${index === 0 ? "main" : branchOf(feature)}. Push it yourself`,
      );
      expect(run.systemPrompt + run.briefing).not.toMatch(
        /Dugout (fetches and )?pushes|sandbox|task's folder|reply in plain text/,
      );
      await remote.push(branchOf(part), { [`${index}.txt`]: "part" });
      await pull(run, "open", part);
      await run.updateTask(part, { status: "IN_REVIEW" });
    });
    await team.reviewer.work(part, async (run) => {
      expect(run.briefing).not.toContain("Push it yourself");
      await pull(run, "merge", part);
      await run.updateTask(part, { status: "DONE" });
    });
  }
  expect(await remote.git("ls-tree", "--name-only", "main")).toBe("README.md");

  await team.captain.work(feature, async (run) => {
    expect(run.briefing).toContain("Its sub-tasks are merged into its branch");
    await refused(run.updateTask(feature, { status: "DONE" }), "UNMERGED");
    await pull(run, "open", feature);
    await run.updateTask(feature, { status: "IN_REVIEW" });
  });
  expect((await team.reviewer.work(feature, (run) => pull(run, "merge", feature))).waitingOn).toBe("MERGE");
  await admin.mutate("approveTask", { task: feature.key }, "id");
  expect(await remote.git("ls-tree", "--name-only", "main")).toBe("0.txt\n1.txt\nREADME.md");
  expect(await remote.git("rev-list", "--count", "--first-parent", "main")).toBe("2");
});
