import { refused } from "@dugout/testkit/client";
import { Coached } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { expect, it } from "vitest";

const dugout = useDugout();

const ZONES = "When code turns a time into a date, use the account's time zone.";
const CLEARER = "Show dates as the customer's calendar has them, and test near midnight.";

it("reverts a rule that has been marked since, which is then rejected", async () => {
  const c = await Coached.start(dugout);
  const { rule, commit } = await c.teach(ZONES);
  await c.review(() => [{ mark: rule }]);
  await c.memory.revert(commit.oid);
  expect(await c.rules()).toEqual([]);
  await refused(c.teach(ZONES), "REJECTED_RULE");
});

it("reverts a rewording and keeps a later mark, but not a rule that has been reworded since", async () => {
  const c = await Coached.start(dugout);
  const taught = await c.teach(ZONES);
  const reworded = await c.review((r) => [r.reword(taught.rule, CLEARER, { cost: "one more test" })]);
  const { task } = await c.review(() => [{ mark: taught.rule }]);
  await refused(c.memory.revert(taught.commit.oid), "CONFLICT");
  await c.memory.revert(reworded.commit.oid);
  expect(await c.rules()).toMatchObject([
    { text: ZONES, cost: null, learnedFrom: [{ key: taught.task.key }], markedOn: { key: task.key } },
  ]);
});

it("reverts a review that marked a rule which has gone since", async () => {
  const c = await Coached.start(dugout);
  const { rule } = await c.teach(ZONES);
  const { commit } = await c.review((r) => [{ mark: rule }, r.add("Keep money in whole cents.")]);
  await c.review(() => [{ mark: rule }]);
  await c.memory.revert(commit.oid);
  expect(await c.rules()).toEqual([]);
});

it("approves a mark and a rewording of one rule that waited together, but not two rewordings", async () => {
  const c = await Coached.start(dugout, { approveCoachChanges: true });
  const { rule, proposal } = await c.teach(ZONES);
  await c.memory.decide(proposal, true);
  const marked = await c.review(() => [{ mark: rule }]);
  const reworded = await c.review((r) => [r.reword(rule, CLEARER)]);
  const rival = await c.review((r) => [r.reword(rule, "Store every instant in UTC.")]);
  for (const review of [marked, reworded]) await c.memory.decide(review.proposal, true);
  await refused(c.memory.decide(rival.proposal, true), "CONFLICT");
  expect(await c.rules()).toMatchObject([{ text: CLEARER, markedOn: { key: marked.task.key } }]);
});
