import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { ended, settled, useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { updateProject } from "@dugout/testkit/runs";
import { expect, it } from "vitest";

const dugout = useDugout();
const provider = useProvider(dugout, { prices: { input: 1000, output: 0 } });
const { admin } = dugout;

async function play(project, assignee, steps, fields = {}) {
  const task = await admin.createTask({ project, assignee, status: "BACKLOG", ...fields });
  provider.script({ task: task.key, agent: assignee }, ...steps);
  await admin.updateTask(task, { status: "TODO" });
  const [run] = await ended(dugout, task);
  const request = provider.requestsOf({ task: task.key, agent: assignee }).at(-1);
  const comments = (await admin.thread(task)).flatMap((entry) => entry.body ?? []);
  return { ...request, task, run, comments, whole: request.body.tools.map(({ name }) => name) };
}

it("calls a folded tool through use_tool, however the input is wrapped, and by its own name", async () => {
  const { whole, comments, results, run } = await play(await dugout.project(), "engineer", [
    call("use_tool", { name: "add_comment", input: { body: "One" } }),
    call("use_tool", { name: "add_comment", input: '{"body":"Two"}' }),
    call("use_tool", { name: "add_comment", body: "Three" }),
    call("add_comment", { body: "Four" }),
    call("use_tool", { name: "write_memory" }),
    call("use_tool", { name: "create_task", input: { title: "A part", priority: "SOON" } }),
    call("use_tool", { name: "fly", input: {} }),
  ]);
  expect(whole).toEqual(["finish_run", "shell", "read_file", "write_file", "edit_file", "use_tool"]);
  expect(comments).toEqual(["One", "Two", "Three", "Four"]);
  expect(results.slice(4)).toEqual([
    expect.stringMatching(/^Not called.*Commits a document.*"replace"/),
    expect.stringMatching(/^BAD_INPUT.*\ncreate_task: .*"URGENT"/),
    expect.stringMatching(/^NOT_FOUND/),
  ]);
  expect(run.status).toBe("SUCCEEDED");
});

it("offers in full the tools that an agent's own instructions name", async () => {
  const project = await dugout.project();
  await new MemoryClient(admin, project).write({
    "agents/engineer/rules/a.md": "Note decisions with write_memory.",
  });
  expect((await play(project, "engineer", [])).whole).toContain("write_memory");
});

it("comments, updates and finishes in one call, or does none of it", async () => {
  const project = await dugout.project();
  const blocker = await admin.createTask({ project, status: "BACKLOG" });
  const { task, comments, results, run } = await play(project, "engineer", [
    call("update_task", { addBlockers: [blocker.key] }),
    call("finish_run", { comment: "Too soon.", summary: "Too soon.", status: "IN_REVIEW" }),
    call("update_task", { removeBlockers: [blocker.key] }),
    call("finish_run", { comment: "Built.", summary: "It awaits review.", status: "IN_REVIEW" }),
  ]);
  expect(results[1]).toMatch(/^CONFLICT.*blocked/);
  expect([comments, run.status, run.note]).toEqual([["Built."], "SUCCEEDED", "Built."]);
  expect(await admin.task(task)).toMatchObject({ summary: "It awaits review.", status: "IN_REVIEW" });
  expect((await admin.thread(task)).filter(({ field }) => field === "SUMMARY")).toHaveLength(1);
  await settled(dugout, task);
  const [{ briefing }] = provider.requestsOf({ task: task.key, agent: "reviewer" });
  expect(briefing).toContain("you review this task");
  expect(briefing).not.toMatch(/SUMMARY:|, id |cadence/);
});

it("takes the comment of a failure for its reason, and an empty summary for no change", async () => {
  const project = await dugout.project();
  const steps = [
    call("update_task", { summary: "Half done." }),
    call("finish_run", { outcome: "FAILED", comment: "The disk is full.", summary: "" }),
  ];
  const { task, run, comments } = await play(project, "engineer", steps);
  expect([run.error, comments, (await admin.task(task)).summary]).toEqual([
    "The disk is full.",
    [],
    "Half done.",
  ]);
});

it("tells the Captain the team's date, and the earlier work that is like a new task", async () => {
  const project = await dugout.project();
  await updateProject(admin, project, { timeZone: "Pacific/Honolulu" });
  const backlog = (title) => admin.createTask({ project, title, status: "BACKLOG" });
  const [refund] = [await backlog("Refunded orders keep their stock"), await backlog("Help with the logo")];
  await new MemoryClient(admin, project).write({ "docs/money.md": "A refund takes a week." });
  const { briefing } = await play(project, "captain", [], { title: "Show refunds with a minus sign" });
  expect(briefing).toContain("It is Sunday 2030-01-06 23:00 in the team's time zone, Pacific/Honolulu.");
  expect(/earlier work.*\n((?:- .*\n)*)/.exec(briefing)[1].trim().split("\n").sort()).toEqual([
    expect.stringContaining(`- ${refund.key} [BACKLOG`),
    expect.stringContaining("docs/money.md"),
  ]);
});

it("lets the CEO count tasks and money over all projects, and a Captain only its own", async () => {
  const project = await dugout.project();
  await play(project, "engineer", [call("finish_run")]);
  for (const status of ["BACKLOG", "CANCELLED"])
    await admin.updateTask(await admin.createTask({ project, status: "BACKLOG" }), { status });
  const { results, whole } = await play("HQ", "ceo", [
    call("count_work"),
    call("count_work", { project, by: "assignee", closedFrom: "-P1W" }),
  ]);
  expect(whole).toContain("count_work");
  expect(results[0]).toContain(
    `\n${project}: 3 tasks (BACKLOG 1, CANCELLED 1, IN_PROGRESS 1). Spent in 2030-01: 110 tokens, $0.10 (@engineer $0.10).`,
  );
  expect(results[1]).toMatch(new RegExp(`^${project}: 1 tasks \\(@captain 1\\)`));
  expect((await play(project, "captain", [call("count_work")])).results[0].split("\n")).toHaveLength(1);
});

it("asks a question with options, whose answer wakes the agent with both", async () => {
  const { task, results } = await play(await dugout.project(), "engineer", [
    call("use_tool", { name: "wake_later", input: { at: "P1D", reason: "an answer" } }),
    call("finish_run", { comment: "Round up or down?", options: ["Up", "Down", "Up"] }),
  ]);
  expect(results).toEqual(["You will be woken at 2030-01-08 09:00."]);
  const { thread, waitingOn } = await admin.task(
    task,
    "waitingOn thread(last: 1) { nodes { id ... on Comment { body options } } }",
  );
  const [{ id, ...question }] = thread.nodes;
  expect([waitingOn, question]).toEqual([
    "QUESTION",
    { body: "@admin Round up or down?", options: ["Up", "Down"] },
  ]);
  await refused(admin.comment(task, "Which?", { options: ["This"] }), "BAD_INPUT");

  provider.script({ task: task.key });
  await admin.comment(task, "Down", { replyTo: id });
  await ended(dugout, task, 2);
  const { briefing } = provider.requestsOf({ task: task.key }).at(-1);
  expect(briefing).toMatch(
    /Assignee is woken: 2030-01-08 09:00.*Options: "Up", "Down".*this woke you\nDown/s,
  );
});
