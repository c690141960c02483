import { plainRemote } from "@dugout/testkit/code";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const property = (page, name) => page.locator(".property", { has: page.getByRole("term").getByText(name) });

it("renames in place, edits the three texts, and restores an earlier one from its excerpt", async () => {
  const task = await (await dugout.team()).task({ status: "BACKLOG" });
  const page = await open(`/tasks/${task.key.toLowerCase()}`);
  await expect(button(page, "Rename")).toBeVisible();
  await inspect(page, "task-empty");
  await button(page, "Rename").click();
  await page.getByLabel("Title").fill("x".repeat(301));
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Title")).toHaveAccessibleDescription(/300/);
  await expect(page.getByLabel("Title")).toHaveValue("x".repeat(301));
  await page.getByLabel("Title").fill("Größe 日本語");
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle(/Größe 日本語/);

  for (const [verb, name, text] of [
    ["Add", "Description", "First **draft**"],
    ["Add", "Rules", "Be brief"],
    ["Add", "Summary", "Begun"],
    ["Edit", "Description", "Second draft"],
  ]) {
    await button(page, `${verb} ${name.toLowerCase()}`).click();
    await page.getByRole("textbox", { name }).fill(text);
    await page.keyboard.press("ControlOrMeta+Enter");
    await expect(button(page, `Edit ${name.toLowerCase()}`)).toBeFocused();
  }
  expect(await dugout.admin.task(task)).toMatchObject({
    description: "Second draft",
    rules: "Be brief",
    summary: "Begun",
  });

  await expect(page.getByText("edited the description")).toHaveCount(2);
  await page.getByText("edited the description").last().click();
  await expect(page.locator("details[open]")).toContainText("BeforeFirst **draft**AfterSecond draft");
  await button(page, "Restore the earlier text").click();
  await button(page, "Restore").click();
  await expect(page.getByRole("region", { name: "Description" }).locator("strong")).toHaveText("draft");
});

it("keeps typed text across a reload and a conflict, and overwrites only when told to", async () => {
  const task = await (await dugout.team()).task({ description: "Original", status: "BACKLOG" });
  const page = await open(`/tasks/${task.key}`);
  const editor = page.getByRole("textbox", { name: "Description" });
  await button(page, "Edit description").click();
  await editor.fill("Mine");
  await dugout.admin.updateTask(task, { description: "Theirs" });
  await page.reload();
  await button(page, "Save").click();
  await expect(page.getByRole("region", { name: "Description" }).getByRole("alert")).toBeVisible();
  await expect(editor).toHaveValue("Mine");
  await inspect(page, "task-conflict");
  expect((await dugout.admin.task(task)).description).toBe("Theirs");

  await button(page, "Keep my text").click();
  await dugout.admin.updateTask(task, { priority: "HIGH" });
  await expect(button(page, "Priority: High")).toBeVisible();
  await button(page, "Save").click();
  await expect(editor).toBeHidden();
  expect((await dugout.admin.task(task)).description).toBe("Mine");
});

it("sets the parent, blockers, sub-tasks and a schedule, with each refusal beside its field", async () => {
  const team = await dugout.team();
  const task = await team.task({ title: "Launch", status: "BACKLOG" });
  const blocker = await team.task({ title: "Buy the domain" });
  const page = await open(`/tasks/${task.key}`);

  await button(page, "Add sub-task").click();
  await page.getByLabel("Title").fill("Announce it");
  await button(page, "Create task").click();
  await expect(page.getByRole("region", { name: "Sub-tasks" })).toContainText("Announce it");
  await button(page, "Set parent").click();
  await page.getByRole("option", { name: /Announce it/ }).click();
  await expect(property(page, "Parent").getByRole("alert")).toBeVisible();

  await button(page, "Add blocker").click();
  await page.getByRole("combobox").fill("domain");
  await page.keyboard.press("Enter");
  await expect(property(page, "Blocked by")).toContainText("Buy the domain");
  await expect(page.getByRole("status")).toContainText(/block/i);
  await inspect(page, "task-related");
  await dugout.admin.updateTask(blocker, { status: "DONE" });
  await expect(page.getByRole("status")).toContainText(/sub-task/i);
  await button(page, `Remove blocker ${blocker.key}`).click();
  await expect(property(page, "Blocked by")).not.toContainText("Buy the domain");

  await page.getByRole("link", { name: /Announce it/ }).click();
  await button(page, "Remove the parent").click();
  await button(page, "Repeats: Never").click();
  await page.getByRole("combobox", { name: "Repeats" }).selectOption("Another schedule…");
  await page.getByLabel("Schedule").fill("now and then");
  await button(page, "Save").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("cron");
  await page.getByLabel("Schedule").fill("P1D");
  await button(page, "Save").click();
  await expect(button(page, "Repeats: Daily")).toBeVisible();

  await page.goto(`/tasks/${(await team.task({ cadence: "P1W" })).key}`);
  await expect(page.getByRole("region", { name: "Rounds" }).getByRole("link")).toHaveCount(1);
});

