import { mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { refused } from "@dugout/testkit/client";
import { CodeTeam, commitScript, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { git } from "@dugout/testkit/memory";
import { settled, useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { afterAll, expect, test } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;

/** Finishes the task, and answers with the Coach's last request, which holds what these calls returned. */
async function review(task, ...calls) {
  provider.script({ agent: "coach", task }, ...calls);
  await admin.updateTask(task, { status: "DONE" });
  await settled(dugout, task);
  return provider.requestsOf({ agent: "coach", task }).at(-1);
}

test("the Coach reads the code before and after a correction, although it was rewritten, rebased and merged", async () => {
  const remote = await plainRemote({ "AGENTS.md": "Indent with tabs.\n" });
  const team = await new CodeTeam(admin, provider).start({ url: remote.url });
  const task = await team.task();
  const early = await admin.comment(task, "No hurry.");
  await team.turn(task, shell(commitScript("sum.txt", "draft")), shell(commitScript("sum.txt", "wrong")));
  const { head: wrong } = await team.branch(task);
  await remote.push("main", { "other.txt": "meanwhile\n", "AGENTS.md": "Indent with spaces.\n" });
  team.next(
    task,
    "engineer",
    call("update_task", { summary: "Mending it." }),
    shell(`git reset -q --hard origin/main && ${commitScript("sum.txt", "right")}`),
  );
  const correction = await admin.comment(task, "@engineer not like that.");
  await settled(dugout, task);
  await team.pull("merge", task);
  await settled(dugout, task);
  await git(
    join(await team.folder(dugout.settings.dataDir, task), "../origin.git"),
    "gc",
    "--quiet",
    "--prune=now",
  );
  expect(await remote.git("branch", "--contains", wrong)).toBe("");

  const { briefing, results, tools } = await review(
    task,
    call("read_diff", { before: correction.id }),
    call("read_diff", { after: correction.id }),
    call("read_diff", { before: early.id }),
    call("read_diff"),
    call("read_agents_md"),
  );
  expect(briefing).toContain(`${task} has commits, and got more after entry ${correction.id}\n`);
  expect(results).toEqual([
    expect.stringMatching(/ADDED "sum.txt" \+1 -0\n\n.*\+wrong/s),
    expect.stringMatching(/changed files\nMODIFIED "sum.txt" \+1 -1\n\n.*-wrong\n\+right/s),
    expect.stringContaining("(none)"),
    expect.stringMatching(/ADDED "sum.txt".*\+right/s),
    expect.stringMatching(/changed since this task's branch began\nIndent with spaces/),
  ]);
  expect(tools.filter((name) => name.endsWith("_pull_request"))).toEqual([]);

  const diff = (moment) => team.branch(task, `diff(${moment}) { files { patch } }`);
  expect((await diff(`before: "${correction.id}"`)).diff.files).toEqual([
    { patch: "@@ -0,0 +1 @@\n+wrong\n" },
  ]);
  const elsewhere = await admin.comment(await team.task(), "On another task.");
  await refused(diff(`before: "${elsewhere.id}"`), "NOT_FOUND");
  await refused(diff(`before: "${early.id}", after: "${early.id}"`), "BAD_INPUT");
});

test("the author is told to commit and the reviewer is not, and both that a person merges", async () => {
  const team = await new CodeTeam(admin, provider).start({ url: (await plainRemote()).url });
  const task = await team.task();
  team.next(task, "reviewer", call("merge_pull_request"));
  await team.turn(task, shell(commitScript("a.txt", "a")), call("update_task", { status: "IN_REVIEW" }));
  await settled(dugout, task);
  const [author, reviewer] = ["engineer", "reviewer"].map((agent) =>
    provider.requestsOf({ agent, task }).at(-1),
  );
  expect(author.briefing).toContain("Commit on that branch");
  expect(reviewer.briefing).not.toContain("Commit on that branch");
  expect(reviewer.briefing).toContain("1 of its commits is not merged");
  for (const { briefing } of [author, reviewer]) {
    expect(briefing).toContain("Only a person merges into main.");
    expect(briefing).not.toContain("WOUND_DOWN");
  }
  expect(reviewer.results).toEqual([expect.stringContaining("Your approval is recorded.")]);
});

test("the Coach reads an AGENTS.md that is a link or in a folder, and nothing outside the repository", async () => {
  const remote = await plainRemote({ "NOTES.md": "Linked.\n", "api/AGENTS.md": "Nested.\n" });
  await remote.push("main", {}, async (clone) => {
    await symlink("NOTES.md", join(clone, "AGENTS.md"));
    await mkdir(join(clone, "out"));
    await symlink("../../app.git/config", join(clone, "out/AGENTS.md"));
  });
  const team = await new CodeTeam(admin, provider).start({ url: remote.url });
  const task = await team.task();
  await team.turn(task);
  const folders = [undefined, "/api/", "out", "none"];
  const { results } = await review(task, ...folders.map((folder) => call("read_agents_md", { folder })));
  const none = "(there is no such file)";
  expect(results.map((text) => text.split("\n")[1])).toEqual(["Linked.", "Nested.", none, none]);
});
