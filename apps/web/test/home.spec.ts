import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();

it("shows across projects, as it happens, what needs me, what runs, what is stuck and what it costs", async () => {
  const [one, two, hidden] = [await dugout.team(), await dugout.team(), await dugout.team()];
  const me = await dugout.person(one.key, "ADMIN");
  await dugout.setRole(two.key, me.id, "MEMBER");
  const page = await open("/", { as: me });
  const { card, follow } = controls(page);
  await expect(card("Needs you")).toContainText("Nothing right now");

  await hidden.engineer.claim(await hidden.task({ title: "Not mine to see" }));
  const [mine, theirs] = [
    await one.task({ title: "Pick a font" }),
    await two.task({ title: "Pick a colour" }),
  ];
  await one.task({ title: "Sign the lease", takenBy: me.handle });
  const run = await one.engineer.claim(mine);
  await expect(card("Running now")).toContainText("1 running, 1 queued");
  await run.report({ inputTokens: 500 });
  await expect(card("Cost")).toContainText("TodayUnknown");
  await run.comment(mine, "@admin Serif or sans?");
  await run.finish();
  await two.engineer.work(theirs, async (other) => {
    await other.report({ inputTokens: 100, cost: 1.5 });
    await other.comment(theirs, "@admin Red or green?");
  });
  await expect(card("Needs you")).toContainText("Serif or sans?");
  await expect(card("Stuck").getByRole("link")).toHaveText([
    /Pick a colour.*Waiting for a person to answer @engineer/,
  ]);
  await expect(card("Taken by you")).toContainText("Sign the lease");
  await expect(card("Cost")).toContainText("This month$1.50 or more");
  await expect(page.getByRole("figure", { name: "Cost by day" })).toContainText("$1.50 or more, 2 runs");
  await inspect(page, "home");

  await follow("All runs");
  await expect(page.locator(".run-row")).toHaveText([/Pick a colour.*\$1\.50/, /Pick a font.*Unknown/]);
  await inspect(page, "runs");
  await follow("Failed");
  await (await two.engineer.claim(await two.task())).finish("FAILED", "Out of paint");
  await expect(page.locator(".run-row")).toHaveText([/Out of paint/]);
});

it("shows what a task blocks and what it cost, and its run's tool calls as steps", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const page = await open(`/tasks/${task.key}`);
  const property = (name) =>
    page.locator(".property", { has: page.getByRole("term").getByText(name, { exact: true }) });
  await expect(property("Status")).toBeVisible();
  await team.task({ title: "Comes after", blockedBy: [task.key] });
  await expect(property("Blocks")).toContainText("Comes after");
  const log = [
    '→ edit_file {"path":"a.ts","old":"one\\ntwo","new":"three"}',
    "← Edited.",
    '→ write_file {"path":"long.txt","content":"start\\\n[… 900 characters left out …]\n"end"}',
    "← Written.",
    '→ update_task {"status":"IN_REVIEW","summary":"Done"}',
    "← Changed.",
    '→ tracker_find_issues {"query":"open bugs"}',
  ];
  await team.engineer.work(task, (run) => run.report({ log, inputTokens: 2000, cost: 0.75 }));
  await expect(property("Cost")).toContainText("$0.752K tokens");

  await controls(page).card("Runs").getByRole("link").click();
  const steps = page.getByRole("list", { name: "Log" });
  await expect(steps.getByRole("listitem")).toHaveText([
    "Editeda.ts",
    "Wrotelong.txt",
    "Changed the taskmoved to In review · summary",
    "Tracker find issuesopen bugs",
  ]);
  await steps.getByText("a.ts").click();
  await expect(steps.getByRole("definition")).toHaveText(["a.ts", "one\ntwo", "three", "Edited."]);
  await inspect(page, "run-steps");
});
