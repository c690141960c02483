import { useDugout } from "@dugout/testkit/dugout";
import { ended, settled, useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { expect, it } from "vitest";

const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;

it("makes none of the calls that a model chose before it heard of a hand-back, and lets it answer in that run", async () => {
  const project = await dugout.project();
  const task = `${project}-1`;
  provider.script(
    { task },
    async () => {
      await admin.ask(`mutation { requestCancellation(task: "${task}", reason: "Do NOT send") { id } }`);
      const calls = [call("add_comment", { body: "Sent." }), call("create_task", { title: "Send more" })];
      return { toolCalls: calls.flatMap((each) => each.toolCalls) };
    },
    call("answer_cancellation", { answer: "WOUND_DOWN", note: "Nothing was sent." }),
    call("finish_run", { outcome: "SUCCEEDED" }),
  );
  await admin.createTask({ project, assignee: "engineer" });
  await expect.poll(async () => (await admin.task(task)).status).toBe("CANCELLED");
  await settled(dugout, task);

  const [first, second] = provider.requestsOf({ task })[1].results;
  expect(first).toMatch(/^CONFLICT: This call was not made[\s\S]*Do NOT send$/);
  expect(second).toContain("not made");
  expect((await admin.thread(task)).flatMap((entry) => entry.body ?? [])).toEqual(["Nothing was sent."]);
  expect((await admin.ask(`{ project(key: "${project}") { tasks { totalCount } } }`)).tasks.totalCount).toBe(
    1,
  );
});

it("tells a reviewer, once and under the run's mark, that a person has sent the task back meanwhile", async () => {
  const project = await dugout.project();
  const task = `${project}-1`;
  provider.script({ task, agent: "engineer" }, call("update_task", { status: "IN_REVIEW" }));
  provider.script(
    { task, agent: "reviewer" },
    async () => {
      provider.script({ task, agent: "engineer" });
      await admin.comment(task, "Amounts need two decimals.", { status: "IN_PROGRESS" });
      const calls = [call("add_comment", { body: "Approved." }), call("update_task", { status: "DONE" })];
      return { toolCalls: calls.flatMap((each) => each.toolCalls) };
    },
    call("add_comment", { body: "I missed the decimals." }),
  );
  await admin.createTask({ project, assignee: "engineer" });
  const comments = async () => (await admin.thread(task)).flatMap((entry) => entry.body ?? []);
  await expect.poll(comments).toContain("I missed the decimals.");
  await settled(dugout, task);

  const { briefing, results } = provider.requestsOf({ task, agent: "reviewer" })[1];
  const [mark] = /## \[\w+\]/.exec(briefing);
  expect(results[0]).toContain(`\n${mark} news\n`);
  expect(results[0]).toContain("\nAmounts need two decimals.");
  expect(results[0]).toContain('"IN_REVIEW" → "IN_PROGRESS"');
  expect(results[1]).toContain("not made");
  expect(await comments()).not.toContain("Approved.");
  expect((await admin.task(task)).status).toBe("IN_PROGRESS");
});

it("brings a person's comment with the result of a read, and then lets the agent finish the task", async () => {
  const project = await dugout.project();
  const task = `${project}-1`;
  provider.script(
    { task, agent: "engineer" },
    async () => {
      await admin.comment(task, "No review is needed.");
      return call("read_memory", { path: "docs" });
    },
    call("update_task", { status: "DONE" }),
  );
  await ended(dugout, await admin.createTask({ project, assignee: "engineer" }));
  const [read] = provider.requestsOf({ task, agent: "engineer" })[1].results;
  expect(read).toMatch(/news\nNo review is needed.\n\n.* the result of your call\n\(empty\)$/);
  expect((await admin.task(task)).status).toBe("DONE");
});

it("tells an outside agent too, whose Done may have been chosen before it read that, and so meets the gate", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const { token } = await team.engineer.claim(task);
  const use = async (name, input) => {
    const response = await fetch(`${dugout.url}/mcp`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${token}`,
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      },
      body: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name, arguments: input },
      }),
    });
    return response.text();
  };
  await admin.comment(task, "Wait for the figures.");
  expect(await use("add_comment", { body: "Finished." })).toMatch(/not made.*Wait for the figures/);
  expect(await use("update_task", { status: "DONE" })).toMatch(/CONFLICT: A person has commented/);
  await use("update_task", { status: "DONE" });
  expect((await admin.task(task)).status).toBe("DONE");
});

it("tells a running agent, once each, that a comment in its briefing was edited and then deleted", async () => {
  const task = await admin.createTask({
    project: await dugout.project(),
    assignee: "engineer",
    status: "BACKLOG",
  });
  const comment = await admin.comment(task, "Use dollars");
  const after = (change) => async () => {
    await change();
    return call("read_task", {});
  };
  provider.script(
    { task: task.key },
    after(() => admin.editComment(comment, "Use euros")),
    after(() => {}),
    after(() => admin.deleteComment(comment)),
    call("finish_run", { outcome: "SUCCEEDED" }),
  );
  await admin.updateTask(task, { status: "TODO" });
  await ended(dugout, task);
  const heard = provider.requestsOf({ task: task.key }).map(({ results }) => results.at(-1));
  expect(heard[1]).toMatch(/edited.*\nUse euros/);
  expect(heard[2]).not.toContain("Use euros");
  expect(heard[3]).toContain("deleted a comment");
});

it("lets the run that a comment woke answer the send-back that follows, and wakes no second one", async () => {
  const task = await admin.createTask({
    project: await dugout.project(),
    assignee: "engineer",
    status: "BACKLOG",
  });
  const engineer = { task: task.key, agent: "engineer" };
  const handIn = (comment) => call("finish_run", { status: "IN_REVIEW", comment });
  provider.script(engineer, handIn("In dollars."));
  await admin.updateTask(task, { status: "TODO" });
  await expect.poll(async () => (await admin.task(task)).status).toBe("IN_REVIEW");
  await settled(dugout, task);

  provider.script(
    engineer,
    async () => {
      await admin.updateTask(task, { status: "IN_PROGRESS" });
      return handIn("Chosen before the news.");
    },
    handIn("In cents."),
  );
  await admin.comment(task, "Cents, please.");
  const comments = async () => (await admin.thread(task)).flatMap((entry) => entry.body ?? []);
  await expect.poll(comments).toContain("In cents.");
  const runs = await settled(dugout, task);

  expect(await comments()).not.toContain("Chosen before the news.");
  expect((await admin.task(task)).status).toBe("IN_REVIEW");
  const worked = runs.filter(({ agent, status }) => agent.handle === "engineer" && status !== "CANCELLED");
  expect(worked.flatMap(({ reasons }) => reasons).toSorted()).toEqual(["ASSIGNED", "COMMENT"]);
});

it("holds finish_run to a person's edit that is no news, until it names the version", async () => {
  const task = await admin.createTask({
    project: await dugout.project(),
    assignee: "engineer",
    status: "BACKLOG",
  });
  let version = 0;
  provider.script(
    { task: task.key },
    async () => {
      await admin.updateTask(task, { summary: "Theirs" });
      ({ version } = await admin.task(task, "version"));
      return call("finish_run", { summary: "Unseen" });
    },
    () => call("finish_run", { summary: "Both", version }),
  );
  await admin.updateTask(task, { status: "TODO" });
  await ended(dugout, task);
  expect(provider.requestsOf({ task: task.key })[1].results[0]).toMatch(
    new RegExp(`^CONFLICT.*\`version\` ${version}\\.$`),
  );
  expect(await admin.task(task, "summary")).toEqual({ summary: "Both" });
});
