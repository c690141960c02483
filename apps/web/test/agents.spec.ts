import { Client } from "@dugout/testkit/client";
import { Coached } from "@dugout/testkit/coach";
import { MemoryClient } from "@dugout/testkit/memory";
import fc from "fast-check";
import { it } from "vitest";
import { printCommand, readCommand } from "../src/agents/command-line.ts";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls, survivesReload } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();

const EUROS = "Give every price in euros, with VAT included.";
const CHECK = "Open the page on a phone before you approve it.";
const SUITE = "Run the whole browser suite after any change of wording.";

it("hires an agent into the chart, edits its prompt, retires it and rehires it", async () => {
  const team = await dugout.team();
  const memory = new MemoryClient(dugout.admin, team.key);
  await team.engineer.claim(await team.task({ title: "Write the pricing page" }));
  const page = await open(`/p/${team.key}/agents`);
  const { press, follow, fill, field, card } = controls(page);
  await expect(page.getByRole("link", { name: /^Engineer/ })).toContainText("Running");

  await press("Hire");
  await fill({ Name: "Web Designer", Handle: "engineer", Instructions: "Draw the pages.\n" });
  await field("Reports to").selectOption("Engineer");
  await controls(page.getByRole("dialog")).press("Hire");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("engineer");
  await inspect(page, "agents-hire");
  await fill({ Handle: "" });
  await confirm(page, "Hire");
  await survivesReload(page, page.getByRole("heading", { name: "Nothing learned yet" }));
  await inspect(page, "agent-empty");

  await press("Edit Instructions");
  await fill({ Instructions: "Draw the pages, phone first.\n" });
  await page.reload();
  await press("Commit");
  await expect(card("Instructions").getByRole("paragraph")).toHaveText("Draw the pages, phone first.");
  await follow("Full prompt");
  await expect(card("System prompt")).toContainText("phone first");
  await inspect(page, "agent-full-prompt");
  await controls(page.getByRole("main")).follow("Runs");
  await expect(page.getByRole("heading", { name: "No runs yet" })).toBeVisible();
  await press("Pause");
  await expect(page.getByText("@web-designer is paused")).toBeVisible();

  await page.goto(`/p/${team.key}/agents`);
  await expect(page.getByRole("list", { name: "Reporting to Engineer" })).toContainText("Paused");
  await page.getByRole("link", { name: /^Web Designer/ }).click();
  await controls(page.getByRole("main")).follow("Settings");
  await fill({ Handle: "designer" });
  await controls(card("Profile")).press("Save");
  await expect(page).toHaveURL(/agents\/designer\?tab=settings/);
  await press("Retire");
  await confirm(page, "Retire");
  await press("Rehire Web Designer");
  await confirm(page, "Rehire");
  await survivesReload(page, page.getByRole("link", { name: /^Web Designer/ }));
  await inspect(page, "agents");
  expect(await memory.read("agents/designer/prompt.md")).toBe("Draw the pages, phone first.\n");
  await follow("Team prompt");
  await expect(card("Custom Prompt")).toBeVisible();
  await inspect(page, "agents-team-prompt");
});

