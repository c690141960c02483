import { Coached } from "@dugout/testkit/coach";
import { MemoryClient } from "@dugout/testkit/memory";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls, survivesReload } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();

const PLAN = "docs/plan.md";
const plan = (day, owner = "the engineer", note = "None") =>
  `# Launch plan\n\nShip on ${day}.\n\n## Owner\n\nAsk ${owner}.\n\n## Notes\n\n${note}\n`;
const address = (memory, path = PLAN) => `/p/${memory.key}/memory?path=${memory.path(path)}`;

it("creates, moves, deletes and restores a file, and never writes over another", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project());
  const page = await open(`/p/${memory.key}/memory`);
  const { press, follow, fill } = controls(page);
  const choose = async (name) => {
    await press("More");
    await page.getByRole("menuitem", { name }).click();
  };
  await survivesReload(page, page.getByRole("heading", { name: "No documents or skills yet" }));
  await inspect(page, "memory-empty");
  await memory.write({ "docs/style.md": "Be brief.\n" });
  await expect(page.getByRole("link", { name: /^docs/ })).toBeVisible();

  await press("New file");
  await fill({ Path: "docs/style", Text: plan("Monday") });
  await press("Commit");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("exists already");
  await fill({ Path: "docs/計画 #1" });
  await confirm(page, "Commit");
  await survivesReload(page, page.getByRole("heading", { name: "Launch plan" }));
  await inspect(page, "memory-file");
  await choose("Rename or move");
  await fill({ Path: PLAN });
  await confirm(page, "Move");
  await expect(page.getByRole("heading", { name: "plan.md", exact: true })).toBeVisible();
  const download = page.waitForEvent("download");
  await choose("Download");
  expect((await download).suggestedFilename()).toBe("plan.md");
  await choose("Delete");
  await confirm(page, "Delete");

  await follow("See its history");
  await page.getByRole("button", { name: /^Move / }).click();
  await follow("View this version");
  await survivesReload(page, page.getByText("Ship on Monday."));
  await inspect(page, "memory-version");
  await press("Restore this version");
  await expect(page).not.toHaveURL(/at=/);
  expect([await memory.read(PLAN), await memory.read("docs/style.md")]).toEqual([
    plan("Monday"),
    "Be brief.\n",
  ]);
  await follow("docs");
  await expect(page.getByRole("link", { name: /^style\.md/ })).toBeVisible();
  await inspect(page, "memory-folder");
});

it("resolves a conflict in the editor, and loses neither side's other edits", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project());
  await memory.write({ [PLAN]: plan("Monday") });
  const page = await open(address(memory), { as: await dugout.person(memory.key, "MEMBER") });
  const { press, fill, field, button } = controls(page);
  await press("Edit");
  await fill({ Text: plan("Friday", "the captain"), "Commit message": "Move the launch" });
  await memory.write({ [PLAN]: plan("Tuesday", "the engineer", "Tell support first.") });
  await page.reload();
  await expect(field("Text")).toHaveValue(plan("Friday", "the captain"));
  await inspect(page, "memory-editor");
  await press("Changes");
  await expect(page.getByRole("insertion")).toHaveText(["Ship on Friday.", "Ask the captain."]);
  await press("Commit");
  await expect(button("Continue editing")).toBeDisabled();
  await page.getByRole("radio", { name: /^Yours/ }).check();
  await inspect(page, "memory-conflict");
  await press("Continue editing");
  await press("Commit");
  await expect(button("Edit")).toBeVisible();
  expect(await memory.read(PLAN)).toBe(plan("Friday", "the captain", "Tell support first."));
  expect((await memory.history(PLAN))[0].subject).toBe("Move the launch");

  await press("Edit");
  await fill({ Text: plan("Sunday") });
  await memory.write({ [PLAN]: null });
  await expect(page.getByText("deleted or moved while you were editing")).toBeVisible();
  await press("Commit");
  await press("Continue editing");
  await press("Commit");
  await expect.poll(() => memory.read(PLAN)).toBe(plan("Sunday"));
});

