import { plainRemote } from "@dugout/testkit/code";
import { standInGitHub } from "@dugout/testkit/github";
import { CodeTask } from "@dugout/testkit/pull-requests";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser({});
const button = (scope, name: string) => controls(scope).button(name);

async function project() {
  const [github, team] = [await standInGitHub(dugout, await plainRemote()), await dugout.team()];
  await dugout.admin.mutate("setRepository", { project: team.key, ...github.input }, "id");
  return { github, team };
}

it("shows checks and the forge's reviews as they come, and lets a member override a failure from the inbox", async () => {
  const { github, team } = await project();
  const task = await CodeTask.file(dugout, team, { title: "Raise the price" });
  const passed = ["build", "lint", "types", "licences"].map((context) => ({ context, state: "success" }));
  const test = { context: "ci/test (ubuntu-latest, node 22)", target_url: "https://ci.example/1" };
  const head = await task.offer(async (branch) => {
    await github.remote.push(branch, { "price.ts": "9\n" });
    const head = await github.remote.git("rev-parse", branch);
    github.statuses.set(head, [...passed, { ...test, state: "pending" }]);
    return head;
  });
  const page = await open(`/tasks/${task.key}`);
  const checks = page.getByRole("region", { name: "Checks" });
  await expect(checks).toContainText("1 pending, 4 passed");
  await expect(page.getByText("Waiting for its branch's checks to end.")).toBeVisible();

  github.statuses.set(head, [
    ...passed,
    { ...test, state: "failure", description: "2 tests failed in cart.test.ts" },
  ]);
  github.review(1, "eve", "CHANGES_REQUESTED", "Make it free.");
  github.review(1, "ada", "APPROVED", "The failure is not this branch's.");
  await dugout.advance({ minutes: 1 });
  await expect(checks).toContainText("1 failed, 4 passed");
  await expect(page.getByRole("article", { name: "Comment by Dugout" })).toContainText("2 tests failed");
  await expect(page.getByRole("article", { name: "Comment by eve" })).toContainText("No write access");
  await button(page.getByRole("article", { name: "Comment by ada" }), "Reply").click();
  await expect(page.getByText("Also posted on the forge")).toBeVisible();
  await inspect(page, "task-checks");

  await team.engineer.work(task.key);
  const inbox = await open("/inbox");
  const item = inbox.getByRole("article", { name: `Checks: ${task.key}` });
  await expect(item).toContainText("still fails");
  await expect(button(item, "Approve and merge")).toBeDisabled();
  await inspect(inbox, "inbox-checks");
  await button(item, "Override").click();
  await button(inbox.getByRole("dialog"), "Override").click();
  await expect(item).toBeHidden();
  await expect(checks).toContainText("Overridden by");
});

it("saves how a repository is checked and merged", async () => {
  const { team } = await project();
  const page = await open(`/p/${team.key}/settings?tab=code`);
  const card = page.getByRole("region", { name: "Checks and merging" });
  await card.getByLabel("Check command").fill("npm test");
  await card.getByLabel("Merge method").selectOption("Squash");
  await button(card, "Save").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await expect(card.getByLabel("Check command")).toHaveValue("npm test");
  await inspect(page, "settings-checks");
  const { repository } = await dugout.admin.ask(
    `{ project(key: "${team.key}") { repository { checkCommand checkMinutes mergeMethod } } }`,
  );
  expect(repository).toEqual({ checkCommand: "npm test", checkMinutes: 60, mergeMethod: "SQUASH" });
});
