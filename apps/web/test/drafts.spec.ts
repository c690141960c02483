import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls } from "./controls.ts";

const { dugout, open } = useBrowser();

it("never shows a setting that was only typed as if it were in force", async () => {
  const page = await open(`/p/${await dugout.project()}/settings?tab=limits`);
  const { fill, field, card, press } = controls(page);
  const inForce = await field("Runs a day").inputValue();
  await fill({ "Runs a day": "5", "Failed attempts in a row": "4" });
  await controls(card("Limits")).press("Save");
  await expect(card("Limits")).not.toContainText("Not saved yet");
  await expect(card("Daily budget")).toContainText("Not saved yet");
  await expect(page.getByText("Unsaved changes")).toBeVisible();
  await page.reload();
  await expect(field("Runs a day")).toHaveValue(inForce);
  await press("Bring them back");
  await expect(field("Runs a day")).toHaveValue("5");
  await expect(card("Daily budget")).toContainText("Not saved yet");
});

it("keeps what is typed while a description saves, takes a pasted file, and asks before discarding", async () => {
  const task = await (await dugout.team()).task({ status: "BACKLOG" });
  const page = await open(`/tasks/${task.key}`);
  const { press, field, button } = controls(page);
  const description = async () => (await dugout.admin.task(task)).description;
  await press("Add description");
  await field("Description").fill("First");
  await page.route("/graphql", async (route) => {
    if (route.request().postData()?.includes('"description":"First"'))
      await field("Description").fill("First, and more");
    await route.fallback();
  });
  await press("Save");
  await expect.poll(description).toBe("First");
  await expect(button("Save")).not.toHaveAttribute("aria-busy");
  await expect(field("Description")).toHaveValue("First, and more");

  await field("Description").evaluate((element) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File(["words"], "pasted.txt"));
    element.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, cancelable: true, clipboardData }));
  });
  await expect(button("Remove pasted.txt")).toBeVisible();
  await press("Cancel");
  await confirm(page, "Keep editing");
  await press("Save");
  await expect.poll(description).toBe("First, and more");
});

it("drops a comment from a second tab once it is sent", async () => {
  const task = await (await dugout.team()).task({ status: "BACKLOG" });
  const first = await open(`/tasks/${task.key}`);
  await controls(first).fill({ Comment: "Only once" });
  const second = await first.context().newPage();
  await second.goto(`/tasks/${task.key}`);
  await expect(controls(second).field("Comment")).toHaveValue("Only once");
  await controls(first).press("Comment");
  await expect(controls(second).field("Comment")).toHaveValue("");
});

it("keeps a half-typed answer in the inbox when somebody else answers", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const me = await dugout.person(team.key, "ADMIN");
  await team.engineer.work(task, (run) => run.comment(task, "@admin Which region?"));
  const page = await open("/inbox", { as: me });
  const { field, press } = controls(page);
  await field("Answer").fill("Frankfurt, because");
  await dugout.admin.comment(task, "Dublin.");
  await expect(page.getByText("settled meanwhile")).toBeVisible();
  await expect(field("Answer")).toBeFocused();
  await page.reload();
  await expect(field("Answer")).toHaveValue("Frankfurt, because");
  await press("Discard it");
  await expect(page.getByRole("heading", { name: "Nothing needs you" })).toBeVisible();
});
