import { refused } from "@dugout/testkit/client";
import { Coached } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { Clone, MemoryClient } from "@dugout/testkit/memory";
import { expect, it } from "vitest";

const dugout = useDugout();
const rules = (folder: string, count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}/${n}.md`, `Rule ${n}.`]));

it.each(["agents/engineer/rules", "rules"])(
  "refuses a 21st rule in %s by edit, revert, restore and push",
  async (folder) => {
    const memory = new MemoryClient(dugout.admin, await dugout.project());
    const extra = `${folder}/extra.md`;
    const added = await memory.write({ [extra]: "One more." });
    const removed = await memory.write({ [extra]: null });
    const full = await memory.write({ ...rules(folder, 20), ...rules("agents/reviewer/rules", 20) });

    expect((await refused(memory.write({ [extra]: "One more." }), "RULE_LIMIT")).extensions.limit).toBe(20);
    await refused(memory.write({ [extra]: "On an old base." }, { base: removed.oid }), "RULE_LIMIT");
    await refused(memory.revert(removed.oid), "RULE_LIMIT");
    await refused(memory.restore(extra, added.oid), "RULE_LIMIT");
    const clone = await Clone.of(dugout);
    await clone.commit({ [memory.path(extra)]: "One more." });
    expect(await clone.push()).toContain("RULE_LIMIT");
    expect(await memory.head()).toBe(full.oid);

    expect(await memory.write({ [extra]: "In another's place.", [`${folder}/0.md`]: null })).not.toBeNull();
  },
);

it("refuses a 21st rule by approval, which then goes on waiting", async () => {
  const coached = await Coached.start(dugout, { approveCoachChanges: true });
  const { memory } = coached;
  const { proposal } = await coached.teach("Check the time zone of every date.");
  await memory.write(rules("agents/engineer/rules", 20));
  await refused(memory.decide(proposal, true), "RULE_LIMIT");
  await memory.write({ "agents/engineer/rules/0.md": null });
  expect((await memory.decide(proposal, true)).commit.author).toEqual({ handle: "coach" });
});

it("lets one of several writes take the last place", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project());
  const { oid: base } = await memory.write(rules("rules", 19));
  const writes = ["a", "b", "c"].map((name) =>
    memory.write({ [`rules/${name}.md`]: name }, { base }).then(
      () => "ok",
      (error) => error.code,
    ),
  );
  expect((await Promise.all(writes)).sort()).toEqual(["RULE_LIMIT", "RULE_LIMIT", "ok"]);
});

it("under a lowered limit takes only changes that leave fewer, and still lets the agent be renamed", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project());
  await memory.write(rules("agents/engineer/rules", 5));
  await dugout.restart(() => Object.assign(dugout.settings, { maxRules: 2 }));
  await refused(memory.write({ "agents/engineer/rules/0.md": "Reworded." }), "RULE_LIMIT");
  await memory.write({ "agents/engineer/rules/0.md": null, "agents/engineer/rules/1.md": "Reworded." });
  await memory.write({ "agents/engineer/prompt.md": "Its instructions are not its rules." });
  const { id } = await memory.agent("engineer", "id");
  const renamed = await dugout.admin.mutate(
    "updateAgent",
    { agent: id, handle: "builder" },
    "learnedRules { text }",
  );
  expect(renamed.learnedRules).toHaveLength(4);
});
