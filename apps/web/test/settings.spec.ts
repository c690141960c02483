import { Client } from "@dugout/testkit/client";
import { localServer, plainRemote } from "@dugout/testkit/code";
import { MemoryClient } from "@dugout/testkit/memory";
import { ended } from "@dugout/testkit/models";
import { ScriptedProvider } from "@dugout/testkit/provider";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls, survivesReload } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();

it("connects, tests, edits and deletes a credential", async () => {
  const provider = new ScriptedProvider();
  await provider.start();
  dugout.onStop(() => provider.stop());
  const page = await open("/settings");
  const { press, fill, field, card } = controls(page);
  await expect(page.getByRole("heading", { name: "No provider is connected" })).toBeVisible();
  await inspect(page, "settings-empty");
  await press("Connect a provider");
  await field("Provider").selectOption("OpenAI-compatible server");
  await fill({ "Base URL": provider.url, "API key (if it needs one)": provider.apiKey, Model: "scripted" });
  await confirm(page, "Test and connect");

  await press("Edit OpenAI-compatible server");
  await fill({ Name: "Local", "Input price": "0.05" });
  await press("Save");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("output price");
  await inspect(page, "settings-credential");
  await field("Output price").pressSequentially("1.05");
  await confirm(page, "Save");
  expect(await dugout.admin.ask("{ credentials { name prices { input output } } }")).toEqual([
    { name: "Local", prices: { input: 0.05, output: 1.05 } },
  ]);
  await press("Test Local");
  await expect(card("Credentials").getByRole("status")).toBeVisible();
  await press("Edit Local");
  await fill({ "API key": "sk-wrong-key-0123456789" });
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("sk-wrong");
  await press("Save");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("rejected the key");
  await confirm(page, "Cancel");
  await survivesReload(page, card("Credentials"));
  await press("Test Local");
  await expect(card("Credentials").getByRole("status")).toBeVisible();
  provider.apiKey = "sk-rotated-0123456789";
  await press("Test Local");
  await expect(card("Credentials").getByRole("alert")).toContainText("key");
  await inspect(page, "settings-credentials");
  await press("Delete Local");
  await confirm(page, "Delete");
  await expect(page.getByRole("heading", { name: "No provider is connected" })).toBeVisible();
});

it("replaces a refused default, and takes no address or key along to another provider", async () => {
  const provider = await new ScriptedProvider().start();
  dugout.onStop(() => provider.stop());
  const { admin } = dugout;
  await admin.mutate(
    "createCredential",
    provider.credential({ name: "Old", apiKey: "sk-revoked-0123456789" }),
    "id",
  );
  const task = await admin.createTask({
    project: await dugout.project(),
    assignee: "engineer",
    status: "TODO",
  });
  await ended(dugout, task);
  const page = await open("/settings");
  const { press, fill, field, card, button } = controls(page);
  await press("Connect a provider");
  await field("Provider").selectOption("OpenAI-compatible server");
  await fill({ "Base URL": provider.url, "API key (if it needs one)": "sk-for-the-first" });
  await field("Provider").selectOption("OpenAI");
  await expect(field("Base URL (optional)")).toHaveValue("");
  await expect(field("API key")).toHaveValue("");
  await fill({ "Base URL (optional)": provider.url, "API key": provider.apiKey, Model: "scripted" });
  await expect(field("Make it the default, in place of Old")).toBeChecked();
  await inspect(page, "settings-replace");
  await confirm(page, "Test and connect");
  expect((await ended(dugout, task, 2))[1].error).toBeNull();

  await press("Edit Old");
  await field("Fallback").selectOption("OpenAI");
  await inspect(page, "settings-fallback");
  await confirm(page, "Save");
  await press("Make default: Old");
  await expect(button("Make default: OpenAI")).toBeVisible();
  await expect(button("Make default: Old")).toBeHidden();
  await survivesReload(page, card("Credentials").getByText("falls back on OpenAI"));
  await inspect(page, "settings-default");
  for (const name of ["OpenAI", "Old"]) {
    await press(`Delete ${name}`);
    await confirm(page, "Delete");
  }
});

