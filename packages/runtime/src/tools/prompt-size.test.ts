import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { ended, useProvider } from "@dugout/testkit/models";
import { playSmallFeature, tokensSent } from "@dugout/testkit/small-feature";
import { afterAll, expect, it } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const provider = useProvider(dugout, { provider: "OPENAI_COMPATIBLE" });

/** What `npm run bench -- tokens` measures for 0.1.0. */
const RELEASED = 31_000;

it("sends at most half of what 0.1.0 did for a small feature, from the request to the Coach's review", async () => {
  const requests = await playSmallFeature((query, variables) => dugout.admin.ask(query, variables), provider);
  const sent = requests.map(tokensSent);
  expect(sent.map(({ agent }) => agent).join()).toBe(
    "captain,engineer,engineer,engineer,reviewer,reviewer,coach",
  );
  expect(
    sent.reduce((sum, { total }) => sum + total, 0),
    JSON.stringify(sent),
  ).toBeLessThanOrEqual(RELEASED / 2);
  for (const { system, tools } of sent.slice(0, -1)) expect(system + tools).toBeLessThanOrEqual(2000);
});

it.each([
  ["software", "engineer"],
  ["research", "researcher"],
  ["research", "reviewer"],
  ["blank", "captain"],
])(
  "keeps the system prompt and tools of the %s team's %s within 2,000 tokens",
  async (template, assignee) => {
    const task = await dugout.admin.createTask({ project: await dugout.project({ template }), assignee });
    await ended(dugout, task);
    const [{ system, tools }] = provider.requestsOf({ task: task.key }).map(tokensSent);
    expect(system + tools).toBeLessThanOrEqual(2000);
  },
);
