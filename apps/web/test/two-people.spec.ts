import { setTimeout as pause } from "node:timers/promises";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open, openForTwo } = useBrowser();

const LATENCY = 400;

async function bothOnTask() {
  const team = await dugout.team();
  const task = await team.task({ title: "Launch", status: "BACKLOG" });
  const { first, second } = await openForTwo(`/tasks/${task.key}`, team.key, { latency: LATENCY });
  const pages = [first, second];
  /** Both do it at the same moment, so neither has seen what the other did. */
  const both = (act) => Promise.all(pages.map((page, index) => act(controls(page), index, page)));
  await both(({ button }) => expect(button("Rename")).toBeVisible());
  return { team, first, second, pages, both, saved: (selection?) => dugout.admin.task(task, selection) };
}

/** For where the other person's part is played through the API. */
async function oneOnTask(fields = {}) {
  const team = await dugout.team();
  const task = await team.task({ title: "Launch", status: "BACKLOG", ...fields });
  const first = await open(`/tasks/${task.key}`, { latency: LATENCY });
  await expect(controls(first).button("Rename")).toBeVisible();
  return { team, task, first, saved: () => dugout.admin.task(task) };
}

const choose = (page, name) => page.getByRole("menuitemradio", { name }).click();

it("keeps both people's files, blockers and edits of different fields", async () => {
  const { team, first, second, both, saved } = await bothOnTask();
  await both((_, index, page) =>
    page
      .locator("input[type=file]")
      .first()
      .setInputFiles({ name: `${index}.txt`, mimeType: "text/plain", buffer: Buffer.from("words") }),
  );
  await expect.poll(async () => (await saved("attachments { id }")).attachments).toHaveLength(2);

  const titles = ["Buy the domain", "Draw the logo"];
  for (const title of titles) await team.task({ title, status: "BACKLOG" });
  const options = await both(async ({ press }, index, page) => {
    await press("Add blocker");
    const option = page.getByRole("option", { name: titles[index] });
    await option.hover();
    return option;
  });
  await both((_, index) => options[index].click());
  await expect.poll(async () => (await saved()).blockedBy).toHaveLength(2);

  await controls(first).press("Rename");
  await controls(first).fill({ Title: "New title" });
  await controls(second).press("Add description");
  await controls(second).fill({ Description: "New description" });
  await both(({ press }) => press("Save"));
  await expect.poll(saved).toMatchObject({ title: "New title", description: "New description" });
});

it.each([
  ["title", "Rename", "Title"],
  ["description", "Add description", "Description"],
])("replaces the other's %s only once it has been shown", async (name, button, label) => {
  const { pages, both, saved } = await bothOnTask();
  const texts = ["First's words", "Second's words"];
  await both(async ({ press, fill }, index) => {
    await press(button);
    await fill({ [label]: texts[index] });
  });
  await both(({ press }) => press("Save"));
  await expect.poll(async () => texts.includes((await saved())[name])).toBe(true);
  const won = (await saved())[name];
  const loser = 1 - texts.indexOf(won);
  const { press, field } = controls(pages[loser]);
  await expect(pages[loser].locator(".overtaken")).toContainText(won);
  await expect(pages[loser].getByText(`has changed the ${name}`)).toBeVisible();
  await expect(field(label)).toHaveValue(texts[loser]);
  await inspect(pages[loser], `conflict-${name}`);
  expect((await saved())[name]).toBe(won);
  await press("Keep my text");
  await press("Save");
  await expect.poll(async () => (await saved())[name]).toBe(texts[loser]);
});

it("does not take a text for seen when only the news of its change has come", async () => {
  const { task, first, saved } = await oneOnTask({ description: "Original" });
  await controls(first).press("Edit description");
  await controls(first).fill({ Description: "Mine" });
  await first.route("/graphql", (route) =>
    route.request().postData()?.includes("query Task(") ? undefined : route.fallback(),
  );
  await dugout.admin.updateTask(task, { description: "Theirs", priority: "HIGH" });
  await expect(controls(first).button("Priority: High")).toBeVisible();
  await controls(first).press("Save");
  await expect(first.getByText("has changed the description")).toBeVisible();
  expect((await saved()).description).toBe("Theirs");
});