it("shows what the assignee is doing and why, and stops, runs, hands back and cancels", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const page = await open(`/tasks/${task.key}`);
  const assignee = property(page, "Assignee");
  const state = () => dugout.admin.task(task, "runState { queueReasonText assigneeLockText }");
  await expect(assignee).toContainText("Queued");
  await button(page, "About the assignee's state").hover();
  await expect(page.getByRole("dialog")).toContainText((await state()).runState.queueReasonText);

  await team.engineer.claim(task);
  await expect(assignee).toContainText("Running");
  await expect(page.getByRole("dialog")).toContainText((await state()).runState.assigneeLockText);
  await button(page, "Assignee: Engineer").click();
  await page.getByRole("menuitemradio", { name: "Captain" }).click();
  await expect(assignee.getByRole("alert")).toBeVisible();
  await expect(button(page, "Assignee: Engineer")).toBeVisible();

  await button(page, "Stop").click();
  await expect(assignee).toContainText("Idle");
  await expect(button(page, "Release")).toBeVisible();
  await button(page, "Run now").click();
  await expect(assignee).toContainText("Queued");
  await expect(button(page, "Release")).toBeHidden();

  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: /Hand back/ }).click();
  await page.getByLabel("Why should it stop?").fill("Plans changed");
  await button(page, "Hand back").click();
  await expect(page.getByText("handed this back to be wound down: Plans changed")).toBeVisible();
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: /Cancel task/ }).click();
  await button(page, "Cancel task").click();
  await expect(button(page, "Status: Cancelled")).toBeVisible();
});

it("shows a task's branch with its diff, and merges only the commit that was looked at", async () => {
  const team = await dugout.team();
  const remote = await plainRemote({ "price.ts": "export const price = 8;\n" });
  await dugout.admin.mutate("setRepository", { project: team.key, url: remote.url }, "id");
  const task = await team.task({ status: "BACKLOG" });
  const branch = `dugout/${task.key.toLowerCase()}`;
  const openPullRequest = () => dugout.admin.ask(`mutation { openPullRequest(task: "${task.key}") { id } }`);
  await remote.push(branch, { "price.ts": "export const price = 9;\n" });
  const page = await open(`/tasks/${task.key}`);
  await openPullRequest();

  const card = page.getByRole("region", { name: "Branch" });
  await card.getByRole("link", { name: "Review changes" }).click();
  await expect(page.getByRole("insertion")).toHaveText("export const price = 9;");
  await page.goBack();
  await expect
    .poll(async () => (await dugout.admin.task(task, "branch { viewedHead }")).branch.viewedHead)
    .toBeTruthy();
  await remote.push(branch, { "unseen.ts": "export {};\n" });
  await openPullRequest();
  await expect(card).toContainText("Changed since you looked");
  await inspect(page, "task-branch");
  await button(card, "Merge").click();
  await button(page.getByRole("dialog"), "Merge").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  expect(await remote.git("show", "main:price.ts")).toContain("8");

  await button(page, "Cancel").click();
  await card.getByRole("link", { name: "Review changes" }).click();
  await expect(page.getByRole("region", { name: "unseen.ts" })).toBeVisible();
  await page.goBack();
  await expect(card).toContainText("2 unmerged commits");
  await expect(card).not.toContainText("Changed since you looked");
  await button(card, "Merge").click();
  await button(page.getByRole("dialog"), "Merge").click();
  await expect(card).toContainText("Merged");
  expect(await remote.git("show", "main:price.ts")).toContain("9");
});
