import { chmod, rm } from "node:fs/promises";
import { join } from "node:path";
import { plainRemote } from "@dugout/testkit/code";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();

const filler = (name: string) =>
  Array.from({ length: 60 }, (_, at) => `export const ${name}${at + 1} = "<b>";\n`).join("");
const price = (total: string, top = "") =>
  `${top}${filler("above")}export function total(): number {\n  return ${total}; // In all\n}\n${filler("below")}`;

/** A task that a member asked for and reviews, with a change of each kind. */
async function upForReview() {
  const team = await dugout.team();
  const remote = await plainRemote({
    "src/shop/price.ts": price("8"),
    "src/old-name.ts": filler("same"),
    "src/unused.py": "def unused():\n    return 1\n",
    "deploy.sh": "echo deploy\n",
  });
  await dugout.admin.mutate("setRepository", { project: team.key, url: remote.url }, "id");
  const asker = await dugout.person(team.key, "MEMBER");
  const task = await asker.createTask({
    project: team.key,
    title: "Raise the price",
    assignee: "engineer",
    reviewer: asker.handle,
  });
  const push = async (run, files, prepare?) => {
    await remote.push(`dugout/${task.key.toLowerCase()}`, files, prepare);
    await run.ask(`mutation { openPullRequest(task: "${task.key}") { id } }`);
  };
  await team.engineer.work(task, async (run) => {
    const files = {
      "src/shop/price.ts": price("9.5"),
      "src/new-name.ts": filler("same"),
      "logo.png": Buffer.from([0, 1]),
      "yarn.lock": "left-pad@1\n",
    };
    await push(run, files, async (clone) => {
      for (const gone of ["src/old-name.ts", "src/unused.py"]) await rm(join(clone, gone));
      await chmod(join(clone, "deploy.sh"), 0o755);
    });
    await run.updateTask(task, { status: "IN_REVIEW", summary: "Now:\n```ts\nconst total = 9.5;\n```" });
  });
  return { team, task, asker, remote, push };
}

it("takes a review from the inbox through a line comment and a fix to the merge", async () => {
  const { team, task, asker, remote, push } = await upForReview();
  const page = await open("/inbox", { as: asker, latency: 50 });
  const { button, card, press, follow } = controls(page);
  await expect(page.locator("pre .syntax-keyword")).toHaveText("const");
  await follow("Review changes");

  await expect(card("src/new-name.ts")).toContainText("src/old-name.ts → src/new-name.tsRenamed");
  await expect(card("src/unused.py")).toContainText("Deleted");
  await expect(card("deploy.sh")).toContainText("now executable");
  await expect(card("logo.png")).toContainText("binary");
  await expect(card("yarn.lock")).not.toContainText("left-pad");
  await page
    .getByRole("navigation", { name: "Changed files" })
    .getByRole("button", { name: "price.ts" })
    .click();
  const file = card("src/shop/price.ts");
  await expect(file.getByRole("insertion").locator(".syntax-keyword")).toHaveText("return");
  await expect(button("Approve and merge")).toHaveClass(/primary/);

  await controls(file).press("Show the next 20 lines");
  await expect(file).toContainText('below22 = "<b>"');
  await expect(file).not.toContainText("below23");
  await controls(file).press("Comment on line 62");
  await page.keyboard.type("Use whole cents.");
  await press("Discard");
  await press("Keep editing");
  await inspect(page, "review");
  await page.reload();
  await press("Add to review");
  await controls(card("deploy.sh")).field("Viewed").check();
  await expect(button("Send back")).toHaveClass(/primary/);
  await press("Send back");
  await expect(page.getByRole("article")).toContainText("src/shop/price.ts:62");
  await inspect(page, "thread-line-comment");

  const run = await team.engineer.claim(task);
  expect(run.briefing).toContain("> return 9.5; // In all\n\nUse whole cents.");
  await follow("Show in the changes");
  await expect(page.getByText("Engineer is still working on this task")).toBeVisible();
  await expect(button("Approve and merge")).not.toHaveClass(/primary/);
  await expect(file.getByRole("article")).toContainText("Use whole cents.");

  await push(run, { "src/shop/price.ts": price("950", "// In cents\n") });
  await run.updateTask(task, { status: "IN_REVIEW" });
  await run.finish();
  await expect(button("Show the new commits")).toBeVisible();
  await expect(button("Approve and merge")).toBeDisabled();
  await press("Show the new commits");
  await expect(page.getByText("0 of 1 file viewed")).toBeVisible();
  await expect(file.getByRole("deletion")).toHaveText("return 9.5; // In all");
  await press("Side by side");
  await inspect(page, "review-since");

  await follow("All changes");
  await expect(page.getByText("1 of 6 files viewed")).toBeVisible();
  await expect(file).toContainText("On an earlier commit");
  await page.reload();
  await expect(controls(page).link("Since you last looked")).toBeVisible();
  await press("Approve and merge");
  await expect(button("Status: Done")).toBeVisible();
  expect(await remote.git("show", "main:src/shop/price.ts")).toContain("return 950;");
});

it("is read and commented on by keyboard, and shows what hides in a line or has no room in the whole diff", async () => {
  const { task, asker, push } = await upForReview();
  await push(asker, { "a.js": "if (ok) { /* \u202e */ }", "b.txt": `${"long ".repeat(50_000)}\nthe end\n` });
  const page = await open(`/tasks/${task.key}/review`, { as: asker });
  const { card } = controls(page);
  await expect(card("a.js")).toContainText("<U+202E>");
  await expect(card("a.js").getByTitle("No line break at the end of the file")).toBeVisible();
  await page.keyboard.press("j");
  await page.keyboard.press("j");
  await expect(card("b.txt").getByRole("insertion").last()).toHaveText("the end");
  await page.keyboard.press("v");
  await expect(controls(card("b.txt")).field("Viewed")).toBeChecked();

  await page.keyboard.press("t");
  await page.keyboard.type("price");
  await expect(page.getByText("1 of 8 files match")).toBeVisible();
  await page.keyboard.press("Enter");
  await controls(page).button("Comment on line 59").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("Why not this?");
  await page.keyboard.press("Control+Enter");
  await controls(page).press("Comment");
  await expect(card("src/shop/price.ts").getByRole("article", { name: /^Comment by/ })).toBeVisible();
  const { branch } = await asker.task(task, "branch { comments { lines { line removed code body } } }");
  expect(branch.comments).toEqual([
    { lines: [{ line: 62, removed: true, code: "  return 8; // In all", body: "Why not this?" }] },
  ]);
});