it("keeps a list current when a narrower query is the first to see a new item", async () => {
  const page = await open("/settings");
  await expect(page.getByRole("heading", { name: "No provider is connected" })).toBeVisible();
  const { url } = await localServer(dugout, (_, response) => response.end());
  const input = { name: "Elsewhere", provider: "OPENAI_COMPATIBLE", baseUrl: url, model: "scripted" };
  await dugout.admin.mutate("createCredential", input, "id");
  // This dialog reads only the credentials' names.
  await controls(page).press("Connect a provider");
  await expect(page.getByText("Elsewhere", { exact: true })).toBeAttached();
  await confirm(page, "Close");
  await controls(page).press("Delete Elsewhere");
  await confirm(page, "Delete");
  await expect(page.getByRole("heading", { name: "No provider is connected" })).toBeVisible();
});

it("invites someone, who makes a token, is given another role, and is deactivated", async () => {
  const key = await dugout.project({ name: "Website" });
  const page = await open("/settings?tab=people");
  const { press, fill, field, card } = controls(page);
  await press("Invite");
  await fill({ Name: "Zoë Example", Email: "zoe" });
  await press("Create the link");
  await expect(field("Email")).toHaveAttribute("aria-invalid", "true");
  await inspect(page, "settings-invite");
  await fill({ Email: "zoe@example.com" });
  await field("Project").selectOption("Website");
  await press("Create the link");
  const guest = await open(await field("Sign-in link").inputValue(), { as: null, allow: /401/ });
  await inspect(page, "settings-link");
  await confirm(page, "Done");
  await survivesReload(page, card("People").getByText("Member of Website"));
  await inspect(page, "settings-people");

  const own = controls(guest);
  await own.press("Later");
  await expect(own.button("Account: Zoë Example")).toBeVisible();
  await guest.goto("/account");
  await own.fill({ "Your name": "Zoë" });
  await own.press("Save");
  await own.press("New token");
  await own.fill({ Name: "Laptop" });
  await own.press("Create token");
  const token = new Client(dugout, await own.field("Token").inputValue());
  expect(await token.ask("{ viewer { handle name } }")).toEqual({ handle: "zoe-example", name: "Zoë" });
  await confirm(guest, "Done");
  await inspect(guest, "account");
  await guest.goto(`/p/${key}/settings?tab=limits`);
  await expect(own.field("Runs a day")).toBeDisabled();
  await guest.goto("/settings");
  await expect(guest.getByRole("heading", { name: "For global admins" })).toBeVisible();

  const role = async () => (await token.ask("{ projects { viewerRole } }"))[0]?.viewerRole;
  await page.goto(`/p/${key}/settings?tab=members`);
  await field("Role of Zoë").selectOption("Admin");
  await expect.poll(role).toBe("ADMIN");
  await inspect(page, "project-members");
  await press("Remove Zoë");
  await confirm(page, "Remove");
  expect(await role()).toBeUndefined();
  await field("Person").selectOption("Zoë (@zoe-example)");
  await field("Role").selectOption("Viewer");
  await press("Add");
  await expect.poll(role).toBe("VIEWER");

  await page.goto("/settings?tab=people");
  await press("Manage Zoë");
  await page.getByRole("menuitem", { name: "Deactivate" }).click();
  await confirm(page, "Deactivate");
  await expect(card("People")).toContainText("Deactivated");
  await expect(guest).toHaveURL(/sign-in/);
});

it("adds a webhook that delivers, and deletes it", async () => {
  const receiver = await localServer(dugout, (_, response) => response.end());
  const team = await dugout.team();
  const page = await open("/settings?tab=webhooks");
  const { press, fill, field, card } = controls(page);
  await press("Add a webhook");
  await fill({ URL: `${receiver.url}/secret-path` });
  await field("Task events").check();
  await press("Add webhook");
  await expect(field("Signing secret")).toHaveValue(/\S{20}/);
  await confirm(page, "Done");
  await survivesReload(page, card("Webhooks").getByText(receiver.url));
  await inspect(page, "settings-webhooks");
  await team.task({ title: "Be heard" });
  await expect.poll(() => receiver.requests[0]?.url).toBe("/secret-path");
  await press(`Test ${receiver.url}`);
  await press(`Details of ${receiver.url}`);
  await expect(page.getByRole("dialog").getByRole("listitem").first()).toHaveText(/^Delivered/);
  await fill({ Name: "Team channel" });
  await press("Rename");
  await expect(page.getByRole("dialog", { name: "Team channel" })).toBeVisible();
  await confirm(page, "Close");
  await press("Delete Team channel");
  await confirm(page, "Delete");
  await expect(page.getByRole("heading", { name: "No webhooks" })).toBeVisible();
});

