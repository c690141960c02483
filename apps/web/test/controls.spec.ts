import { MemoryClient } from "@dugout/testkit/memory";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls } from "./controls.ts";

const { dugout, open } = useBrowser();

it("keeps a table's words whole on a phone, and makes the inbox's controls large enough for a finger", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const table =
    "| Step | Visitors | Revenue | Conversion | Reason |\n|--|--|--|--|--|\n| Basket | 9,310,220 | €1,204,500 | 61% | Unexpectedly expensive |";
  await team.engineer.work(task, (run) => run.comment(task, `@admin Is this right?\n\n${table}`));
  const page = await open("/inbox", { viewport: { width: 390, height: 800 } });
  const lines = await page.getByRole("cell", { name: "9,310,220" }).evaluate((cell) => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
  });
  expect(lines).toBe(1);
  expect(await page.locator(".page-scroll").evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0);
  const heights = await page
    .locator("main :is(button, a):visible")
    .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().height));
  expect(heights.length).toBeGreaterThan(5);
  expect(Math.min(...heights)).toBeGreaterThanOrEqual(36);
});

it("says what is wrong with a number in the words of its field", async () => {
  const page = await open(`/p/${await dugout.project()}/settings?tab=limits`, { allow: /status of 400/ });
  const { field } = controls(page);
  for (const [label, typed, fault] of [
    ["Runs a day", "-1", "must be at least 0"],
    ["Runs a day", "2.5", "must be a whole number"],
    ["Failed attempts in a row", "99999999999", "is too large a number"],
  ]) {
    await field(label).fill(typed);
    await field(label).press("Enter");
    await expect(field(label)).toHaveAccessibleDescription(`${label} ${fault}.`);
  }
});

it("offers no control that cannot work, and finds settings from the palette", async () => {
  const team = await dugout.team();
  const [member, viewer] = [await dugout.person(team.key, "MEMBER"), await dugout.person(team.key, "VIEWER")];
  const page = await open(`/tasks/${(await team.task()).key}`, { as: member });
  await page.getByRole("button", { name: /^Reviewer:/ }).click();
  await expect(page.getByRole("menuitemradio", { name: member.handle })).toBeVisible();
  await expect(page.getByRole("menuitemradio", { name: viewer.handle })).toHaveCount(0);
  await page.goto("/projects/new");
  await expect(page.getByRole("heading", { name: "For global admins" })).toBeVisible();

  const admin = await open("/p/HQ/settings?tab=members");
  await expect(admin.getByText("takes no other members")).toBeVisible();
  await expect(admin.getByText(/Add a member|Invite someone/)).toHaveCount(0);
  await admin.keyboard.press("/");
  for (const [typed, place] of [
    ["people", "People"],
    ["budget", "Budget and limits"],
    ["settings", "Credentials"],
    ["cost", "Spending"],
  ]) {
    await admin.getByRole("combobox").fill(typed);
    await expect(admin.getByRole("option", { name: `Go to ${place}` })).toBeVisible();
  }
  await admin.getByRole("option", { name: "Go to Spending" }).click();
  await expect(admin).toHaveURL(/tab=spending/);
});

it("takes a document's name with a dot in it, and asks before an edit of it is discarded", async () => {
  const key = await dugout.project();
  const page = await open(`/p/${key}/memory`);
  const { press, fill, field } = controls(page);
  await press("New file");
  await fill({ Path: "docs/Release v1.2", Text: "Notes" });
  await press("Commit");
  await expect(page).toHaveURL(/v1\.2\.md$/);
  await press("Edit");
  await page.locator("textarea").fill("Longer notes");
  await press("Discard");
  await confirm(page, "Discard");
  await expect(field("Commit message")).toBeHidden();
  expect((await new MemoryClient(dugout.admin, key).history())[0].message).toContain("Release v1.2.md");
});

it("replaces no secret or MCP server by adding one of its name", async () => {
  const { key, engineer } = await dugout.team();
  await dugout.admin.ask(
    `mutation { setAgentSecret(agent: "${engineer.id}", name: "NPM", value: "the first") { id } }`,
  );
  await dugout.admin.mutate(
    "setMcpServer",
    { agent: engineer.id, name: "docs", url: `${dugout.url}/first` },
    "id",
  );
  await dugout.admin.mutate("updateAgent", { agent: engineer.id, runtime: "MODEL" }, "id");
  const page = await open(`/p/${key}/agents/engineer?tab=settings`);
  const dialog = controls(page.getByRole("dialog"));
  for (const [button, fields] of [
    ["Add a secret", { Name: "NPM", Value: "the second" }],
    ["Add a server", { Name: "Docs", URL: `${dugout.url}/second` }],
  ] as const) {
    await controls(page).press(button);
    await dialog.fill(fields);
    // A stray click beside the dialog must not throw away what no draft keeps.
    await page.mouse.click(5, 5);
    await dialog.press("Save");
    await expect(dialog.field("Name")).toHaveAccessibleDescription(/already/);
    await confirm(page, "Cancel");
  }
  await expect(page.getByText("/first")).toBeVisible();
});

it("asks before somebody demotes themselves", async () => {
  const key = await dugout.project();
  const me = await dugout.person(key, "ADMIN");
  const page = await open(`/p/${key}/settings?tab=members`, { as: me });
  const role = controls(page).field(`Role of ${me.handle}`);
  await role.selectOption("VIEWER");
  await confirm(page, "Cancel");
  await expect(role).toHaveValue("ADMIN");
  await role.selectOption("MEMBER");
  await confirm(page, "Change my role");
  await expect(page.getByText("An admin of this project can change these.")).toBeVisible();

  const admin = await open("/settings?tab=people");
  await controls(admin).press("Manage Owner");
  await admin.getByRole("menuitem", { name: "Edit" }).click();
  await controls(admin).field("Global admin").click();
  await expect(admin.getByRole("dialog", { name: "Stop being a global admin?" })).toBeVisible();
});
