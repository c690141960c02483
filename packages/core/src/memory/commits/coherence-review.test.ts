import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const PROMPT = "agents/engineer/prompt.md";
const LINES = "one\ntwo\nthree\nfour\nfive\n";

async function fresh() {
  const team = await dugout.team();
  return { team, memory: new MemoryClient(dugout.admin, team.key) };
}

describe("a coherence review", () => {
  it("opens for what the whole team depends on, and for nothing else", async () => {
    const { team, memory } = await fresh();
    const opens = async (change: Promise<unknown>) => {
      await change;
      const open = (await memory.coherenceReviews()).filter((task) => task.status !== "DONE");
      for (const task of open) await dugout.admin.updateTask(task, { status: "DONE" });
      return open.length;
    };
    const update = (fields) =>
      dugout.admin.mutate("updateAgent", { agent: team.engineer.id, ...fields }, "id");
    expect(await memory.coherenceReviews()).toEqual([]);
    expect(
      await opens(
        memory.write({ "docs/a.md": "A", "skills/a/SKILL.md": "A", "agents/engineer/rules/a.md": "A" }),
      ),
    ).toBe(0);
    expect(await opens(memory.write({ [PROMPT]: "New" }))).toBe(1);
    expect(await opens(memory.write({ "custom-prompt.md": "New" }))).toBe(1);
    expect(await opens(memory.write({ "rules/a.md": "For all." }))).toBe(1);
    expect(await opens(memory.write({ "rules/a.md": "---\nmarked: A-1\n---\nFor all." }))).toBe(0);
    expect(await opens(memory.write({ "rules/a.md": null }))).toBe(1);
    expect(await opens(memory.revert(await memory.head()))).toBe(1);
    expect(
      await opens(
        dugout.admin.mutate("createAgent", { project: team.key, handle: "qa", name: "QA", prompt: "" }, "id"),
      ),
    ).toBe(1);
    expect(await opens(update({ manager: "qa" }))).toBe(1);
    expect(await opens(update({ handle: "builder" }))).toBe(1);
    expect(await opens(update({ paused: true, model: "another" }))).toBe(0);
  });

  it("shows the Captain the diff, and every further change before it closes", async () => {
    const { team, memory } = await fresh();
    await memory.write({ [PROMPT]: "Ship ```fast```.\n" });
    const [review] = await memory.coherenceReviews();
    const run = await team.captain.claim(review);
    expect(run.briefing).toContain("\n+Ship ```fast```.\n````");

    await memory.write({ "custom-prompt.md": "Go slowly.\n" });
    expect(await memory.coherenceReviews()).toHaveLength(1);
    expect(await team.captain.queuedRun(review)).toBeDefined();
    const elsewhere = await team.captain.claim(await team.task({ assignee: "captain" }));
    await refused(elsewhere.updateTask(review, { status: "DONE" }), "CONFLICT");
    expect((await refused(run.updateTask(review, { status: "DONE" }), "CONFLICT")).message).toContain(
      "+Go slowly.",
    );
    expect((await run.updateTask(review, { status: "DONE" })).status).toBe("DONE");
    await run.finish();

    await memory.write({ "custom-prompt.md": "Go.\n" });
    expect((await memory.coherenceReviews()).map((task) => task.status)).toEqual(["TODO", "DONE"]);
  });

  it("does not open again for what it proposed itself", async () => {
    const { team, memory } = await fresh();
    await memory.write({ [PROMPT]: "Ship fast.\n" });
    const [review] = await memory.coherenceReviews();
    const { proposal } = await team.captain.work(review, async (run) => {
      const change = await memory.as(run).change({ "agents/reviewer/prompt.md": "Review fast.\n" });
      await run.updateTask(review, { status: "DONE" });
      return change;
    });
    expect((await memory.decide(proposal, true)).commit.task.key).toBe(review.key);
    expect(await memory.coherenceReviews()).toMatchObject([{ status: "DONE" }]);
  });
});

