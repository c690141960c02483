import { updateProject } from "@dugout/testkit/runs";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { choose, confirm, controls, filterBy } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();
const card = (within, task) => within.getByRole("link", { name: new RegExp(`\\b${task.key}\\b`) });
const keysIn = (within) => within.locator(".task-key");
const keys = (...tasks) => tasks.map(({ key }) => key);
const backlog = async (team, count, input = {}) => {
  const tasks: any[] = [];
  while (tasks.length < count)
    tasks.push(await team.task({ status: "BACKLOG", title: `Chore ${tasks.length + 1}`, ...input }));
  return tasks;
};

it("labels, dates, takes and hands over a task, and its card shows that and whoever is running", async () => {
  const team = await dugout.team();
  const task = await team.task({ title: "Renew the certificate" });
  const page = await open(`/tasks/${task.key}`);
  const { press, button } = controls(page);
  await press("Add label");
  await page.getByRole("combobox").fill("Security");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("option", { name: "Security On" })).toBeVisible();
  await inspect(page, "label-chooser");
  await page.keyboard.press("Escape");
  await press("Set due date");
  await confirm(page, "Tomorrow");
  await expect(button("Due Tomorrow")).toBeVisible();
  await page.keyboard.press("i");
  await expect(page.getByText("@engineer runs only when addressed")).toBeVisible();
  expect(await dugout.admin.task(task, "takenBy { handle } runState { badge }")).toEqual({
    takenBy: { handle: "owner" },
    runState: { badge: "IDLE" },
  });
  await inspect(page, "task-taken");
  await press("Hand over");
  await expect(button("Assignee: Engineer")).toBeVisible();

  await page.goto(`/p/${team.key}`);
  await expect(card(page, task)).toContainText(/Queued.*Tomorrow.*Security/);
  await dugout.admin.comment(task, "@reviewer what do you think?");
  await team.reviewer.claim(task);
  await expect(card(page, task)).toContainText("Reviewer is running");
});

it("orders by hand, by drag and by keys, and by priority, for everybody", async () => {
  const team = await dugout.team();
  const [a, b, c] = await backlog(team, 3);
  const page = await open(`/p/${team.key}`, { viewport: { width: 1280, height: 800 } });
  const column = controls(page).card("Backlog");
  await expect(keysIn(column)).toHaveText(keys(c, b, a));
  await expect(controls(page).card("Done")).toBeInViewport({ ratio: 1 });
  await card(page, a).dragTo(card(page, c), { targetPosition: { x: 40, y: 4 } });
  await expect(page.getByText(`${a.key} moved above ${c.key}.`)).toBeAttached();
  await card(page, c).focus();
  await page.keyboard.press("Shift+ArrowDown");
  await expect(page.getByText(`${c.key} moved below ${b.key}.`)).toBeAttached();
  await expect(keysIn(column)).toHaveText(keys(a, b, c));
  await dugout.admin.updateTask(c, { placeAbove: b.key });
  await expect(keysIn(column)).toHaveText(keys(a, c, b));

  await controls(page).press("Order: By hand");
  await page.getByRole("menuitemradio", { name: "Priority" }).click();
  await expect(keysIn(column)).toHaveText(keys(c, b, a));
  await dugout.admin.updateTask(b, { priority: "URGENT" });
  await expect(keysIn(column)).toHaveText(keys(b, c, a));
});