it("filters history, compares two commits, follows blame to a task, and reverts", async () => {
  const { memory, team } = await Coached.start(dugout);
  await memory.write({ [PLAN]: plan("Monday") }, { message: "Plan the launch" });
  const task = await team.task({ title: "Find a better day" });
  const moved = await team.engineer.work(task, (run) =>
    memory.as(run).write({ [PLAN]: plan("Tuesday") }, { message: "Avoid the holiday" }),
  );
  await memory.write({ [PLAN]: plan("Tuesday", "the captain") }, { message: "Name an owner" });
  const page = await open(`/p/${team.key}/commits`);
  const { press, fill, field, link, card } = controls(page);

  await field("Compare Plan the launch").check();
  await field("Compare Name an owner").check();
  await inspect(page, "memory-history");
  await press("Compare");
  await survivesReload(page, page.getByRole("dialog").getByText("Tuesday"));
  await expect(page.getByRole("insertion")).toHaveText(["Ship on Tuesday.", "Ask the captain."]);
  await inspect(page, "memory-compare");
  await confirm(page, "Close");
  await field("Author").selectOption("Engineer");
  await fill({ "File or folder": "docs", Task: task.key.toLowerCase(), Since: "2020-01-01" });
  await press("Filter");
  await survivesReload(page, card("1 commit").getByText("Avoid the holiday"));
  await fill({ Until: "2020-01-02" });
  await press("Filter");
  await expect(page.getByRole("heading", { name: "No commits" })).toBeVisible();
  await press("Clear");
  await expect(card("4 commits")).toBeVisible();

  await page.goto(`${address(memory)}&tab=blame`);
  const lines = page.getByRole("listitem").filter({ hasText: "Ship on Tuesday." });
  await expect(lines.getByRole("link", { name: /Find a better day/ })).toHaveAttribute(
    "href",
    `/tasks/${task.key}`,
  );
  await inspect(page, "memory-blame");
  await link("Avoid the holiday").click();
  await expect(page).toHaveURL(new RegExp(moved.oid));
  await survivesReload(page, page.getByRole("deletion"));
  await inspect(page, "memory-commit");

  await memory.write({ [PLAN]: plan("Friday", "the captain") });
  await press("Revert");
  await press("Revert 1 file");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("overlap");
  await expect(page.getByRole("dialog")).not.toContainText("<<<");
  await page.getByRole("radio", { name: /^Reverted/ }).check();
  await inspect(page, "memory-revert-conflict");
  await memory.write({ [PLAN]: plan("Sunday", "the captain") });
  await press("Revert 1 file");
  await expect(page.getByRole("radio", { name: /^As it is now.*Sunday/ })).toBeVisible();
  await page.getByRole("radio", { name: /^Reverted/ }).check();
  await confirm(page, "Revert 1 file");
  expect(await memory.read(PLAN)).toBe(plan("Monday", "the captain"));
});

it("keeps both of two lines added after a last line that has no newline, and that line once", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project());
  await memory.write({ [PLAN]: "Last" });
  const page = await open(address(memory));
  const { press, fill, field } = controls(page);
  await press("Edit");
  await fill({ Text: "Last\nMine" });
  await memory.write({ [PLAN]: "Last\nTheirs" });
  await press("Commit");
  await page.getByRole("radio", { name: /^Both/ }).check();
  await press("Continue editing");
  await expect(field("Text")).toHaveValue("Last\nMine\nTheirs");
});

it("follows a moved file with an open edit, a restore and a revert of the move", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project());
  const first = await memory.write({ [PLAN]: plan("Monday") });
  const page = await open(address(memory));
  const { press, fill, field, button } = controls(page);
  await press("Edit");
  await fill({ Text: plan("Friday") });
  await memory.move(PLAN, "docs/launch.md");
  await expect(page).toHaveURL(/launch\.md/);
  await expect(field("Text")).toHaveValue(plan("Friday"));
  await press("Commit");
  await expect(button("Edit")).toBeVisible();
  expect(await memory.read("docs/launch.md")).toBe(plan("Friday"));

  await page.goto(`${address(memory)}&at=${first.oid}`);
  await expect(page.getByRole("link", { name: "View the newest" })).toHaveAttribute("href", /launch\.md/);
  await press("Restore this version");
  await expect(page).toHaveURL(/launch\.md$/);
  expect([await memory.read(PLAN), await memory.read("docs/launch.md")]).toEqual([null, plan("Monday")]);

  await controls(page.getByRole("main")).follow("History");
  await controls(page.getByRole("listitem").filter({ has: button("Move") })).press("Revert");
  await expect(field("Move docs/launch.md back to docs/plan.md")).toBeChecked();
  await confirm(page, "Revert 1 file");
  expect([await memory.read(PLAN), await memory.read("docs/launch.md")]).toEqual([plan("Monday"), null]);
});
