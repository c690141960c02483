import { readFile } from "node:fs/promises";
import { assetPath } from "@dugout/server";
import { useDugout } from "@dugout/testkit/dugout";
import { ended, useProvider } from "@dugout/testkit/models";
import { countTokens } from "gpt-tokenizer";
import { expect, it } from "vitest";

const dugout = useDugout();
const provider = useProvider(dugout);

it.each([
  ["software", "engineer"],
  ["software", "reviewer"],
  ["research", "researcher"],
])("keeps what the %s team's %s is sent within its token budget", async (template, assignee) => {
  const task = await dugout.admin.createTask({ project: await dugout.project({ template }), assignee });
  await ended(dugout, task);
  const [{ system, body }] = provider.requestsOf({ task: task.key });
  const tools = countTokens(JSON.stringify(body.tools));
  const platform = await readFile(`${assetPath("memory-repo")}/platform.md`, "utf8");
  expect(system).toContain(platform.trim());
  expect(tools + countTokens(platform)).toBeLessThan(3000);
  expect(tools + countTokens(system)).toBeLessThan(4000);
});
