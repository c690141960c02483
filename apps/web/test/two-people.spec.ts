import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { controls } from "./controls.ts";

const { dugout, openForTwo } = useBrowser();

it("shows one person's comment and file to the other over a slow link", async () => {
  const team = await dugout.team();
  const task = await team.task({ status: "BACKLOG" });
  const { first, second } = await openForTwo(`/tasks/${task.key}`, team.key);
  await second
    .locator(".composer input[type=file]")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("words") });
  await expect(second.getByText("a.txt")).toBeVisible();
  await controls(second).fill({ Comment: "From afar" });
  await controls(second).press("Comment");
  await expect(first.getByText("From afar")).toBeVisible();
  await expect(first.getByText("a.txt")).toBeVisible();
});
