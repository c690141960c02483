import { queuedOn } from "@dugout/testkit/runs";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const box = (page) => page.getByRole("textbox", { name: "Comment" });

it("completes a mention, replies, and shows Markdown in which nothing runs or loads", async () => {
  const team = await dugout.team();
  const task = await team.task({ title: "Compare the plans" });
  const hostile = [
    `Done, see ${task.key}.\n\n| Plan | Price |\n|---|---|\n| Team | $8 |\n\n- [x] checked\n\n\`\`\`ts\nconst price = 8;\n\`\`\``,
    `<script>document.title = "ran"</script><img src="/healthz" onerror="document.title = 'ran'">`,
    "![chart](/healthz?seen=1) [click](javascript:alert(1))",
  ];
  await team.engineer.work(task, (run) => run.comment(task, hostile.join("\n\n")));
  const page = await open(`/tasks/${task.key}`);
  const theirs = page.getByRole("article", { name: "Comment by Engineer" });
  await expect(theirs.getByRole("cell", { name: "$8" })).toBeVisible();
  await expect(theirs).toContainText("<script>");
  await expect(theirs.getByRole("link", { name: task.key })).toHaveAttribute("href", `/tasks/${task.key}`);
  await expect(theirs.getByRole("link", { name: "chart" })).toBeVisible();
  await expect(theirs.locator("img, script, [href^=javascript]")).toHaveCount(0);

  await button(theirs, "Reply").click();
  await page.keyboard.type("Thanks. @rev");
  await expect(page.getByRole("option")).toHaveCount(1);
  await inspect(page, "task-thread");
  await page.keyboard.press("Enter");
  await page.keyboard.type("please check");
  await expect(box(page)).toHaveValue("Thanks. @reviewer please check");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByRole("article").last()).toContainText("Engineer: Done, see");
  await expect(box(page)).toHaveValue("");
  expect(await queuedOn(dugout.admin, task)).toEqual({ engineer: ["REPLY"], reviewer: ["MENTION"] });
});

it("still opens a task whose comments nest without end", async () => {
  const task = await (await dugout.team()).task({ status: "BACKLOG" });
  const stars = "*".repeat(20_000);
  for (const body of [">".repeat(90_000), "- ".repeat(40_000), `${stars}deep${stars}`, "a]".repeat(40_000)])
    await dugout.admin.comment(task, body);
  const page = await open(`/tasks/${task.key}`);
  await expect(page.getByRole("article")).toHaveCount(4);
  await expect(page.getByRole("article").nth(2)).toContainText("deep");
});

it("takes files by paste and drop, and previews images, text and PDFs", async () => {
  const task = await (await dugout.team()).task({ status: "BACKLOG" });
  const page = await open(`/tasks/${task.key}`, { allow: /status of (413|502)/ });
  const hand = (type, name, content) =>
    box(page).evaluate(
      (element, [type, name, content]) => {
        const data = new DataTransfer();
        data.items.add(new File([typeof content === "number" ? new Uint8Array(content) : content], name));
        const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        element.dispatchEvent(type === "paste" ? new ClipboardEvent(type, init) : new DragEvent(type, init));
      },
      [type, name, content],
    );
  await hand(
    "paste",
    "mark.svg",
    `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60"><circle r="50"/></svg>`,
  );
  await hand("drop", "notes & más.txt", "<b>plain</b> words");
  await hand("drop", "paper.pdf", "%PDF-1.4\n%%EOF");
  await expect(page.getByRole("button", { name: /^Remove / })).toHaveCount(3);
  await hand("drop", "huge.bin", 27_000_000);
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/huge.bin.*25 MB/);
  const proxyAnswers = (address, status) =>
    page.route(
      address,
      (route) => route.fulfill({ status, contentType: "text/plain", body: "Not from Dugout" }),
      { times: 1 },
    );
  await proxyAnswers(/\/files\?/, 413);
  await hand("drop", "large.txt", "words");
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/large.txt.*proxy/);
  await page.reload();
  await button(page, "Comment").click();

  const comment = page.getByRole("article");
  await expect(comment.locator("img")).toHaveJSProperty("naturalWidth", 90);
  await proxyAnswers(/\/files\//, 502);
  await comment.getByRole("button", { name: /notes & más/ }).click();
  await button(page, "Try again").click();
  await expect(page.getByRole("dialog")).toContainText("<b>plain</b> words");
  await page.keyboard.press("Escape");
  const pdf = page.waitForResponse((response) => response.headers()["content-type"] === "application/pdf");
  await comment.getByRole("button", { name: /paper.pdf/ }).click();
  expect((await pdf).request().frame()).not.toBe(page.mainFrame());
  await page.getByRole("button", { name: "Close", exact: true }).click();

  const chooser = page.waitForEvent("filechooser");
  await button(page, "Attach to the task").click();
  await (await chooser).setFiles({
    name: "brief.md",
    mimeType: "text/markdown",
    buffer: Buffer.from("# Brief"),
  });
  await expect(button(page, "Remove brief.md")).toBeVisible();
  await inspect(page, "task-files");
});

