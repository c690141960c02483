import { stopRun } from "@dugout/testkit/runs";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { filterBy } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();
const column = (page, name) => page.getByRole("region", { name, exact: true });
const card = (within, task) => within.getByRole("link", { name: new RegExp(`\\b${task.key}\\b`) });

it("starts empty, files a task, and shows what agents do to it without a reload", async () => {
  const team = await dugout.team({ name: "Website" });
  const page = await open(`/p/${team.key}`);
  await expect(page.getByRole("heading", { name: "No tasks yet" })).toBeVisible();
  await inspect(page, "board-empty");

  await page.keyboard.press("c");
  await page.getByLabel("Description").fill("Typed before the refusal");
  await page.getByRole("button", { name: "Create task" }).click();
  await expect(page.getByLabel("Title")).toHaveAccessibleDescription(/^Title is empty/);
  await inspect(page, "new-task");
  await page.reload();
  await page.getByRole("button", { name: "New task (C)" }).click();
  await expect(page.getByLabel("Description")).toHaveValue("Typed before the refusal");
  await page.getByLabel("Title").fill("Ship the pricing page");
  await page.getByRole("button", { name: "Assignee: Captain" }).click();
  await page.getByRole("menuitemradio", { name: "Engineer" }).click();
  await page.getByRole("button", { name: "Create task" }).click();

  const task = { key: `${team.key}-1` };
  await expect(card(column(page, "To do"), task)).toContainText("Queued");
  const run = await team.engineer.claim(task);
  await expect(card(column(page, "In progress"), task)).toContainText("Running");
  const part = await team.task({ title: "Write the copy", parent: task.key, priority: "URGENT" });
  await team.task({ title: "Draw the table", parent: task.key, status: "BACKLOG" });
  await dugout.admin.updateTask(part, { status: "DONE" });
  await expect(card(page, task)).toContainText("1/2");
  await stopRun(dugout.admin, run.run);
  await expect(card(page, task)).toContainText("On hold");
  const standing = await team.task({ title: "Check the links", cadence: "P1W" });
  await expect(card(page, standing)).toContainText("Weekly");
  await inspect(page, "board");

  await page.getByRole("link", { name: "List" }).click();
  await expect(page.getByText("5 tasks")).toBeVisible();
  await inspect(page, "list");

  await page.setViewportSize({ width: 390, height: 800 });
  await page.getByRole("button", { name: "Navigation", exact: true }).click();
  await page.getByRole("link", { name: "New project" }).click();
  await expect(page.getByRole("navigation", { name: "Main" })).toBeHidden();
  await page.getByLabel("Name").fill("Équipe mobile");
  await expect(page.getByLabel("Key")).toHaveValue("EM");
  await page.setViewportSize({ width: 1360, height: 850 });
  await inspect(page, "new-project");
});

it("moves a task by drag and by keys before the server answers, and takes a refused move back", async () => {
  const team = await dugout.team();
  const parent = await team.task({ status: "BACKLOG" });
  await team.task({ parent: parent.key, status: "BACKLOG" });
  const page = await open(`/p/${team.key}`);

  await card(page, parent).dragTo(column(page, "Done"));
  await expect(card(column(page, "Backlog"), parent).getByRole("alert")).toContainText("sub-task");
  await card(page, parent).dragTo(column(page, "In progress"));
  await expect(page.getByText(`${parent.key} moved to In progress.`)).toBeAttached();

  const held: any[] = [];
  await page.route("/graphql", (route) => held.push(route));
  await card(page, parent).focus();
  await page.keyboard.press("Shift+ArrowRight");
  await expect(card(column(page, "In review"), parent)).toBeFocused();
  expect((await dugout.admin.task(parent)).status).toBe("IN_PROGRESS");
  await page.unroute("/graphql");
  await Promise.allSettled(held.map((route) => route.continue()));
  await expect.poll(async () => (await dugout.admin.task(parent)).status).toBe("IN_REVIEW");
});

