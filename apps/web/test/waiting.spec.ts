import { queuedOn, updateAgent, updateProject } from "@dugout/testkit/runs";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open, openForTwo } = useBrowser({});
const { admin } = dugout;

it("shows a hand-back to both people, brings an ignored one to the inbox, and withdraws or cancels it", async () => {
  const team = await dugout.team();
  const task = await team.task({ title: "Send the newsletter" });
  await team.engineer.work(task);
  const { first, second } = await openForTwo(`/tasks/${task.key}`, team.key);
  const notice = (page) => page.getByRole("status", { name: "Hand-back" });
  const handBackInVain = async () => {
    await controls(second).press("More actions");
    await second.getByRole("menuitem", { name: /Hand back/ }).click();
    await controls(second).fill({ "Why should it stop?": "Do NOT send" });
    await confirm(second, "Hand back");
    await expect(notice(first)).toContainText("Do NOT send");
    await team.engineer.work(task);
    await expect(notice(second)).toContainText("has not answered");
  };

  await handBackInVain();
  await inspect(second, "hand-back");
  await controls(first).press("Withdraw");
  await expect(notice(second)).toBeHidden();
  expect(await queuedOn(admin, task)).toEqual({ engineer: ["ASSIGNED"] });

  await handBackInVain();
  await second.goto("/inbox");
  await controls(second.getByRole("article", { name: /Hand-back/ })).press("Cancel task…");
  await confirm(second, "Cancel task");
  await expect(second.getByRole("heading", { name: "Nothing needs you" })).toBeVisible();
  await expect(notice(first)).toBeHidden();
});

it("says a spent budget on the board, the task, the inbox and the budget page, until it is raised", async () => {
  const team = await dugout.team();
  await updateProject(admin, team.key, { dailyRunLimit: 1 });
  const [spender, waiting] = [
    await team.task({ title: "Goes first" }),
    await team.task({ title: "Has to wait" }),
  ];
  const { first, second } = await openForTwo(`/p/${team.key}`, team.key);
  await expect(second.getByText("Has to wait")).toBeVisible();
  await team.engineer.work(spender);
  await expect(second.getByRole("status", { name: "Budget" })).toContainText("budget is spent");
  await expect(second.getByText("Budget spent", { exact: true })).toBeVisible();
  await inspect(second, "budget-board");
  await second.goto(`/tasks/${waiting.key}`);
  await expect(second.getByText(/No run starts until midnight/)).toBeVisible();

  await first.goto("/inbox");
  await controls(first.getByRole("article", { name: /Budget spent/ })).follow("Change the budget");
  await expect(first.getByRole("status", { name: "Budget" })).toContainText("budget is spent");
  const budget = controls(controls(first).card("Daily budget"));
  await budget.fill({ "Runs a day": "50" });
  await budget.press("Save");
  await expect(first.getByRole("status", { name: "Budget" })).toBeHidden();
  await expect(second.getByText(/No run starts until midnight/)).toBeHidden();
});

it("leads from the inbox to an agent that is away and to a failed run", async () => {
  const team = await dugout.team();
  const page = await open("/inbox", { as: await dugout.person(team.key, "ADMIN"), latency: 200 });
  await updateProject(admin, team.key, { limits: { attempts: 1 } });
  await (await team.captain.claim(await team.task({ assignee: "captain" }))).finish(
    "FAILED",
    "No disk left.",
  );
  await updateAgent(admin, team.engineer, { paused: true });
  await team.task();

  await dugout.advance({ seconds: 15 });
  await updateProject(admin, team.key, { dailyRunLimit: 1 });
  const away = page.getByRole("article", { name: /Agent away/ });
  await expect(away).toContainText("who is paused");
  await expect(away.getByRole("link", { name: /^Open/ })).toHaveAttribute(
    "href",
    `/p/${team.key}/agents/engineer`,
  );
  await expect(controls(page).link("View the failed run")).toBeVisible();
  await inspect(page, "inbox-waiting");
  await updateAgent(admin, team.engineer, { paused: false });
  await expect(away).toBeHidden();
});

it("sets monthly limits for the project and an agent, and shows an unknown price as unknown", async () => {
  const team = await dugout.team();
  await team.engineer.work(await team.task(), (run) => run.report({ inputTokens: 90_000, cost: 4.5 }));
  await team.captain.work(await team.task({ assignee: "captain" }), (run) =>
    run.report({ inputTokens: 7000 }),
  );
  const page = await open(`/p/${team.key}/settings?tab=limits`);
  const card = controls(page).card("Monthly limits");
  await expect(card).toContainText("This month: $4.50 or more");
  await expect(card).toContainText("This month: Unknown");
  await controls(card).fill({ "The whole project": "5.25", Engineer: "4" });
  await controls(card).press("Save");
  await expect(page.getByRole("status", { name: "Budget" })).toContainText("monthly limit of $5.25");
  await inspect(page, "cost-limits");
  await page.goto(`/p/${team.key}/coach?tab=spending`);
  await expect(page.getByRole("table", { name: "By agent" })).toContainText("Captain7KUnknown");
  await inspect(page, "month-spending");
  expect((await admin.task(await team.task(), "waitingOnText")).waitingOnText).toContain(
    "spent its monthly limit",
  );
});

it("answers a question with one click, on the thread or in the inbox, and shows when an agent is woken", async () => {
  const team = await dugout.team();
  const task = await team.task({ title: "Round the totals" });
  const options = ["Round up", "Round half to even, as the bank does on its monthly statements"];
  const ask = (body) => team.engineer.work(task, (run) => run.comment(task, body, { options }));
  const answers = async () =>
    (await admin.thread(task)).filter((entry) => entry.replyTo).map(({ body }) => body);
  await ask("How should totals be rounded? I recommend half to even.");
  const page = await open(`/tasks/${task.key}`);
  const up = page.getByRole("button", { name: "Round up" });
  await expect(up).toBeEnabled();
  await inspect(page, "question-options");
  await up.dblclick();
  await expect(up).toBeDisabled();
  expect(await answers()).toEqual(["Round up"]);

  await ask("And the tax?");
  await expect(up.last()).toBeEnabled();
  await expect(up).toHaveCount(2);
  await expect(up.first()).toBeDisabled();
  await page.goto("/inbox");
  const item = page.getByRole("article", { name: `Question: ${task.key}` });
  await expect(item).toContainText("And the tax?");
  await inspect(page, "question-in-inbox");
  await controls(item).press(options[1]);
  await expect.poll(answers).toEqual(options);

  await page.goto(`/tasks/${task.key}`);
  await team.engineer.work(task, (run) =>
    run.ask(`mutation { wakeLater(task: "${task.key}", at: "PT2H", reason: "the bank's reply") { id } }`),
  );
  await expect(page.getByText(/waits until .*the bank's reply/)).toBeVisible();
  await inspect(page, "wakes-later");
  await controls(page).press("Wake it now");
  await expect(page.getByText(/waits until/)).toBeHidden();
});