it("changes a project's settings, budget, limits and repository", async () => {
  const key = await dugout.project();
  const project = (selection) => new MemoryClient(dugout.admin, key).project(selection);
  const page = await open(`/p/${key}/settings`);
  const { press, follow, fill, field, card } = controls(page);
  const save = (name) => controls(card(name)).press("Save");
  await fill({ Name: "Shop", "Time zone": "Mars/Olympus" });
  await field("Approve the Coach's changes first").check();
  await save("General");
  await expect(field("Time zone")).toHaveAttribute("aria-invalid", "true");
  await inspect(page, "project-general");
  await page.reload();
  await press("Bring them back");
  await fill({ "Time zone": "Europe/Berlin" });
  await save("General");
  await expect
    .poll(() => project("name timeZone approveCoachChanges"))
    .toEqual({ name: "Shop", timeZone: "Europe/Berlin", approveCoachChanges: true });

  await follow("Budget and limits");
  await fill({ "Runs a day": "", "Failed attempts in a row": "0" });
  await save("Daily budget");
  await save("Limits");
  await expect(field("Runs a day")).toHaveAttribute("aria-invalid", "true");
  await expect(field("Failed attempts in a row")).toHaveAttribute("aria-invalid", "true");
  await inspect(page, "project-limits");
  await fill({ "Runs a day": "40", "Failed attempts in a row": "5" });
  await save("Daily budget");
  await save("Limits");
  await expect
    .poll(() => project("dailyRunLimit limits { attempts }"))
    .toEqual({ dailyRunLimit: 40, limits: { attempts: 5 } });
  await page.reload();
  await fill({ "Failed attempts in a row": "" });
  await save("Limits");
  await expect(field("Failed attempts in a row")).toHaveValue("3");

  const remote = await plainRemote();
  await follow("Code");
  await expect(page.getByRole("heading", { name: "No repository" })).toBeVisible();
  await press("Connect a repository");
  await fill({ Address: `${remote.url}-missing` });
  await press("Test and save");
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await inspect(page, "project-repository");
  await fill({ Address: remote.url });
  await confirm(page, "Test and save");
  await field("Agents may merge into main").click();
  await fill({ "Set-up command": "npm ci" });
  await save("Set-up");
  await expect
    .poll(() => project("setupCommand repository { agentsMayMerge }"))
    .toEqual({ setupCommand: "npm ci", repository: { agentsMayMerge: true } });
  await survivesReload(page, page.getByText(remote.url));
  await inspect(page, "project-code");
  await press("Disconnect the repository");
  await confirm(page, "Disconnect");
  expect(await project("repository { url }")).toEqual({ repository: null });
});

it("asks each preset only for what it needs, and sets an agent's effort and output limit", async () => {
  const key = await dugout.project();
  const page = await open("/settings");
  const { press, fill, field, card } = controls(page);
  await press("Connect a provider");
  await field("Provider").selectOption("Amazon Bedrock");
  await expect(page.getByLabel("Base URL")).toHaveCount(0);
  await fill({ Region: "not a region", Model: "a-model", "API key": "a-key" });
  await press("Test and connect");
  await expect(field("Region")).toHaveAttribute("aria-invalid", "true");
  await inspect(page, "preset-bedrock");
  await field("Provider").selectOption("Ollama");
  await expect(field("Base URL (optional)")).toHaveAttribute("placeholder", "http://localhost:11434/v1");

  await page.goto(`/p/${key}/agents/engineer?tab=settings`);
  await field("Reasoning effort").selectOption("High");
  await fill({ "Output limit": "8000", "Dollars a month": "12.5" });
  await controls(card("Runtime")).press("Save");
  await expect
    .poll(() =>
      new MemoryClient(dugout.admin, key).agent(
        "engineer",
        "reasoningEffort maxOutputTokens monthlyCostLimit",
      ),
    )
    .toEqual({ reasoningEffort: "HIGH", maxOutputTokens: 8000, monthlyCostLimit: 12.5 });
  await inspect(page, "agent-runtime");
});