it("keeps its filters in the address, and ignores those that mean nothing", async () => {
  const team = await dugout.team();
  const [mine, other] = [await team.task({ priority: "HIGH" }), await team.task({ assignee: "captain" })];
  const page = await open(`/p/${team.key.toLowerCase()}?status=constructor&priority=nonsense`);
  await expect(card(page, other)).toBeVisible();
  await filterBy(page, "Assignee", "Engineer");
  await expect(card(page, other)).toBeHidden();
  await page.getByRole("link", { name: "List" }).click();
  await expect(page).toHaveURL(/list\?.*assignee=engineer/);
  await page.reload();
  await expect(card(page, mine)).toBeVisible();
  await expect(card(page, other)).toBeHidden();
  await filterBy(page, "Priority", "Low");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("heading", { name: "No task matches" })).toBeVisible();
});

it("draws only the cards in view, and loses none between pages when a task arrives", async () => {
  const team = await dugout.team();
  for (let count = 0; count < 120; count++) await team.task({ status: "BACKLOG" });
  const page = await open(`/p/${team.key}`);
  const backlog = column(page, "Backlog");
  await expect(backlog.locator("header")).toContainText("120");
  const scrollTo = (task) =>
    expect(async () => {
      await backlog.locator(".virtual-tasks").evaluate((list) => list.scrollBy(0, 700));
      await expect(card(page, task)).toBeAttached({ timeout: 50 });
    }).toPass({ intervals: [0], timeout: 30_000 });
  await scrollTo({ key: `${team.key}-1` });
  expect(await backlog.getByRole("link").count()).toBeLessThan(30);

  await team.task({ status: "BACKLOG" });
  // With every page loaded, the count is of the cards themselves.
  await expect(backlog.locator("header")).toContainText("121");
});

it("loads at most 250 kB of script, and then asks for nothing", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const page = await open(`/p/${team.key}`, { fresh: true });
  await expect(card(page, task)).toBeVisible();
  await page.waitForLoadState("networkidle");
  const scripts = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => name.endsWith(".js"))
      .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0),
  );
  expect(scripts).toBeGreaterThan(100_000);
  expect(scripts).toBeLessThanOrEqual(250_000);

  await page.clock.install();
  await page.reload({ waitUntil: "networkidle" });
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  for (let step = 0; step < 24; step++) await page.clock.runFor(5000);
  expect(asked).toEqual([]);
});

it("offers a viewer nothing to change, and hides a project in which they have no role", async () => {
  const [team, hidden] = [await dugout.team(), await dugout.team()];
  const task = await team.task({ description: "To be read" });
  const page = await open(`/p/${team.key}`, { as: await dugout.person(team.key, "VIEWER") });
  await card(page, task).click();
  await expect(page.getByRole("region", { name: "Description" })).toBeVisible();
  await expect(page.getByRole("button", { name: /New task|Edit|Rename|Status|Stop|Comment/ })).toHaveCount(0);
  await page.goto(`/p/${hidden.key}`);
  await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
});

it("keeps a moved card in view while only its old column has answered", async () => {
  const team = await dugout.team();
  const task = await team.task({ title: "Print the menus", status: "BACKLOG" });
  const page = await open(`/p/${team.key}`);
  const card = page.getByRole("link", { name: /Print the menus/ });
  await expect(card).toBeVisible();
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  const asksFor = (request, status) => request.postData()?.includes(`["${status}"]`);
  await page.route("**/graphql", async (route) => {
    if (asksFor(route.request(), "IN_REVIEW")) await held;
    await route.continue();
  });
  const answered = page.waitForResponse((response) => asksFor(response.request(), "BACKLOG"));
  await dugout.admin.updateTask(task, { status: "IN_REVIEW" });
  await (await answered).finished();
  await page.evaluate(
    () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
  );
  expect(await page.getByRole("region", { name: "In review" }).getByRole("link").count()).toBe(1);
  release();
});