it("filters by labels and days, and saves that as a view that a colleague sees at once", async () => {
  const team = await dugout.team({ name: "Website" });
  const [late] = await backlog(team, 1, { labels: ["Bug"], dueOn: "2020-01-01" });
  const [design] = await backlog(team, 1, { labels: ["Design"], dueOn: "2020-06-01" });
  await backlog(team, 1, { labels: ["Bug"] });
  await backlog(team, 1, { dueOn: "2020-01-01" });
  const page = await open(`/p/${team.key}/list`);
  const other = await open(`/p/${team.key}`, { as: await dugout.person(team.key, "VIEWER") });
  const { press, fill, field } = controls(page);
  await filterBy(page, "Labels", "Bug", "Design");
  await page.keyboard.press("Escape");
  await filterBy(page, "Due", "Before today");
  await expect(keysIn(page)).toHaveText(keys(design, late));
  await press("Save view");
  await fill({ Name: "Late" });
  await field("Share with the project").check();
  await confirm(page, "Save");
  await expect(page.getByRole("heading", { name: "Late" })).toBeVisible();
  await controls(other).follow("Late");
  await expect(keysIn(other)).toHaveText(keys(design, late));

  await press("Due: Before today");
  await choose(page, "Other days");
  await fill({ "Last day": "2020-03-01" });
  await confirm(page, "Filter");
  await expect(keysIn(page)).toHaveText(keys(late));
  await inspect(page, "view-changed");
  await press("Save for everybody");
  await controls(other).follow("Reset");
  await expect(keysIn(other)).toHaveText(keys(late));
  await press("View actions");
  await page.getByRole("menuitem", { name: "Delete view…" }).click();
  await confirm(page, "Delete view");
  await expect(controls(other).link("Late")).toBeHidden();
});

it("selects a stretch or a whole list, changes it in one request, and comes back to where it was", async () => {
  const team = await dugout.team();
  const tasks = await backlog(team, 110);
  const page = await open(`/p/${team.key}/list`);
  const bar = controls(page).card("Selected tasks");
  await page.getByLabel(`Select ${tasks[109].key}`).click();
  await page.getByLabel(`Select ${tasks[107].key}`).click({ modifiers: ["Shift"] });
  await expect(bar).toContainText("3 selected");
  await inspect(page, "selection");
  await page.keyboard.press("Shift+X");
  await expect(bar).toContainText("110 selected");
  const writes: string[] = [];
  page.on("request", (request) => request.postData()?.includes("mutation") && writes.push(request.url()));
  await page.keyboard.press("p");
  await choose(page, "High");
  await expect(page.getByRole("dialog")).toBeHidden();
  const { tasks: high } = await dugout.admin.ask(
    `{ project(key: "${team.key}") { tasks(priority: [HIGH]) { totalCount } } }`,
  );
  expect([high.totalCount, writes.length]).toEqual([110, 1]);
  await page.keyboard.press("Escape");
  await expect(bar).toBeHidden();

  await page.locator(".virtual-tasks").evaluate((list) => list.scrollTo(0, 3000));
  const row = card(page, tasks[25]);
  const before = await row.boundingBox();
  await row.click();
  await expect(page).toHaveURL(/tasks/);
  await page.goBack();
  await expect(row).toBeFocused();
  await expect.poll(() => row.boundingBox()).toEqual(before);
});

it("drops a moved card once it leaves the filter, and a refusal once its cause has gone", async () => {
  const team = await dugout.team();
  const [parent] = await backlog(team, 1, { priority: "HIGH" });
  const [child] = await backlog(team, 1, { parent: parent.key });
  const [board, page] = [await open(`/p/${team.key}?priority=high`), await open(`/tasks/${parent.key}`)];
  await card(board, parent).dragTo(controls(board).card("Done"));
  await controls(page).press("Status: Backlog");
  await page.getByRole("menuitemradio", { name: "Done" }).click();
  const refusals = [board, page].map((each) => each.locator(".problem"));
  for (const refusal of refusals) await expect(refusal).toContainText("sub-task");
  await dugout.admin.updateTask(child, { status: "DONE" });
  for (const refusal of refusals) await expect(refusal).toBeHidden();

  await card(board, parent).dragTo(controls(board).card("Done"));
  await expect(board.getByText(`${parent.key} moved to Done.`)).toBeAttached();
  await dugout.admin.updateTask(parent, { priority: "LOW" });
  await expect(board.getByRole("heading", { name: "No task matches" })).toBeVisible();
});

