import { useDugout } from "@dugout/testkit/dugout";
import { ended, useProvider } from "@dugout/testkit/models";
import { runNow, updateAgent } from "@dugout/testkit/runs";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

it("has the three texts and each waking comment in full, and is kept on the run", async () => {
  const team = await dugout.team();
  const texts = { description: "d".repeat(100_000), rules: "r".repeat(20_000), summary: "s".repeat(20_000) };
  const task = await team.task();
  await admin.updateTask(task, texts);
  const comments = ["a".repeat(100_000), "語".repeat(100_000)];
  for (const body of comments) await admin.comment(task, body);
  const { briefing, run } = await team.engineer.claim(task);
  for (const text of [...Object.values(texts), ...comments]) expect(briefing.includes(text)).toBe(true);
  expect((await admin.ask(`{ run(id: "${run.id}") { briefing } }`)).briefing === briefing).toBe(true);
});

it("has what agents said since the agent last looked, newest kept, and says where it is cut", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const captain = await team.captain.claim(await team.task({ assignee: "captain" }));
  await captain.comment(task, "seen before");
  await team.engineer.work(task);
  for (const body of ["oldest", `long ${"x".repeat(50_000)}`, "newest"]) await captain.comment(task, body);
  await runNow(admin, task);
  const { briefing } = await team.engineer.claim(task);
  expect(briefing).toMatch(
    /All of it is left out here[\s\S]*Some entries are left out[\s\S]*long x+… \[cut[\s\S]*\nnewest/,
  );
  expect(briefing).not.toMatch(/seen before|oldest/);
  expect(briefing.length).toBeLessThan(26_000);
});

it("keeps people's comments, what they answer, and send-backs with their reasons, however much follows", async () => {
  const team = await dugout.team();
  const task = await team.task();
  await team.engineer.work(task, (run) => run.comment(task, "@admin may I change the ledger?"));
  await admin.comment(task, "No, never touch bin/ledger.js");
  await team.engineer.work(task, (run) => run.comment(task, "First try.", { status: "IN_REVIEW" }));
  await team.reviewer.work(task, async (run) => {
    await run.comment(task, "The totals are wrong.");
    await run.updateTask(task, { status: "IN_PROGRESS" });
  });
  await admin.comment(task, `A log: ${"x".repeat(90_000)}`);
  await team.engineer.work(task, async (run) => {
    await Promise.all(Array.from({ length: 110 }, (_, index) => run.comment(task, `Note ${index}`)));
    await run.updateTask(task, { status: "IN_REVIEW" });
  });
  await team.reviewer.work(task);
  await admin.updateTask(task, { status: "IN_PROGRESS" });
  const { briefing } = await team.engineer.claim(task);
  const inOrder = [
    "may I change the ledger",
    "never touch bin/ledger.js",
    "The totals are wrong",
    '"IN_REVIEW" → "IN_PROGRESS"',
    "A log: x+… \\[cut",
    "Some entries are left out",
    '"IN_REVIEW" → "IN_PROGRESS"',
  ];
  expect(briefing).toMatch(new RegExp(inOrder.join("[^]*")));
  expect(briefing).not.toContain("First try");
});

it("says where to read on when people have said more than a briefing holds", async () => {
  const team = await dugout.team();
  const task = await team.task({ status: "BACKLOG" });
  await admin.comment(task, "The very first");
  await Promise.all(Array.from({ length: 200 }, (_, index) => admin.comment(task, `Remark ${index}`)));
  await runNow(admin, task);
  const { briefing } = await team.engineer.claim(task);
  expect(briefing.match(/Remark \d+/g)).toHaveLength(200);
  const [, before] = /read_thread with before: (\d+)/.exec(briefing);
  const { thread } = await admin.task(
    task,
    `thread(last: 5, before: "${before}") { nodes { ... on Comment { body } } }`,
  );
  expect(thread.nodes).toEqual([{ body: "The very first" }]);
});

describe("after more than a page of waking comments, some of them long", () => {
  const provider = useProvider(dugout);
  const longOnes = (briefing: string) => briefing.match(/long-\d x+\n/g)?.map((text) => Number(text[5]));

  async function crowded(runtime: string) {
    const team = await dugout.team();
    await updateAgent(admin, team.engineer, { paused: true });
    const task = await team.task();
    for (let index = 0; index < 7; index++) await admin.comment(task, `long-${index} `.padEnd(90_000, "x"));
    await Promise.all(Array.from({ length: 205 }, (_, index) => admin.comment(task, `short-${index}`)));
    await updateAgent(admin, team.engineer, { paused: false, runtime });
    return { ...team, task };
  }

  it("has them all for an external agent", async () => {
    const { engineer, task } = await crowded("EXTERNAL");
    const { briefing } = await engineer.claim(task);
    expect(briefing.match(/short-\d+/g)).toHaveLength(205);
    expect(longOnes(briefing)).toEqual([0, 1, 2, 3, 4, 5, 6]);
  });

  it("counts those that no model could take", async () => {
    const { task } = await crowded("MODEL");
    await ended(dugout, task, 1);
    const { briefing } = provider.requestsOf({ task: task.key })[0];
    expect(longOnes(briefing)).toEqual([2, 3, 4, 5, 6]);
    expect(briefing).toContain("2 earlier comments also woke you");
  });
});
