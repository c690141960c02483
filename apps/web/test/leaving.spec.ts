import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { plainRemote } from "@dugout/testkit/code";
import { standInGitHub } from "@dugout/testkit/github";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser({});

async function downloaded(page, name: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), controls(page).follow(name)]);
  return readFileSync(await download.path());
}

it("estimates a study of past reviews, and lets an admin approve its rule beside the comments", async () => {
  const [github, team, coach] = [
    await standInGitHub(dugout, await plainRemote()),
    await dugout.team(),
    await dugout.agent("HQ", "coach"),
  ];
  await dugout.admin.mutate("setRepository", { project: team.key, ...github.input }, "id");
  for (const [index, body] of [
    "Money is kept in cents, never as a float.",
    "A float for a price again. Please use cents.",
  ].entries()) {
    const number = index + 1;
    const html_url = `https://github.example/team/app/pull/${number}`;
    github.pulls.push({
      number,
      html_url,
      title: "A change",
      state: "closed",
      merged_at: "2030-01-01T00:00:00Z",
      user: { login: "bo" },
      reviews: [],
      comments: [],
    });
    github.review(number, "ada", "CHANGES_REQUESTED", body);
  }
  github.review(1, "eve", "COMMENTED", "Make it free.");

  const page = await open(`/p/${team.key}/coach?tab=history`);
  const { press, follow, fill, card } = controls(page);
  await press("Estimate");
  await expect(
    page.getByText(
      "2 comments by reviewers with write access, on 2 merged pull requests. Left out: 1 by people without it.",
    ),
  ).toBeVisible();
  await inspect(page, "history-estimate");
  await press("Start");
  await expect(page.getByText("Waiting for the Coach")).toBeVisible();
  const [study] = (
    await dugout.admin.ask(`{ project(key: "${team.key}") { historyStudies { run { id } } } }`)
  ).historyStudies;
  const rule =
    '{ agent: "engineer", text: "When code handles money, keep it in whole cents.", addsCheck: false, evidence: ["1.1", "2.1"] }';
  await (await coach.claimRun(study.run.id)).ask(
    `mutation { submitHistoryStudy(summary: "Floats for money recur.", rules: [${rule}]) { id } }`,
  );
  await page.goto(`${dugout.url}/inbox`);
  await follow("Read the review comments behind it");
  await expect(page.getByRole("link", { name: "ada on #2" })).toHaveAttribute("href", /pull\/2#review/);
  await expect(controls(page).button("Approve")).toBeVisible();
  await inspect(page, "history-finished");
  await press("Approve");
  await expect(page.getByRole("link", { name: "View the commit" })).toBeVisible();

  await page.goto(`${dugout.url}/p/${team.key}/settings?tab=code`);
  await fill({ "Label that makes an issue a task": "agents" });
  await controls(card("Issues")).press("Save");
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(
    (await dugout.admin.ask(`{ project(key: "${team.key}") { repository { issueLabel } } }`)).repository
      .issueLabel,
  ).toBe("agents");
  await follow("General");
  expect(gunzipSync(await downloaded(page, "Download")).toString()).toContain("keep it in whole cents");
  await inspect(page, "project-export");
});

it("exports the list as it is filtered, and sets up the memory's mirror", async () => {
  const [team, remote] = [await dugout.team(), await plainRemote()];
  await team.task({ title: "Urgent work", priority: "URGENT" });
  await team.task({ title: "Other work" });
  const page = await open(`/p/${team.key}/list?priority=urgent`);
  const { press, fill } = controls(page);
  const sheet = (await downloaded(page, "Export CSV")).toString();
  expect([sheet.includes("Urgent work"), sheet.includes("Other work")]).toEqual([true, false]);

  await page.goto(`${dugout.url}/settings?tab=mirror`);
  await press("Set up a mirror");
  await fill({ Address: remote.url });
  await controls(page.getByRole("dialog")).press("Save");
  await expect(page.getByText("Dugout never overwrites any")).toBeVisible();
  await inspect(page, "mirror-form");
  await fill({ Branch: "memory" });
  await confirm(page, "Save");
  await expect(page.getByText("Up to date")).toBeVisible();
  await remote.push("memory", { "theirs.md": "By hand" });
  await dugout.project();
  await press("Push now");
  await expect(page.getByText("1 commit behind")).toBeVisible();
  await inspect(page, "mirror-stopped");
});