describe("a proposal", () => {
  async function proposed() {
    const { team, memory } = await fresh();
    await memory.write({ [PROMPT]: LINES });
    await dugout.admin.updateTask((await memory.coherenceReviews())[0], { status: "DONE" });
    const task = await team.task({ assignee: "captain" });
    const run = await team.captain.claim(task);
    const propose = async () =>
      (await memory.as(run).change({ [PROMPT]: LINES.replace("one", "1") }, { message: "Use digits" }))
        .proposal;
    return { team, memory, task, run, propose, proposal: await propose() };
  }

  it("waits in the inbox as a diff, once, and is committed as its author's on approval", async () => {
    const { team, memory, task, run, propose, proposal } = await proposed();
    expect(await propose()).toEqual(proposal);
    expect(await memory.read(PROMPT)).toBe(LINES);
    const inbox = async () =>
      (
        await dugout.admin.ask("{ inbox(first: 200) { nodes { kind proposal { id files { patch } } } } }")
      ).nodes.filter((item) => item.proposal?.id === proposal.id);
    expect(await inbox()).toMatchObject([
      { kind: "APPROVAL", proposal: { files: [{ patch: expect.stringContaining("-one\n+1\n") }] } },
    ]);
    await refused(memory.as(run).decide(proposal, true), "FORBIDDEN");
    await refused(memory.as(await dugout.person(team.key, "MEMBER")).decide(proposal, true), "FORBIDDEN");

    await memory.write({ [PROMPT]: LINES.replace("five", "5") });
    await dugout.admin.updateTask((await memory.coherenceReviews())[0], { status: "DONE" });
    const [first, second] = await Promise.all([memory.decide(proposal, true), memory.decide(proposal, true)]);
    expect(second).toEqual(first);
    expect(first.commit).toMatchObject({
      author: { handle: "captain" },
      message: `Use digits\n\nTask: ${task.key}\nRun: ${run.run.id}\nApproved-by: @owner`,
    });
    expect(await memory.read(PROMPT)).toBe("1\ntwo\nthree\nfour\n5\n");
    expect([await inbox(), await memory.project("proposals { id }")]).toEqual([[], { proposals: [] }]);
    expect((await memory.coherenceReviews())[0].status).toBe("TODO");
    await refused(memory.decide(proposal, false), "CONFLICT");
  });

  it("stays waiting where the memory has moved against it, and can be declined", async () => {
    const { memory, task, proposal } = await proposed();
    const { oid } = await memory.write({ [PROMPT]: LINES.replace("one", "uno") });
    await refused(memory.decide(proposal, true), "CONFLICT");
    expect(await memory.project("proposals { id }")).toEqual({ proposals: [{ id: proposal.id }] });
    expect(await memory.decide(proposal, false)).toEqual({ status: "DECLINED", commit: null });
    expect(await memory.head()).toBe(oid);
    expect((await dugout.admin.thread(task)).at(-1).text).toContain("@owner declined @captain's");
  });

  it("follows its agent through a rename", async () => {
    const { team, memory, proposal } = await proposed();
    await dugout.admin.mutate("updateAgent", { agent: team.engineer.id, handle: "builder" }, "id");
    expect((await memory.decide(proposal, true)).commit.paths).toEqual([
      memory.path("agents/builder/prompt.md"),
    ]);
  });
});

it("gives the Coach no review of what a person filed under a coherence review", async () => {
  const { team, memory } = await fresh();
  await dugout.agent("HQ", "coach");
  await memory.write({ [PROMPT]: "New" });
  const part = await team.task({ parent: (await memory.coherenceReviews())[0].key, status: "BACKLOG" });
  for (const task of [await team.task({ parent: part.key, status: "BACKLOG" }), part]) {
    await dugout.admin.updateTask(task, { status: "DONE" });
    expect((await dugout.admin.runs(task)).flatMap((run) => run.reasons)).not.toContain("REVIEW");
  }
});
