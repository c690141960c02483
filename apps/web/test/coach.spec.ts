import { Coached, submitRetrospective } from "@dugout/testkit/coach";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { controls, survivesReload } from "./controls.ts";
import { inspect } from "./inspect.ts";

// On the test's clock, so that weeks can pass.
const { dugout, open } = useBrowser({});

const RULE = "Give every price in euros, with VAT included.";

it("says what to do next on each empty view", async () => {
  const page = await open(`/p/${await dugout.project()}/coach`);
  await expect(page.getByText("The Coach is not connected")).toBeVisible();
  for (const [tab, name] of [
    ["Reviews", "No reviews yet"],
    ["Retrospectives", "No retrospectives yet"],
    ["Progress", "Nothing to chart yet"],
    ["Spending", "Nothing spent in 30 days"],
  ]) {
    await controls(page).follow(tab);
    await expect(page.getByRole("heading", { name })).toBeVisible();
    await inspect(page, `coach-empty-${tab}`);
  }
});

it("lists reviews, draws a retrospective's figures, and charts send-backs and spending", async () => {
  const coached = await Coached.start(dugout);
  const { team } = coached;
  const sendBack = async (title, times, cost) => {
    const task = await team.task({ title });
    const run = await team.engineer.claim(task);
    await run.report({ inputTokens: cost * 100_000, cost });
    await run.finish();
    for (let count = 0; count < times; count++)
      for (const status of ["IN_REVIEW", "IN_PROGRESS"]) await dugout.admin.updateTask(task, { status });
    return task;
  };
  await dugout.admin.updateTask(await sendBack("Import the orders", 2, 1.5), { status: "BACKLOG" });
  await dugout.advance({ days: 8 });
  const task = await sendBack("Write the pricing page", 3, 4.25);

  const page = await open(`/p/${team.key}/coach`);
  const { follow, press, card } = controls(page);
  await expect(page.getByRole("heading", { name: "No reviews yet" })).toBeVisible();
  await coached.review(() => [], { title: "Fix the footer" });
  const taught = await coached.teach(RULE);
  await survivesReload(
    page,
    page.getByRole("article", { name: `Review of ${taught.task.key}` }).getByText(RULE),
  );
  await inspect(page, "coach-reviews");

  await follow("Retrospectives");
  const waiting = async () =>
    (await coached.memory.project("retrospectives { run { id } signals { id kind } }")).retrospectives[0];
  await press("Run one now");
  await expect(page.getByRole("img", { name: "3 send-backs" }).locator("i")).toHaveCount(3);
  const { run, signals } = await waiting();
  const finding = {
    signal: signals.find(({ kind }) => kind === "REWORK").id,
    body: "The currency was never settled.",
  };
  await submitRetrospective(await coached.coach.claimRun(run.id), [finding]);
  await survivesReload(page, page.getByText(finding.body));
  await expect(page.getByRole("link", { name: "Reply on the thread" })).toHaveAttribute(
    "href",
    new RegExp(`/tasks/${task.key}#`),
  );
  await expect(page.getByText("Waiting for an admin")).toBeVisible();
  await inspect(page, "coach-retrospectives");
  await dugout.admin.comment(task, "Agreed.");
  await expect(page.getByText("Answered", { exact: true })).toBeVisible();

  await follow("Progress");
  await survivesReload(page, card("Engineer"));
  const weeks = card("Engineer").getByRole("listitem");
  await expect(weeks.nth(10)).toContainText("0 finished, 2 sent back, 0 rule changes");
  await expect(weeks.nth(11)).toContainText("2 finished, 3 sent back, 1 rule change");
  const height = async (week) => (await weeks.nth(week).locator('[data-tone="warn"]').boundingBox())?.height;
  expect((await height(11)) / (await height(10))).toBeCloseTo(3 / 2, 1);
  await inspect(page, "coach-progress");

  await follow("Spending");
  await survivesReload(page, card("Cost").getByText("$5.75 in 30 days"));
  await expect(card("Cost").getByRole("listitem").last()).toContainText("Jan 15: $4.25");
  await expect(card("Today")).toContainText("425K of 100M tokens");
  await expect(page.getByRole("table", { name: "By agent" })).toContainText("Engineer575K$5.75");
  await inspect(page, "coach-spending");
});

it("says on a review's card, there and on the thread, that it was reverted or declined", async () => {
  const coached = await Coached.start(dugout);
  const { commit, task } = await coached.teach(RULE);
  await dugout.admin.mutate("updateProject", { project: coached.team.key, approveCoachChanges: true }, "id");
  const { proposal } = await coached.teach("Open the page on a phone before you hand it over.");
  const member = await dugout.person(coached.team.key, "MEMBER");
  const [page, thread] = [
    await open(`/p/${coached.team.key}/coach`, { as: member }),
    await open(`/tasks/${task.key}`),
  ];
  for (const each of [page, thread]) await expect(each.getByText(RULE)).toBeVisible();
  await expect(page.getByText("Waiting for an admin")).toBeVisible();
  await coached.memory.decide(proposal, false);
  await expect(page.getByText(/Declined by/)).toBeVisible();
  await coached.memory.revert(commit.oid);
  for (const each of [page, thread]) await expect(each.getByText(/Reverted by/)).toBeVisible();

  await inspect(page, "coach-reviews-undone");
});