it("refuses a choice made over the other's unseen one, but not over one's own", async () => {
  const { task, first, saved } = await oneOnTask();
  const { press } = controls(first);
  await press("Priority: Normal");
  await first.getByRole("menuitemradio", { name: "Low" }).hover();
  // The click is made now, and reaches the server after the other's.
  await first.route(
    "/graphql",
    async (route) => {
      await dugout.admin.updateTask(task, { priority: "URGENT" });
      await route.fallback();
    },
    { times: 1 },
  );
  await choose(first, "Low");
  await expect(first.getByText(/has changed the priority .* to Urgent/)).toBeVisible();

  await press("Priority: Urgent");
  await choose(first, "High");
  await press("Priority: High");
  await choose(first, "Low");
  await expect.poll(async () => (await saved()).priority).toBe("LOW");
});

it("saves only the settings that were typed in", async () => {
  const team = await dugout.team();
  const page = await open(`/p/${team.key}/settings`, { latency: LATENCY });
  await controls(page).fill({ Name: "Renamed" });
  await dugout.admin.mutate("updateProject", { project: team.key, timeZone: "Asia/Tokyo" }, "id");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => dugout.admin.ask(`{ project(key: "${team.key}") { name timeZone } }`))
    .toEqual({ name: "Renamed", timeZone: "Asia/Tokyo" });
});

it("asks before Cancelled takes sub-tasks along, also one that has not shown yet, and on the board", async () => {
  const { team, task, first, saved } = await oneOnTask();
  await controls(first).press("Status: Backlog");
  let subtask;
  await first.route(
    "/graphql",
    async (route) => {
      subtask = await team.task({ title: "Just filed", parent: task.key, status: "BACKLOG" });
      await route.fallback();
    },
    { times: 1 },
  );
  await choose(first, "Cancelled");
  await expect(first.getByRole("dialog")).toContainText(/and 1 open sub-task\?.*Just filed/);
  await inspect(first, "cancel-subtasks");
  await confirm(first, "Keep it");
  await controls(first).press("Status: Backlog");
  await choose(first, "Cancelled");
  await confirm(first, "Keep it");

  await first.setViewportSize({ width: 2200, height: 850 });
  await first.goto(`/p/${team.key}?status=all`);
  await first.getByRole("link", { name: task.title }).dragTo(controls(first).card("Cancelled"));
  await expect(first.getByRole("dialog")).toContainText("Just filed");
  expect((await saved()).status).toBe("BACKLOG");
  await confirm(first, "Cancel task");
  expect((await dugout.admin.task(subtask)).status).toBe("CANCELLED");
});

it("starts no run with the second click on Stop", async () => {
  const team = await dugout.team();
  const task = await team.task();
  await team.engineer.claim(task);
  const page = await open(`/tasks/${task.key}`, { latency: 20 });
  const { button } = controls(page);
  await button("Stop").hover();
  const click = async (clickCount) => {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
  };
  await button("Run now").waitFor({ state: "detached" });
  const wasDisabled = page.waitForFunction(() =>
    [...document.querySelectorAll("button")].some((each) => each.disabled && each.textContent === "Run now"),
  );
  await click(1);
  await wasDisabled;
  await expect(button("Run now")).toBeEnabled();
  await button("Run now").hover();
  await click(2);
  await pause(1000);
  expect((await dugout.admin.runs(task)).map(({ status }) => status)).toEqual(["CANCELLED"]);
  await click(1);
  await expect.poll(() => dugout.admin.runs(task)).toHaveLength(2);
});

it("passes a question on from the inbox without answering it", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const { first, second, person } = await openForTwo("/inbox", team.key, { role: "ADMIN" });
  await team.engineer.work(task, (run) => run.comment(task, "@admin which currency?"));
  const question = (page) => page.getByRole("article", { name: `Question: ${task.key}` });
  await controls(question(first)).fill({ Answer: `@${person.handle} this one is for you` });
  await controls(question(first)).press("Answer");
  await expect(second.getByText("this one is for you")).toBeVisible();
  await expect(question(second)).toBeVisible();
  expect((await dugout.admin.task(task)).awaitingAdmin).toBe(true);
});
