import { plainRemote } from "@dugout/testkit/code";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();
const latency = 150;
const button = (scope, name: string) => controls(scope).button(name);

/** A task that a member asked for, which its reviewer has approved and a person must merge. */
async function readyToMerge() {
  const team = await dugout.team();
  const remote = await plainRemote({ "price.ts": "8\n" });
  await dugout.admin.mutate("setRepository", { project: team.key, url: remote.url }, "id");
  const [asker, other] = [await dugout.person(team.key, "MEMBER"), await dugout.person(team.key, "MEMBER")];
  const task = await asker.createTask({ project: team.key, title: "Raise the price", assignee: "engineer" });
  const push = (price: string) => remote.push(`dugout/${task.key.toLowerCase()}`, { "price.ts": price });
  const review = () =>
    team.reviewer.work(task, (run) => run.ask(`mutation { mergePullRequest(task: "${task.key}") { id } }`));
  await team.engineer.work(task, async (run) => {
    await push("9\n");
    await run.updateTask(task, { status: "IN_REVIEW" });
  });
  await review();
  return { task, asker, other, push, review, price: () => remote.git("show", "main:price.ts") };
}

it("merges on Approve in the inbox, but not past what that person viewed on an earlier visit", async () => {
  const { task, asker, other, push, review, price } = await readyToMerge();
  const view = async (page, text: string) => {
    const marked = page.waitForResponse((response) =>
      response.request().postData()?.includes("MarkBranchViewed"),
    );
    await controls(page).follow("Review changes");
    await expect(page.getByRole("insertion")).toHaveText(text);
    await marked;
    await page.goBack();
  };
  await view(await open(`/tasks/${task.key}`, { as: asker, latency }), "9");
  await push("900\n");
  await other.ask(`mutation { openPullRequest(task: "${task.key}") { id } }`);
  await review();
  const watching = await open(`/tasks/${task.key}`, { as: other, latency });
  await view(watching, "900");

  const inbox = await open("/inbox", { as: asker, latency });
  const item = inbox.getByRole("article");
  await expect(item).toContainText("Approved by Reviewer");
  await expect(item).toContainText("Changed since you looked");
  await button(item, "Approve and merge").click();
  await expect(item.getByRole("alert")).toContainText("new commits since you looked");
  await inspect(inbox, "inbox-merge");
  await inbox.setViewportSize({ width: 390, height: 800 });
  const rows = await item
    .locator(".composer button")
    .evaluateAll((all) => new Set(all.map((each) => each.getBoundingClientRect().top)).size);
  expect(rows).toBe(2);
  expect(await price()).toBe("8");

  await view(inbox, "900");
  await expect(item).not.toContainText("Changed since you looked");
  await item.getByRole("textbox").fill("Ship it.");
  await button(item, "Approve and merge").click();
  await expect(button(watching, "Status: Done")).toBeVisible();
  await expect(watching.getByText("Ship it.")).toBeVisible();
  await expect(item).toBeHidden();
  expect(await price()).toBe("900");
});

it("asks before Done leaves commits unmerged", async () => {
  const { task, asker, other, price } = await readyToMerge();
  const page = await open(`/tasks/${task.key}`, { as: other, latency });
  const inbox = await open("/inbox", { as: asker, latency });
  const pickDone = async () => {
    await button(page, "Status: In review").click();
    await page.getByRole("menuitemradio", { name: "Done" }).click();
    await expect(page.getByRole("dialog")).toContainText("commits that are not merged");
  };
  await pickDone();
  await inspect(page, "task-leave-unmerged");
  await button(page, "Keep it open").click();
  await expect(inbox.getByRole("article")).toContainText("ready to merge");
  expect((await dugout.admin.task(task)).status).toBe("IN_REVIEW");

  await pickDone();
  await button(page, "Finish without it").click();
  await expect(inbox.getByRole("article")).toBeHidden();
  expect([(await dugout.admin.task(task)).status, await price()]).toEqual(["DONE", "8"]);
});

it("deletes a branch from its task's page, after saying what is lost", async () => {
  const { task, asker } = await readyToMerge();
  const page = await open(`/tasks/${task.key}`, { as: asker });
  await button(page, "More for the branch").click();
  await page.getByRole("menuitem", { name: "Delete the branch…" }).click();
  await expect(page.getByRole("dialog")).toContainText("1 commit that nothing has merged");
  await confirm(page, "Delete");
  await expect(page.getByText("Branch deleted")).toBeVisible();
});