it("shows rules as they are learned, and rolls back one agent's part of a change", async () => {
  const coached = await Coached.start(dugout);
  const page = await open(`/p/${coached.team.key}/agents/engineer`);
  const { press, follow, fill, field, card } = controls(page);
  const texts = async (handle) => (await coached.rules(handle)).map(({ text }) => text);
  const row = (text) => card("Learned Rules").getByRole("listitem").filter({ hasText: text });
  await expect(card("Learned Rules")).toContainText("0 of 20");

  const costly = await coached.teach(SUITE, { addsCheck: true, cost: "Five minutes for each change" });
  const { task, evidence } = await coached.finished({ title: "Write the pricing page" });
  await dugout.admin.comment(task, "@reviewer why did you pass this?");
  await coached.team.reviewer.work(task);
  const add = (agent, text) => ({ add: { agent, text, addsCheck: false, evidence } });
  const rules = [add("engineer", EUROS), add("reviewer", CHECK), { mark: costly.rule }];
  const { changes } = await (await coached.coach.claim(task)).mutate(
    "submitReview",
    { summary: "Wrong currency.", rules },
    "changes { rule text }",
  );
  const euros = changes.find(({ text }) => text === EUROS).rule;
  await expect(row(EUROS)).toContainText(`${task.key} Write the pricing page`);
  await expect(row(SUITE)).toContainText(`prevented nothing on ${task.key}`);
  await coached.review(() => [{ credit: euros }]);
  await expect(row(EUROS)).toContainText("1 catch");
  await expect(row(EUROS)).toContainText(`Judged together with a rule of Reviewer: ${CHECK}`);
  const missed = await coached.review((r) => [r.miss(costly.rule)]);
  await expect(row(SUITE)).toContainText(`1 miss${missed.task.key} It was ignored`);
  await inspect(page, "agent");

  await controls(page.getByRole("navigation", { name: "Agent" })).follow("History");
  const commit = page.getByRole("listitem").filter({ hasText: "Write the pricing page" });
  await commit.getByRole("button", { expanded: false }).click();
  await expect(commit.getByRole("insertion").filter({ hasText: EUROS })).toBeVisible();
  await expect(commit).not.toContainText(CHECK);
  await inspect(page, "agent-history");
  await controls(commit).press("Roll back");
  await inspect(page, "agent-roll-back");
  await confirm(page, "Revert 2 files");
  expect([await texts("engineer"), await texts("reviewer")]).toEqual([[SUITE], [CHECK]]);

  await follow("Prompt");
  await controls(row(SUITE)).press("Edit rule");
  await expect(field("Rule")).toHaveValue(`${SUITE}\n`);
  await fill({ Rule: "Run the browser suite before a hand-over." });
  await press("Commit");
  await expect(row("before a hand-over")).toContainText("Five minutes for each change");
  await expect(row("before a hand-over")).toContainText("Reworded since");
  await press("Remove rule");
  await confirm(page, "Remove");
  await expect(card("Rejected rules")).toContainText("before a hand-over");
  await inspect(page, "agent-rejected");
  await controls(card("Rejected rules").getByRole("listitem").filter({ hasText: EUROS })).press("Bring back");
  await confirm(page, "Bring back");
  await press("Add a rule");
  await fill({ Rule: "x".repeat(501) });
  await press("Add rule");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("500");
  await fill({ Rule: "価格は税込みで書く。" });
  await confirm(page, "Add rule");
  expect((await texts("engineer")).sort()).toEqual([EUROS, "価格は税込みで書く。"]);
  await expect(card("Rejected rules")).not.toContainText(EUROS);

  const member = await open(page.url(), { as: await dugout.person(coached.team.key, "MEMBER") });
  await expect(member.getByText(EUROS)).toBeVisible();
  await expect(
    member.getByRole("main").getByRole("button", { name: /Edit|Remove|Add|Bring|Pause/ }),
  ).toHaveCount(0);
});

it("keeps what was typed in a rule that the Coach removes meanwhile", async () => {
  const coached = await Coached.start(dugout);
  const { rule } = await coached.teach(EUROS);
  const page = await open(`/p/${coached.team.key}/agents/engineer`);
  const { press, fill, card } = controls(page);
  await press("Edit rule");
  await fill({ Rule: CHECK });
  await coached.review(() => [{ remove: rule }]);
  await expect(page.getByText("deleted or moved while you were editing")).toBeVisible();
  await press("Commit");
  await press("Continue editing");
  await press("Commit");
  await expect(card("Learned Rules")).toContainText(CHECK);
});

it("brings back a rule that was declined", async () => {
  const coached = await Coached.start(dugout, { approveCoachChanges: true });
  await coached.memory.decide(
    (await coached.teach(EUROS, { addsCheck: true, cost: "A minute" })).proposal,
    false,
  );
  const page = await open(`/p/${coached.team.key}/agents/engineer`);
  const { press, card } = controls(page);
  await expect(card("Rejected rules")).toContainText("Declined by");
  await press("Bring back");
  await confirm(page, "Bring back");
  await expect(card("Learned Rules")).toContainText("Cost: A minute");
  await expect(controls(card("Learned Rules")).link("Evidence")).toBeVisible();
  await expect(card("Learned Rules")).toContainText(EUROS);
  await expect(card("Rejected rules")).toBeHidden();
});

it("takes an open edit and the rejected rules along when someone else gives the agent a new handle", async () => {
  const coached = await Coached.start(dugout);
  const { team, memory } = coached;
  await memory.revert((await coached.teach(EUROS)).commit.oid);
  const page = await open(`/p/${team.key}/agents/engineer`);
  const { press, fill, field, card, button } = controls(page);
  await press("Edit Instructions");
  await fill({ Instructions: "Build it.\n" });
  await dugout.admin.mutate("updateAgent", { agent: team.engineer.id, handle: "builder" }, "id");
  await expect(page).toHaveURL(/agents\/builder$/);
  await expect(card("Rejected rules")).toContainText(EUROS);
  await expect(field("Instructions")).toHaveValue("Build it.\n");
  await press("Commit");
  await expect(button("Edit Instructions")).toBeVisible();
  expect(await memory.read("agents/builder/prompt.md")).toBe("Build it.\n");
});

