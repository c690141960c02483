import { rm } from "node:fs/promises";
import { join } from "node:path";
import { refused } from "@dugout/testkit/client";
import { plainRemote } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { afterAll, describe, expect, it } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const { admin } = dugout;
const LINES = "body mentions lines { path line removed body head code }";
const LONG = Array.from({ length: 20 }, (_, index) => `line ${index + 1}\n`).join("");

/** A task in review, whose branch changes one file and renames another. */
async function inReview() {
  const team = await dugout.team();
  const remote = await plainRemote({ "price.js": "const total = 1.5;\n", "old.txt": LONG });
  await admin.mutate("setRepository", { project: team.key, url: remote.url }, "id");
  const task = await team.task();
  const branch = `dugout/${task.key.toLowerCase()}`;
  const follow = (client) => client.ask(`mutation { openPullRequest(task: "${task.key}") { key } }`);
  await team.engineer.work(task, async (run) => {
    const files = { "price.js": "// Prices\nconst total = 2.5;\n", "new.txt": LONG.replace("line 3\n", "") };
    await remote.push(branch, files, (clone) => rm(join(clone, "old.txt")));
    await follow(run);
    await run.updateTask(task, { status: "IN_REVIEW" });
  });
  return {
    team,
    task,
    head: await remote.git("rev-parse", branch),
    push: (files) => remote.push(branch, files).then(() => follow(admin)),
    comment: (input) => admin.mutate("addComment", { task: task.key, body: "", ...input }, LINES),
  };
}

describe("comments on lines", () => {
  it("keep the head and the code that they were written on, also once the branch has moved on", async () => {
    const { comment, head, push } = await inReview();
    const lines = [
      { path: "price.js", line: 2, body: "Use cents" },
      { path: "new.txt", line: 3, removed: true, body: "Why is this gone?" },
      { path: "../nowhere", line: 1, body: "No such file" },
      { path: "price.js", line: 90, body: "No such line" },
    ];
    const codes = ["const total = 2.5;", "line 3", null, null];
    const stored = lines.map((each, index) => ({ removed: false, ...each, head, code: codes[index] }));
    expect((await comment({ lines })).lines).toEqual(stored);
    await push({ "price.js": "// Cents\nconst total = 250;\n" });
    expect((await comment({ lines: lines.map((each) => ({ ...each, head })) })).lines).toEqual(stored);
    expect((await comment({ lines })).lines[0].code).toBe("const total = 250;");
  });

  it("reach the engineer with a send-back, the search, and then the Coach", async () => {
    const { team, task, head, comment } = await inReview();
    await comment({ status: "IN_PROGRESS", lines: [{ path: "price.js", line: 2, body: "Use whole cents" }] });
    const told = `On "price.js", line 2 at ${head.slice(0, 7)}:\n> const total = 2.5;\n\nUse whole cents`;
    const run = await team.engineer.start(task);
    expect(run.briefing).toContain(told);
    await run.finish();
    expect(JSON.stringify(await admin.ask(`{ search(text: "whole cents") { excerpt } }`))).toContain(
      "Use whole cents",
    );
    await admin.mutate("approveTask", { task: task.key }, "status");
    expect(
      (await admin.ask(`mutation { claimReview(task: "${task.key}") { briefing } }`)).briefing,
    ).toContain(told);
  });

  it("mention people, go with an approval, and are refused where they are empty or too long", async () => {
    const { task, head, comment } = await inReview();
    const line = { path: "price.js", line: 1, body: "@captain see this" };
    expect((await comment({ body: "```", lines: [line] })).mentions).toEqual(["captain"]);
    await refused(comment({ lines: [] }), "BAD_INPUT");
    await refused(comment({ lines: [{ ...line, line: 0 }] }), "BAD_INPUT");
    await refused(comment({ lines: [{ ...line, body: " " }] }), "BAD_INPUT");
    await refused(comment({ lines: [{ ...line, head: "--all" }] }), "BAD_INPUT");
    await refused(comment({ body: "x".repeat(99_999), lines: [line] }), "TOO_LARGE");
    const approval = { task: task.key, head, lines: [{ ...line, body: "Nice" }] };
    const { thread } = await admin.mutate(
      "approveTask",
      approval,
      `thread(last: 9) { nodes { ... on Comment { ${LINES} } } }`,
    );
    expect(thread.nodes.findLast(({ lines }) => lines).lines).toMatchObject([
      { body: "Nice", code: "// Prices" },
    ]);
  });
});