it("shows the open sub-task of many, rounds apart from sub-tasks, and a retry as still to come", async () => {
  const team = await dugout.team();
  const parent = await team.task();
  await backlog(team, 54, { parent: parent.key, status: "CANCELLED" });
  const [open55] = await backlog(team, 1, { parent: parent.key });
  await (await team.engineer.claim(parent)).finish("FAILED", "No network.");
  const page = await open(`/tasks/${parent.key}`);
  const { card: region, press, field } = controls(page);
  await expect(page.getByText("The next is due shortly.")).toBeVisible();
  await expect(keysIn(region("Sub-tasks")).first()).toHaveText(open55.key);
  await expect(region("Sub-tasks")).toContainText("54 of 55 closed");

  const standing = await team.task({ cadence: "P1W" });
  const [ordinary] = await backlog(team, 1, { parent: standing.key });
  await page.goto(`/tasks/${standing.key}`);
  await expect(region("Rounds")).toContainText("0 of 1 closed");
  await expect(keysIn(region("Sub-tasks"))).toHaveText([ordinary.key]);
  await press("Repeats: Weekly");
  await field("Repeats").selectOption("Daily");
  await confirm(page, "Cancel");
  await press("Repeats: Weekly");
  await expect(field("Repeats")).toHaveValue("P1W");
});

it("keeps Backlog with a New task draft, lets a column's button decide, and keeps the focus in the form", async () => {
  const team = await dugout.team();
  await team.task();
  const page = await open(`/p/${team.key}`);
  const { press, button, fill, field } = controls(page);
  const reopenBy = async (name) => {
    await page.keyboard.press("Escape");
    await press(name);
  };
  await press("Add to Backlog");
  await reopenBy("New task");
  await expect(button("Status: To do")).toBeVisible();
  await reopenBy("Add to In progress");
  await fill({ Title: "Some day" });
  await reopenBy("Add to Backlog");
  await expect(button("Status: Backlog")).toBeVisible();
  await page.reload();
  await press("New task");
  await press("Rules and schedule");
  await expect(field("Rules")).toBeFocused();
  await press("Labels: none");
  await page.getByRole("combobox", { name: "Find or create a label" }).fill("Idea");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await expect(button("Labels: Idea")).toBeFocused();
  await confirm(page, "Create task");
  expect(await dugout.admin.task(`${team.key}-2`, "title status labels { name }")).toEqual({
    title: "Some day",
    status: "BACKLOG",
    labels: [{ name: "Idea" }],
  });
});

it("shows changed settings, roles, labels and deletions without a reload, and archives and deletes a project", async () => {
  const team = await dugout.team({ name: "Old site" });
  const [task, kept] = await backlog(team, 2, { labels: ["Bug"] });
  const ada = await dugout.person(team.key, "VIEWER");
  const other = await open(`/p/${team.key}`, { as: ada });
  await expect(card(other, task)).toBeVisible();
  const page = await open(`/tasks/${task.key}`);
  const { press, fill, follow } = controls(page);
  await press("More actions");
  await page.getByRole("menuitem", { name: "Delete task…" }).click();
  await press("Delete task");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(task.key);
  await fill({ [`Type ${task.key} to confirm`]: task.key });
  await press("Delete task");
  for (const each of [page, other]) await expect(keysIn(each)).toHaveText([kept.key]);
  await dugout.setRole(team.key, ada.id, "MEMBER");
  await updateProject(dugout.admin, team.key, { name: "Older site" });
  await expect(other.getByRole("heading", { name: "Older site" })).toBeVisible();
  await expect(controls(other).button("New task")).toBeVisible();

  await page.goto(`/p/${team.key}/settings?tab=labels`);
  await press("Edit Bug");
  await fill({ Name: "Fault" });
  await confirm(page, "Save");
  await expect(card(other, kept)).toContainText("Fault");
  await follow("General");
  await press("Archive…");
  await confirm(page, "Archive");
  await expect(other.getByText("This project is archived.")).toBeVisible();
  await expect(controls(other).button("New task")).toBeHidden();
  await inspect(page, "archived");
  await press("Delete…");
  await fill({ [`Type ${team.key} to confirm`]: team.key });
  await press("Delete project");
  await expect(other.getByRole("heading", { name: "Not found" })).toBeVisible();
  await expect(page).not.toHaveURL(/settings/);
});

it("finds what is typed with punctuation, and shows more hits on request", async () => {
  const team = await dugout.team();
  await backlog(team, 52, { description: "The customer's okapi" });
  const page = await open(`/search?q=${encodeURIComponent("customer’s okapi,")}`);
  await expect(page.locator(".hit")).toHaveCount(50);
  await controls(page).press("Show more");
  await expect(page.locator(".hit")).toHaveCount(52);
});