it("offers on a closed task to tell the Coach or to reopen it", async () => {
  const team = await dugout.team();
  const task = await team.task();
  await dugout.admin.updateTask(task, { status: "DONE" });
  const page = await open(`/tasks/${task.key}`);
  await box(page).fill("This took three tries.");
  await button(page, "Tell the Coach").click();
  await expect(box(page)).toHaveValue("");
  expect((await dugout.admin.thread(task)).findLast(({ body }) => body).mentions).toEqual(["coach"]);
  await box(page).fill("It is still broken.");
  await button(page, "Reopen with comment").click();
  await expect(button(page, "Status: To do")).toBeVisible();
  expect((await team.engineer.claim(task)).briefing).toContain("It is still broken.");
});

it("pages back through a long thread to the entry that the address names", async () => {
  const task = await (await dugout.team()).task({ status: "BACKLOG" });
  const first = await dugout.admin.comment(task, "The very first word");
  for (let count = 0; count < 110; count++) await dugout.admin.comment(task, `Comment ${count}`);
  const page = await open(`/tasks/${task.key}#${first.id}`);
  await expect(page.getByText("The very first word")).toBeInViewport();
  await dugout.admin.comment(task, "The last word");
  await expect(page.getByRole("article")).toHaveCount(112);
});

it("posts a comment once when its first answer is lost", async () => {
  const task = await (await dugout.team()).task({ status: "BACKLOG" });
  const page = await open(`/tasks/${task.key}`, { allow: /ERR_FAILED/ });
  await box(page).fill("Only once");
  await page.route("/graphql", async (route) => {
    if (!route.request().postData()?.includes("addComment")) return route.continue();
    await route.fetch();
    await route.abort();
  });
  await button(page, "Comment").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("cannot be reached");
  await page.unroute("/graphql");
  await page.reload();
  await button(page, "Comment").click();
  await expect(box(page)).toHaveValue("");
  expect((await dugout.admin.thread(task)).filter(({ body }) => body)).toHaveLength(1);
});

it("folds runs of changes, opens at what is new, and keeps the place when earlier entries come", async () => {
  const team = await dugout.team();
  const task = await team.task({ status: "BACKLOG" });
  const other = await dugout.person(team.key, "MEMBER");
  for (const priority of ["HIGH", "LOW", "URGENT"]) await other.updateTask(task, { priority });
  await other.comment(task, "Seen already");
  const page = await open(`/tasks/${task.key}`);
  const change = page.getByText("changed the priority from High to Low");
  await expect(change).toBeHidden();
  await page.getByText("made 3 changes to the priority").click();
  await expect(change).toBeVisible();
  await expect(page.getByText("New", { exact: true })).toHaveCount(0);

  await page.goto("/inbox");
  for (let count = 0; count < 60; count++) await other.comment(task, `Older news ${count}.`);
  await page.goto(`/tasks/${task.key}`);
  await expect(page.getByText("Older news 0.")).toBeInViewport();
  await expect(page.getByRole("article")).toHaveCount(61);
  await page.goto("/inbox");
  await other.comment(task, "The latest news");
  await page.goto(`/tasks/${task.key}`);
  await expect(page.getByText("The latest news")).toBeInViewport();
  await expect(page.getByText("New", { exact: true })).toBeInViewport();

  await button(page, "Show earlier").scrollIntoViewIfNeeded();
  const place = async () => (await page.getByText("Older news 12.").boundingBox()).y;
  const before = await place();
  await button(page, "Show earlier").click();
  await expect(page.getByRole("article")).toHaveCount(62);
  expect(Math.abs((await place()) - before)).toBeLessThan(2);
});

it("edits and deletes a comment, on every screen that shows it and however far back it lies", async () => {
  const team = await dugout.team();
  const task = await team.task({ status: "BACKLOG" });
  const member = await dugout.person(team.key, "MEMBER");
  const first = await dugout.admin.comment(task, "The pasword is tiger");
  for (let count = 0; count < 50; count++) await member.comment(task, `Comment ${count}`);
  const path = `/tasks/${task.key}#${first.id}`;
  const [own, other] = [await open(path), await open(path, { as: member })];
  const comment = (page) => page.getByRole("article").filter({ hasText: "tiger" });
  await button(comment(other), "More").click();
  await expect(other.getByRole("menuitem")).toHaveText(["Copy link"]);
  await other.keyboard.press("Escape");
  await button(comment(other), "Reply").click();

  await button(comment(own), "More").click();
  await own.getByRole("menuitem", { name: "Edit" }).click();
  await expect(own.getByLabel("Edit the comment")).toBeFocused();
  await own.getByLabel("Edit the comment").fill("The password is tiger");
  await button(own, "Save").click();
  await expect(comment(other)).toContainText("The password is tiger");
  await comment(other).getByRole("button", { name: "edited" }).click();
  await expect(other.getByRole("dialog")).toContainText("The pasword is tiger");

  await button(comment(own), "More").click();
  await own.getByRole("menuitem", { name: "Delete…" }).click();
  await button(own.getByRole("dialog"), "Delete").click();
  for (const page of [own, other]) {
    await expect(page.getByText("deleted a comment")).toBeVisible();
    await expect(page.locator("body")).not.toContainText("tiger");
  }
  expect(await other.evaluate(() => JSON.stringify(localStorage))).not.toContain("tiger");
});
