import { MemoryClient } from "@dugout/testkit/memory";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();

const PROMPT = "agents/engineer/prompt.md";

it("asks what stays when a proposal overlaps a later edit, and shows no markers", async () => {
  const team = await dugout.team();
  const memory = new MemoryClient(dugout.admin, team.key);
  await memory.write({ [PROMPT]: "Build it.\nTest it.\n" });
  const task = await team.task({ assignee: "captain" });
  await team.captain.work(task, (run) =>
    memory.as(run).change({ [PROMPT]: "Build it.\nTest it on a phone.\n" }),
  );
  await memory.write({ [PROMPT]: "Build it.\nTest it twice.\n" });

  const page = await open("/inbox");
  const { press, button } = controls(page);
  await press("Approve");
  await expect(page.getByRole("alert").filter({ hasText: "overlap" })).toBeVisible();
  await expect(button("Approve")).toBeDisabled();
  await expect(page.getByRole("main")).not.toContainText("<<<");
  await page.getByRole("radio", { name: /^Both/ }).check();
  await inspect(page, "inbox-approve-conflict");
  await press("Approve");
  await expect
    .poll(() => memory.read(PROMPT), { timeout: 20_000 })
    .toBe("Build it.\nTest it on a phone.\nTest it twice.\n");
  expect((await memory.history(PROMPT))[0].author).toEqual({ handle: "captain" });
});