it("shows HQ's two agents, who cannot be retired, and their runs", async () => {
  await (await Coached.start(dugout)).teach(EUROS);
  const page = await open("/p/HQ/agents");
  await expect(page.getByRole("list", { name: "Roster" }).getByRole("link")).toHaveText([/CEO/, /Coach/]);
  await page.getByRole("link", { name: /@coach/ }).click();
  const { follow, card } = controls(page.getByRole("main"));
  await controls(page.getByRole("main")).follow("Runs");
  await survivesReload(page, page.getByRole("link", { name: /Succeeded/ }).first());
  await inspect(page, "agent-runs");
  await follow("Settings");
  await expect(card("Profile")).toBeVisible();
  await expect(card("Retirement")).toBeHidden();
});

it("sets an agent's runtime, grants and tokens", async () => {
  const key = await dugout.project();
  const engineer = (selection) => new MemoryClient(dugout.admin, key).agent("engineer", selection);
  const page = await open(`/p/${key}/agents/engineer?tab=settings`, {
    viewport: { width: 1360, height: 1500 },
  });
  const { press, fill, field, card } = controls(page);
  await field("Runs as").selectOption("External");
  await controls(card("Runtime")).press("Save");
  await press("New token");
  await controls(page.getByRole("dialog")).fill({ Name: "Build machine" });
  await press("Create token");
  const token = new Client(dugout, await field("Token").inputValue());
  expect(await token.ask("{ viewer { handle } }")).toEqual({ handle: "engineer" });
  await confirm(page, "Done");
  await expect(page.getByText("Connected", { exact: true })).toBeVisible();
  await press("Revoke Build machine");
  await confirm(page, "Revoke");
  await expect(page.getByText("Connected", { exact: true })).toBeHidden();

  await field("Runs as").selectOption("Coding agent");
  await field("Program").selectOption("opencode");
  await controls(card("Runtime")).press("Save");
  await expect
    .poll(() => engineer("runtime command"))
    .toEqual({ runtime: "ACP", command: ["opencode", "acp"] });
  await fill({ "Hosts it may reach": "not/a/host" });
  await controls(card("Workspace")).press("Save");
  await expect(card("Workspace").getByRole("alert")).toBeVisible();
  await fill({ "Hosts it may reach": "docs.example.com\n\n *.example.org " });
  expect(await field("Of those, for downloads only").inputValue()).toContain("registry.npmjs.org\n");
  await fill({ "Of those, for downloads only": "Docs.example.com" });
  await controls(card("Workspace")).press("Save");
  await press("Add a secret");
  await controls(page.getByRole("dialog")).fill({ Name: "NPM_TOKEN", Value: "a-secret-value" });
  await confirm(page, "Save");
  await press("Add a server");
  await field("It runs").selectOption("command");
  await controls(page.getByRole("dialog")).fill({ Name: "notes", Command: `notes-server --root "My notes"` });
  await confirm(page, "Save");
  expect(
    (await engineer("grants { hosts downloadOnlyHosts secrets mcpServers { command } }")).grants,
  ).toEqual({
    hosts: ["docs.example.com", "*.example.org"],
    downloadOnlyHosts: ["docs.example.com"],
    secrets: ["NPM_TOKEN"],
    mcpServers: [{ command: ["notes-server", "--root", "My notes"] }],
  });
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("a-secret-value");
  await survivesReload(page, card("Secrets").getByText("NPM_TOKEN"));
  await inspect(page, "agent-settings");

  // A project's admin is not shown the command, and must not clear it by saving.
  const admin = await open(page.url(), { as: await dugout.person(key, "ADMIN") });
  await controls(admin).fill({ "Runs at once": "7" });
  await controls(controls(admin).card("Runtime")).press("Save");
  await expect
    .poll(() => engineer("maxConcurrentRuns command"))
    .toEqual({ maxConcurrentRuns: 7, command: ["opencode", "acp"] });
  await expect(controls(admin).card("Secrets")).toBeHidden();
});

it("reads back any command that it prints", () => {
  const word = fc.string({ unit: fc.constantFrom(..."a \"'\\$é") });
  fc.assert(
    fc.property(fc.array(word), (words) => expect(readCommand(printCommand(words))).toEqual(words)),
    { seed: 1 },
  );
});
