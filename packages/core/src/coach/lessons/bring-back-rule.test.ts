import { refused } from "@dugout/testkit/client";
import { Coached } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { expect, it } from "vitest";

const dugout = useDugout();
const SUITE = "Run the whole browser suite after any change of wording.";
const COST = { addsCheck: true, cost: "Five minutes" };
const RECORD = "text cost learnedFrom { key } evidence { entry { id } }";

async function bringBack(c, client = dugout.admin, given?: object) {
  const [rejected] = (await c.memory.project("rejectedRules { rule: id text }")).rejectedRules;
  const query =
    "mutation ($rule: ID!, $text: String!) { bringBackRule(rule: $rule, text: $text) { commit { oid } } }";
  await client.ask(query, given ?? rejected);
  return rejected;
}

const fateOf = async (c) =>
  (
    await c.memory.project(
      "reviews { nodes { changes { rejection { how } } commit { changedFiles { revertedBy { oid } } } } }",
    )
  ).reviews.nodes[0];

it.each(["DECLINED", "REVERTED", "REMOVED"])(
  "brings back a rule that was %s with its cost and evidence, and its review says where it stands",
  async (how) => {
    const c = await Coached.start(dugout, { approveCoachChanges: how === "DECLINED" });
    const { proposal, commit, rule, task } = await c.teach(SUITE, COST);
    if (how === "DECLINED") await c.memory.decide(proposal, false);
    else if (how === "REVERTED") await c.memory.revert(commit.oid);
    else await c.memory.write({ [rule.slice(c.memory.folder.length + 1)]: null });
    expect((await fateOf(c)).changes).toEqual([{ rejection: { how } }]);
    await dugout.admin.mutate("updateAgent", { agent: c.team.engineer.id, handle: "builder" }, "id");

    await refused(bringBack(c, await dugout.person(c.team.key, "MEMBER")), "FORBIDDEN");
    const rejected = await bringBack(c);
    expect(await c.rules("builder", RECORD)).toEqual([
      { text: SUITE, cost: COST.cost, learnedFrom: [{ key: task.key }], evidence: [expect.anything()] },
    ]);
    expect((await fateOf(c)).changes).toEqual([{ rejection: null }]);
    await refused(bringBack(c, dugout.admin, rejected), "NOT_FOUND");
  },
);

it("says that a review's commit was reverted, until the revert is", async () => {
  const c = await Coached.start(dugout);
  const { rule } = await c.teach(SUITE);
  const { commit } = await c.review(() => [{ mark: rule }]);
  await dugout.admin.mutate("updateAgent", { agent: c.team.engineer.id, handle: "builder" }, "id");
  const { oid } = await c.memory.revert(commit.oid);
  expect((await fateOf(c)).commit.changedFiles).toEqual([{ revertedBy: { oid } }]);
  await c.memory.revert(oid);
  expect((await fateOf(c)).commit.changedFiles).toEqual([{ revertedBy: null }]);
});
