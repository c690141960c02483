import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { queuedOn } from "@dugout/testkit/runs";
import { expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
const found = async (project, text) =>
  (
    await admin.ask(
      "query ($text: String!, $project: String) { search(text: $text, project: $project) { excerpt } }",
      { text, project },
    )
  ).length;

it("replaces the body for readers, search and subscribers, and keeps what it said before", async () => {
  const team = await dugout.team();
  const task = await team.task({ status: "BACKLOG" });
  const comment = await admin.comment(task, "Use dollars");
  expect(await found(team.key, "dollars")).toBe(1);
  const { eventCursor } = await admin.ask(`{ project(key: "${team.key}") { eventCursor } }`);
  await admin.editComment(comment, "Use pounds");
  const edited = await admin.editComment(comment, "Use euros");
  expect(edited).toMatchObject({
    editedAt: dugout.now.toISOString(),
    earlierVersions: [{ body: "Use pounds" }, { body: "Use dollars" }],
  });
  expect(await admin.editComment(comment, "Use euros")).toEqual(edited);
  expect(await admin.thread(task)).toMatchObject([{ id: comment.id, body: "Use euros" }]);
  expect([await found(team.key, "dollars"), await found(team.key, "euros")]).toEqual([0, 1]);
  const events = admin.subscribe(
    `subscription { taskEvents(project: "${team.key}", after: "${eventCursor}") { type entry { ... on Comment { body } } } }`,
  );
  expect(await events.next()).toEqual({ type: "COMMENT_EDITED", entry: { body: "Use euros" } });
});

it("lets only the author edit, and refuses an empty or overtaken edit", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const member = await dugout.person(team.key, "MEMBER");
  const comment = await member.comment(task, "Mine");
  await refused(admin.editComment(comment, "Not mine"), "FORBIDDEN");
  await refused(member.editComment(comment, " "), "BAD_INPUT");
  await refused(member.editComment(comment, "Later", "Something else"), "CONFLICT");
  await refused(member.editComment({ id: task.id }, "No comment"), "NOT_FOUND");
  await team.engineer.work(task, async (run) => {
    await refused(run.editComment(comment, "An agent's words"), "FORBIDDEN");
    const own = await run.comment(task, "Dnoe");
    expect((await run.editComment(own, "Done")).body).toBe("Done");
    await refused(run.deleteComment(own), "FORBIDDEN");
  });
});

it("tells only those who are newly mentioned", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const member = await dugout.person(team.key, "MEMBER");
  const comment = await admin.comment(task, "@engineer plaese look");
  await team.engineer.work(task);
  await admin.editComment(comment, "@engineer please look, and @nobody too");
  expect(await queuedOn(admin, task)).toEqual({});
  const { mentions } = await admin.editComment(comment, `@engineer @reviewer @${member.handle} please look`);
  expect(mentions).toEqual(["engineer", "reviewer", member.handle]);
  expect(await queuedOn(admin, task)).toEqual({ reviewer: ["MENTION"] });
  expect(await member.inbox(task)).toMatchObject([{ kind: "MENTION" }]);
  const { briefing } = await team.reviewer.claim(task);
  expect(briefing).toMatch(/edited .*this woke you\n@engineer @reviewer/);
  expect(briefing).not.toContain("plaese");
});

it("stops an agent once from finishing past an edit, and not at all for a comment that is gone", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const comment = await admin.comment(task, "Use dollars");
  const run = await team.engineer.claim(task);
  await admin.editComment(comment, "Use euros");
  const { message } = await refused(run.updateTask(task, { status: "DONE" }), "CONFLICT");
  expect(message).toContain("Use euros");
  await admin.deleteComment(await admin.comment(task, "Wrong task, sorry"));
  expect((await run.updateTask(task, { status: "DONE" })).status).toBe("DONE");
});
