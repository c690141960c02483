import { call, ScriptedProvider } from "@dugout/testkit/provider";
import { afterAll, beforeAll, it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { survivesReload } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open, linkFor } = useBrowser();
const provider = new ScriptedProvider();
beforeAll(async () => void (await provider.start()));
afterAll(() => provider.stop());

const RULE = "Give every price in euros, with VAT included.";

it("goes from the sign-in link to a rule that the Coach learned, and reverts it", async () => {
  const page = await open(await linkFor(), { as: null });
  const button = (name) => page.getByRole("button", { name, exact: true });
  await button("Later").click();

  await page.getByLabel("Provider").selectOption("OpenAI-compatible server");
  await page.getByLabel("Base URL").fill(provider.url);
  await page.getByLabel("API key").fill("sk-wrong-key-0123456789");
  await page.getByLabel("Model").fill("scripted");
  await button("Test and connect").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/key/);
  await inspect(page, "welcome-provider");
  expect(await dugout.admin.ask("{ credentials { id } }")).toEqual([]);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("sk-wrong");
  await page.getByLabel("API key").fill(provider.apiKey);
  await button("Test and connect").click();

  await survivesReload(page, button("Create project"));
  await page.getByLabel("Name").fill("Website");
  await expect(page.getByLabel("Key")).toHaveValue("WEB");
  await inspect(page, "welcome-project");
  await button("Create project").click();

  await survivesReload(page, page.getByLabel("Address"));
  await page.getByLabel("Address").fill("/no/such/folder");
  await button("Test and save").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText(
    "The server has no folder /no/such/folder",
  );
  await inspect(page, "welcome-repository");
  await button("Skip for now").click();

  provider.script(
    { agent: "engineer" },
    call("add_comment", { body: "The Team plan is $8 a month." }),
    call("update_task", { status: "IN_REVIEW" }),
  );
  await survivesReload(page, button("Create task"));
  await page.getByLabel("Title").fill("Write the pricing page");
  await button("Assignee: Captain").click();
  await page.getByRole("menuitemradio", { name: "Engineer" }).click();
  await inspect(page, "welcome-task");
  await button("Create task").click();

  await expect(page.getByText("The Team plan is $8 a month.")).toBeVisible();
  await survivesReload(page, button("Send back"));
  provider.script(
    { agent: "engineer" },
    call("add_comment", { body: "Now €9 a month, with VAT." }),
    call("update_task", { status: "IN_REVIEW" }),
  );
  provider.script({ agent: "coach" }, async () => {
    const correction = (await dugout.admin.thread("WEB-1")).find(({ body }) =>
      body?.includes("We sell in euros"),
    );
    const add = { agent: "engineer", text: RULE, addsCheck: false, evidence: [correction.id] };
    return call("submit_review", { summary: "Sent back once, over the currency.", rules: [{ add }] });
  });
  await page.getByRole("textbox", { name: "Comment" }).fill("We sell in euros, and prices include VAT.");
  await button("Send back").click();
  await expect(page.getByText("Now €9 a month, with VAT.")).toBeVisible();
  await button("Approve").click();

  await expect(page.getByRole("article", { name: "Comment by Coach" })).toContainText(RULE);
  const runs = await dugout.admin.runs("WEB-1");
  expect(runs.filter(({ agent }) => agent.handle === "engineer")).toHaveLength(2);
  await inspect(page, "task-coached");
  const prompt = async () =>
    (await dugout.admin.ask(`{ project(key: "WEB") { agent(handle: "engineer") { systemPrompt } } }`)).agent
      .systemPrompt;
  expect(await prompt()).toContain(RULE);

  await page.getByRole("link", { name: "View the change" }).click();
  await survivesReload(page, page.getByRole("insertion").filter({ hasText: RULE }));
  await page
    .getByRole("button", { name: /^Revert/ })
    .first()
    .click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Revert/ })
    .click();
  await expect.poll(prompt).not.toContain(RULE);
});
