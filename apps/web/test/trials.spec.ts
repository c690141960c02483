import { settled, useProvider } from "@dugout/testkit/models";
import { call, hang } from "@dugout/testkit/provider";
import { CENTS } from "@dugout/testkit/replays";
import { DOLLARS, Tried } from "@dugout/testkit/trials";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();
const provider = useProvider(dugout);
const { admin } = dugout;

/** Reads the estimate, and starts with the fewest repeats that can give a verdict. */
async function startTrial(page, replays: RegExp): Promise<void> {
  await controls(page.getByRole("dialog")).fill({ Repeats: "4" });
  await expect(page.getByRole("dialog")).toContainText(replays);
  await confirm(page, "Start the trial");
}

it("turns a send-back into a case, proves a rule on it, and tries an edit", async () => {
  const tried = await Tried.start(dugout, provider, "SHOP");
  await tried.rule("cents", CENTS);
  const { task } = await tried.mistake();
  await admin.updateTask(task, { status: "IN_REVIEW" });
  await settled(dugout, task);
  await admin.comment(task, "We keep money in cents.");
  await admin.updateTask(task, { status: "TODO" });
  await settled(dugout, task);

  const page = await open("/p/SHOP/trials");
  const { press, follow, fill, field, card } = controls(page);
  await expect(page.getByText("No trials yet")).toBeVisible();
  await inspect(page, "trials-empty");
  await page.goto(`/tasks/${task}`);
  await press("Make a case");
  await fill({ "What right work shows": "The amount is in cents." });
  await field("The rule that this mistake taught").selectOption({ label: CENTS });
  await inspect(page, "make-case");
  await confirm(page, "Make the case");
  await expect(card("The check")).toContainText("Counts");
  await expect(card("The original work")).toContainText(/Failed.*It is 3 dollars/);
  await inspect(page, "case");
  await tried.case();
  await follow("Cases");
  await expect(page.getByRole("navigation", { name: "All cases" }).getByRole("link")).toHaveCount(2);
  await inspect(page, "cases");

  await page.goto("/p/SHOP/agents/engineer");
  await press("Prove it");
  await expect(page.getByRole("dialog")).toContainText(/20 replays of 2 cases: about .* tokens/);
  await inspect(page, "trial-estimate");
  await startTrial(page, /16 replays/);
  await expect(card("The case that taught it")).toContainText(
    /Better.*0 of 4 passed.*4 of 4 passed.*\+100 points/,
  );
  await expect(card("Other cases")).toContainText("Better");
  await expect(card("Without the rule")).toContainText("It is 3 dollars.");
  await controls(card("With the rule")).press("Replay 2: Passed");
  await expect(card("With the rule")).toContainText("It is 300 cents.");
  await expect(card("What differs")).toContainText(CENTS);
  await page.setViewportSize({ width: 1280, height: 1300 });
  await inspect(page, "trial");

  await page.goto("/p/SHOP/agents/engineer");
  await expect(card("Learned Rules")).toContainText(/Better.*On the case that taught it/);
  await press("Edit rule");
  await fill({ Rule: DOLLARS });
  await press("Try it");
  await startTrial(page, /16 replays/);
  await expect(card("Learned Rules")).toContainText(/Worse.*from 4 of 4 to 0 of 4/);
  await inspect(page, "try-edit");
  await press("Commit");
  await expect(card("Learned Rules")).toContainText(/Stale.*The rule has been reworded/);
  await inspect(page, "rule-stale");

  await page.goto("/p/SHOP/cases?path=projects/shop/cases/shop-1.md");
  await press("Find what broke it");
  await startTrial(page, /Up to 8 replays/);
  await expect(page.getByRole("status").filter({ hasText: "Found" })).toContainText("broke it");
  await inspect(page, "trial-search");
  await page.getByRole("main").getByRole("link", { name: "Trials" }).click();
  await expect(page.getByRole("navigation", { name: "All trials" }).getByRole("link")).toHaveCount(3);
  await inspect(page, "trials");
});

it("stops a comparison of models, proposes to remove a spare rule, and gives trials a share", async () => {
  const tried = await Tried.start(dugout, provider, "NEW");
  await tried.case({ rule: await tried.rule("cents", CENTS) });
  const page = await open("/p/NEW/agents/engineer?tab=settings");
  const { press, fill, card, button } = controls(page);

  tried.instead = () => hang;
  await fill({ "Model to try": "small" });
  await card("Try a model").scrollIntoViewIfNeeded();
  await inspect(page, "try-model");
  await press("Compare the models");
  await startTrial(page, /8 replays/);
  await expect(page.getByRole("heading", { name: "The model small for @engineer" })).toBeVisible();
  await expect(card("small")).toBeVisible();
  await inspect(page, "trial-running");
  await press("Stop");
  await expect(page.getByText("stopped it.")).toBeVisible();
  await expect(button("Stop")).toBeHidden();

  tried.instead = () => call("add_comment", { body: "It is 300 cents." });
  await page.goBack();
  await press("Find spare rules");
  await controls(page.getByRole("dialog")).fill({ Repeats: "1" });
  await confirm(page, "Start the trial");
  await expect(card("Proposal")).toContainText("Remove one rule that @engineer does not need");
  await inspect(page, "trial-prune");
  await page.goto("/inbox");
  await press("Try it");
  await controls(page.getByRole("dialog")).fill({ Repeats: "1" });
  await confirm(page, "Start the trial");
  await expect(page.getByRole("article")).toContainText(/Unclear.*from 1 of 1 to 1 of 1/);
  await inspect(page, "try-proposal");

  await page.goto("/p/NEW/settings?tab=limits");
  await fill({ "Share of the daily budget, in percent": "5" });
  await controls(card("Trials of new rules")).press("Save");
  await expect(card("Trials of new rules")).toContainText("5M tokens left today");
});
