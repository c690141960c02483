import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { beforeAll, describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
let team;
let member;
let a;
let b;
beforeAll(async () => {
  team = await dugout.team();
  member = await dugout.person(team.key, "MEMBER");
  [a, b] = [await idle(), await idle()];
});
const idle = (fields = {}) => team.task({ status: "BACKLOG", ...fields });

describe("two edits of one version", () => {
  const values = () => ({
    title: ["One", "Two"],
    description: ["One", "Two"],
    rules: ["One", "Two"],
    summary: ["One", "Two"],
    priority: ["HIGH", "LOW"],
    assignee: ["captain", "reviewer"],
    reviewer: ["captain", "engineer"],
    parent: [a.key, b.key],
    blockedBy: [[b.key], []],
    status: ["TODO", "CANCELLED"],
  });

  it("both land on different fields, and on one field the second is refused unless it says the same", async () => {
    const task = await idle();
    for (const [name, [first, second]] of Object.entries(values())) {
      const saved = await member.updateTask(task, { version: 1, [name]: first });
      const error = await refused(admin.updateTask(task, { version: 1, [name]: second }), "CONFLICT");
      expect(error.message).toContain(`@${member.handle} has changed`);
      expect(await admin.updateTask(task, { version: 1, [name]: first })).toEqual(saved);
    }
  });

  it("apply nothing of an update in which one field conflicts", async () => {
    const task = await idle();
    await member.updateTask(task, { cadence: "P1W" });
    await refused(admin.updateTask(task, { version: 1, title: "Mine", cadence: "P1D" }), "CONFLICT");
    await refused(admin.updateTask(task, { version: 9, title: "Mine" }), "CONFLICT");
    expect(await admin.task(task)).toMatchObject({ title: task.title, cadence: "P1W" });
  });

  it("post no comment whose status is outdated", async () => {
    const task = await idle({ status: "IN_REVIEW" });
    await member.updateTask(task, { status: "IN_PROGRESS" });
    await refused(admin.comment(task, "Fine by me.", { status: "DONE", version: 1 }), "CONFLICT");
    expect(await admin.thread(task)).toHaveLength(1);
  });

  it("are told apart by each field's version", async () => {
    const task = await idle();
    for (const input of [{ rules: "R" }, { title: "T" }]) await admin.updateTask(task, input);
    expect(await admin.task(task, "r: versionOf(field: RULES) s: versionOf(field: SUMMARY) version")).toEqual(
      { r: 2, s: 1, version: 3 },
    );
  });
});

it("adds and removes files and blockers singly, whatever others do at the same moment", async () => {
  const [old, mine, theirs] = await Promise.all(
    [admin, admin, member].map((who, index) => upload(who, team.key, `${index}.txt`, "x")),
  );
  const first = await idle();
  const task = await idle({ attachments: [old.id], blockedBy: [first.key] });
  const both = { version: 1, removeAttachments: [old.id], removeBlockers: [first.key] };
  const edit = () => admin.updateTask(task, { ...both, addAttachments: [mine.id], addBlockers: [a.key] });
  await Promise.all([
    edit(),
    member.updateTask(task, { ...both, addAttachments: [theirs.id], addBlockers: [b.id] }),
  ]);
  expect(await edit()).toMatchObject({ version: 3, blockedBy: [{ key: a.key }, { key: b.key }] });
  const { attachments } = await admin.task(task, "attachments { name }");
  expect(attachments.map(({ name }) => name).sort()).toEqual(["1.txt", "2.txt"]);

  await refused(admin.updateTask(task, { version: 1, attachments: [] }), "CONFLICT");
  await refused(admin.updateTask(task, { blockedBy: [], addBlockers: [a.key] }), "BAD_INPUT");
  await refused(admin.updateTask(task, { addBlockers: [a.id], removeBlockers: [a.key] }), "BAD_INPUT");
  await refused(admin.updateTask(task, { addBlockers: [task.key] }), "BLOCKER_CYCLE");
});

it("keeps an agent from overwriting what a person changed during its run, until it names the new version", async () => {
  const { engineer, task: create } = await dugout.team();
  const task = await create();
  await admin.updateTask(task, { rules: "Before the run" });
  const run = await engineer.claim(task);
  await admin.updateTask(task, { description: "In euros", status: "BACKLOG" });
  await run.updateTask(task, { rules: "Mine", summary: "Begun" });
  await refused(run.comment(task, "Ready.", { status: "IN_REVIEW" }), "CONFLICT");
  const { message, extensions } = await refused(run.updateTask(task, { description: "Mine" }), "CONFLICT");
  expect(message).toContain(`\`version\` ${extensions.version}`);
  await run.updateTask(task, { description: "In euros, gross", version: extensions.version });
  expect((await run.updateTask(task, { description: "In euros, net" })).description).toBe("In euros, net");
});

it("cancels no more sub-tasks than the caller knows of", async () => {
  const task = await idle();
  const subtask = await idle({ parent: task.key });
  await refused(admin.updateTask(task, { status: "CANCELLED", openSubtaskCount: 0 }), "OPEN_SUBTASKS");
  await admin.updateTask(task, { status: "CANCELLED", openSubtaskCount: 1 });
  expect((await admin.task(subtask)).status).toBe("CANCELLED");
});
