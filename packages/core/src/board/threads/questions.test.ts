import { useDugout } from "@dugout/testkit/dugout";
import { noticesOn, queuedOn, stopRun } from "@dugout/testkit/runs";
import { expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

async function asked() {
  const team = await dugout.team();
  const member = await dugout.person(team.key, "MEMBER");
  const task = await team.task();
  const run = await team.engineer.claim(task);
  const question = await run.comment(task, "@admin which currency?");
  await run.finish();
  return { member, task, question };
}

it("leaves a question open while people only address each other", async () => {
  const { member, task } = await asked();
  const passed = await member.comment(task, "@owner this one is for you");
  await member.comment(task, "@admin anyone?");
  await admin.comment(task, "I will ask finance.", { replyTo: passed.id });
  expect((await admin.task(task)).waitingOn).toBe("QUESTION");
  expect((await admin.inbox(task)).map(({ kind }) => kind)).toContain("QUESTION");
  expect((await member.inbox(task)).map(({ kind }) => kind)).toEqual(["MENTION"]);
  expect(await queuedOn(admin, task)).toEqual({});
  expect(await noticesOn(admin, task)).toContain("the question from @engineer stays open");
});

it.each([
  ["addresses nobody", () => ["Euros."]],
  ["also mentions the agent", () => ["@engineer euros, as @owner said"]],
  ["replies to the question", (question) => ["Euros, as @owner said", { replyTo: question.id }]],
])("takes a comment that %s as the answer", async (_, comment) => {
  const { member, task, question } = await asked();
  await member.comment(task, ...comment(question));
  expect((await admin.task(task)).awaitingAdmin).toBe(false);
  expect((await queuedOn(admin, task)).engineer).toContain("REPLY");
});

it("releases no hold for a comment that addresses only people", async () => {
  const team = await dugout.team();
  const member = await dugout.person(team.key, "MEMBER");
  const task = await team.task();
  await stopRun(admin, await team.engineer.queuedRun(task));
  await member.comment(task, "@owner why did you stop this?");
  expect((await admin.task(task)).hold).toBe("STOPPED");
});

it("leaves a question open when it is passed to somebody who has left the project", async () => {
  const team = await dugout.team();
  const [task, outsider] = [await team.task(), await dugout.person()];
  await team.engineer.work(task, (run) => run.comment(task, "@admin which currency?"));
  await admin.comment(task, `@${outsider.handle} this one is for you`);
  expect(await admin.inbox(task)).toMatchObject([{ kind: "QUESTION" }]);
  expect(await outsider.inbox()).toEqual([]);
});
