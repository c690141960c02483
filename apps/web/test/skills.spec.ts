import { join } from "node:path";
import { temporaryFolder } from "@dugout/testkit/command";
import { putFiles, startGitHost } from "@dugout/testkit/git-host";
import { MemoryClient } from "@dugout/testkit/memory";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();
const fresh = async () => new MemoryClient(dugout.admin, await dugout.project());

it("imports a folder and a Git URL, shows an update as a diff, and chooses an agent's skills", async () => {
  const [memory, host] = [await fresh(), await startGitHost()];
  dugout.onStop(host.stop);
  await host.publish("acme/office", { "pdf/SKILL.md": "Reads PDFs.\n", "xlsx/SKILL.md": "Reads sheets.\n" });
  const folder = await putFiles(join(temporaryFolder(), "kit"), {
    "skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Use when: a release is due.\n---\nTag it.\n",
    "skills/deploy/tag.sh": "#!/bin/sh\n",
    "skills/torn/SKILL.md": "---\nname: torn\n",
    "agents/db.md": "---\nname: db\ndescription: Tunes queries.\ntools: Read\n---\nYou tune.\n",
    "agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews.\n---\nYou nitpick.\n",
  });
  const page = await open(`/p/${memory.key}/import?tab=skills`);
  const { press, fill } = controls(page);
  await page.locator("input[webkitdirectory]").setInputFiles(folder);
  await expect(page.getByRole("region", { name: "Cannot be imported" })).toContainText("never closed");
  await expect(page.getByLabel("agents/reviewer")).not.toBeChecked();
  await inspect(page, "import-skills");
  await page.getByLabel("agents/db").uncheck();
  await press("Import 1 skill");
  await expect(page.getByText("Imported 1 skill.")).toBeVisible();

  await fill({ "Git URL": `${host.url}/acme/office`, "Group (optional)": "office" });
  await press("Preview");
  await press("Import 2 skills");
  await expect(page.getByText("Imported 2 skills.")).toBeVisible();
  await host.publish("acme/office", { "pdf/SKILL.md": "Reads and fills PDFs.\n" });
  await press(`Update ${host.url}/acme/office`);
  await page.getByText("What would change").click();
  await expect(page.locator(".diffs")).toContainText("and fills");
  await press("Import 1 skill");
  await expect(page.getByText("Imported 1 skill.")).toBeVisible();

  await page.goto(`${dugout.url}/p/${memory.key}/agents/engineer?tab=skills`);
  await page.getByLabel("Give it all").uncheck();
  await press("Untick all");
  await page.getByLabel("All in office").check();
  await inspect(page, "agent-skills");
  await press("Save");
  await expect(page.getByText("Saved.")).toBeVisible();
  const { systemPrompt } = await memory.agent("engineer", "systemPrompt");
  expect(systemPrompt.match(/(?<=SKILL.md: ).*/g)).toEqual(["Reads and fills PDFs.", "Reads sheets."]);
});

it("shares a rule with another project's agent, and stops", async () => {
  const [home, away] = [await fresh(), await fresh()];
  await home.write({ "agents/engineer/rules/a.md": "Measure twice.\n" });
  const page = await open(`/p/${home.key}/agents/engineer`);
  await controls(page).press("Share rule");
  await page.getByLabel("Project", { exact: true }).selectOption(away.key);
  await page.getByLabel("Who gets it").selectOption("reviewer");
  await confirm(page, "Share");
  await page.getByRole("link", { name: "Shared once" }).click();
  await expect(page.getByText(`Shared with @reviewer in ${away.key}`)).toBeVisible();
  await inspect(page, "shared-file");

  await page.goto(`${dugout.url}/p/${away.key}/agents/reviewer`);
  const card = page.getByRole("region", { name: "Shared rules" });
  await expect(card).toContainText("Measure twice.");
  await inspect(page, "shared-rules");
  await card.getByRole("button", { name: "Stop sharing" }).click();
  await confirm(page, "Stop sharing");
  await expect(card).toBeHidden();
});
