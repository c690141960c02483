import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();
const outage = /ERR_CONNECTION|ERR_EMPTY_RESPONSE|WebSocket connection|status of 503/;

it("shows two people each other's changes across a restart, and keeps what they typed", async () => {
  const team = await dugout.team();
  const task = await team.task({ status: "BACKLOG" });
  const board = await open(`/p/${team.key}`, { allow: outage });
  const page = await open(`/tasks/${task.key}`, {
    as: await dugout.person(team.key, "MEMBER"),
    allow: outage,
  });
  const cardIn = (name) => board.getByRole("region", { name }).getByRole("link");
  const box = page.getByRole("textbox", { name: "Comment" });

  await page.getByRole("button", { name: "Status: Backlog" }).click();
  await page.getByRole("menuitemradio", { name: "To do" }).click();
  await expect(cardIn("To do")).toContainText(task.key);

  await dugout.restart(async () => {
    for (const each of [board, page]) await expect(each.getByText("Connection lost")).toBeVisible();
    await box.fill("Written while it was down");
    await page.keyboard.press("ControlOrMeta+Enter");
    await expect(page.getByRole("main").getByRole("alert")).toContainText("cannot be reached");
    await cardIn("To do").focus();
    await board.keyboard.press("Shift+ArrowRight");
    await expect(cardIn("To do")).toContainText("cannot be reached");
    await inspect(page, "task-offline");
  });
  await dugout.admin.updateTask(task, { title: "Renamed in the gap" });
  for (const each of [board, page]) await expect(each.getByText("Connection lost")).toBeHidden();
  await expect(cardIn("To do")).toContainText("Renamed in the gap");

  await page.getByRole("button", { name: "Comment", exact: true }).click();
  await expect(page.getByRole("article")).toHaveText([/Written while it was down/]);
  await cardIn("To do").dragTo(board.getByRole("region", { name: "In progress" }));
  await expect(page.getByRole("button", { name: "Status: In progress" })).toBeVisible();
});

it("resumes a dropped socket from the last event that it had", async () => {
  const team = await dugout.team();
  const page = await open("/inbox", { fresh: true });
  const cursors: string[] = [];
  let drop = () => {};
  await page.routeWebSocket(/graphql/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => {
      const { payload } = JSON.parse(String(message));
      if (payload?.operationName === "Events") cursors.push(payload.variables.after);
      server.send(message);
    });
    drop = () => void socket.close({ code: 1001 });
  });
  const cursor = async () =>
    (await dugout.admin.ask(`{ project(key: "${team.key}") { eventCursor } }`)).eventCursor;
  const start = await cursor();
  await page.goto(`/p/${team.key}`);
  await expect(page.getByText("No tasks yet")).toBeVisible();
  await team.task({ title: "Before the drop", status: "BACKLOG" });
  await expect(page.getByText("Before the drop")).toBeVisible();
  drop();
  await expect.poll(() => cursors).toEqual([start, await cursor()]);
});

it("shows nothing more of a project once the role in it is gone, and asks for a new sign-in when the session ends", async () => {
  const team = await dugout.team();
  const person = await dugout.person(team.key, "MEMBER");
  const task = await team.task({ title: "For members only" });
  const page = await open(`/tasks/${task.key}`, { as: person, allow: /status of 401/ });
  await expect(page.getByRole("heading", { name: task.title })).toBeVisible();
  await dugout.setRole(team.key, person.id, null);
  await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
  await expect(page.getByText(task.title)).toBeHidden();
  await dugout.admin.mutate("updatePerson", { person: person.id, active: false }, "id");
  await expect(page.getByRole("heading", { name: "Sign in to Dugout" })).toBeVisible();
});

it("streams a run's log with its tool calls folded, and shows its tokens, cost and exact prompt", async () => {
  const team = await dugout.team();
  const task = await team.task({ title: "Count the orders" });
  const run = await team.engineer.claim(task);
  const page = await open(`/tasks/${task.key}`, { allow: outage });
  await page.getByRole("region", { name: "Runs" }).getByRole("link").click();
  await expect(page.getByRole("heading", { name: "Nothing logged yet" })).toBeVisible();
  await inspect(page, "run-empty");

  await run.report({
    log: ["I will look first.", `→ shell {"command":"wc -l orders.csv"}`, "← 1200 orders.csv"],
    inputTokens: 4321,
    cost: 0.25,
  });
  await expect(page.getByText("4,321")).toBeVisible();
  await expect(page.getByText("$0.25")).toBeVisible();
  await expect(page.getByText("1200 orders.csv")).toBeHidden();
  await page.getByText("Ran", { exact: true }).click();
  await expect(page.getByText("1200 orders.csv")).toBeVisible();

  await dugout.restart();
  await run.report({
    log: [`→ update_task {"status":"DONE"}`, "✗ AWAITING_ADMIN: wait", "There are 1,200."],
  });
  await run.finish();
  await expect(page.getByText("Succeeded")).toBeVisible();
  await expect(page.getByRole("list", { name: "Log" }).getByRole("listitem")).toHaveText([
    /look first/,
    /^Ran/,
    /Failed/,
    /1,200/,
  ]);
  await inspect(page, "run");

  await page.getByRole("link", { name: "Prompt" }).click();
  await expect(page).toHaveURL(/view=prompt/);
  await page.reload();
  expect(await page.getByRole("region", { name: "System prompt" }).locator("pre").textContent()).toBe(
    run.systemPrompt,
  );
  expect(await page.getByRole("region", { name: "Briefing" }).locator("pre").textContent()).toBe(
    run.briefing,
  );
  await inspect(page, "run-prompt");
});

it("opens a long log at its end, follows it, and pages back to its start", async () => {
  const team = await dugout.team();
  const run = await team.engineer.claim(await team.task());
  const lines = Array.from({ length: 260 }, (_, index) => `Line ${index + 1}.`);
  await run.report({ log: lines.slice(0, 130) });
  await run.report({ log: lines.slice(130, 250) });
  const page = await open(`/p/${team.key}/runs/${run.run.id}`);
  await expect(page.getByText("Line 250.")).toBeInViewport();
  await run.report({ log: lines.slice(250) });
  await expect(page.getByText("Line 260.")).toBeInViewport();
  await page.getByRole("button", { name: "Show earlier" }).click();
  await expect(page.getByRole("list", { name: "Log" }).locator("p")).toHaveCount(260);
  await expect(page.getByRole("button", { name: "Show earlier" })).toBeHidden();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByText("Cancelled")).toBeVisible();
});
