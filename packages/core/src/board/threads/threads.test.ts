import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

const wakes = async (task) =>
  (await admin.runs(task))
    .filter((run) => run.status === "QUEUED")
    .map((run) => `${run.agent.handle} ${run.reasons}`)
    .sort();
const markRead = (client, items) =>
  client.ask("mutation ($items: [ID!]!) { markInboxRead(items: $items) { read open } }", {
    items: items.map(({ id }) => id),
  });

/** A task that its assignee has worked on, and on which nothing is queued. */
async function quietTask() {
  const team = await dugout.team();
  const task = await team.task();
  await team.engineer.work(task);
  return { team, task };
}

describe("the timeline", () => {
  it("records every change of a field with who made it, between the comments", async () => {
    const project = await dugout.project();
    const member = await dugout.person(project, "MEMBER");
    const [task, parent, blocker] = [
      await admin.createTask({ project }),
      await admin.createTask({ project }),
      await admin.createTask({ project }),
    ];
    const changes = {
      ...{ title: "T", description: "D", rules: "R", summary: "S", priority: "HIGH", assignee: "engineer" },
      ...{ reviewer: "captain", parent: parent.key, blockedBy: [blocker.key], status: "BACKLOG" },
    };
    await admin.comment(task, "Before");
    await member.updateTask(task, changes);
    await member.updateTask(task, changes);
    await member.updateTask(task, { parent: null, cadence: "P1W" });
    await admin.comment(task, "After");
    const thread = await admin.thread(task);
    expect(thread.map((entry) => entry.body ?? `${entry.field} ${entry.before} ${entry.after}`)).toEqual([
      "Before",
      "TITLE A task T",
      "DESCRIPTION  D",
      "RULES  R",
      "SUMMARY  S",
      "PRIORITY NORMAL HIGH",
      "ASSIGNEE captain engineer",
      "REVIEWER null captain",
      `PARENT null ${parent.key}`,
      `BLOCKERS null ${blocker.key}`,
      "STATUS TODO BACKLOG",
      `PARENT ${parent.key} null`,
      "CADENCE null P1W",
      "After",
    ]);
    expect(new Set(thread.slice(1, -1).map(({ author }) => author.handle))).toEqual(new Set([member.handle]));
  });

  it("shows at most 300 characters around the first difference of any edit", async () => {
    const task = await admin.createTask({ project: "HQ" });
    const text = fc.string({
      unit: fc.constantFrom("a", " ", "🙂", "数", "\n"),
      maxLength: 700,
      size: "max",
    });
    const property = fc.asyncProperty(text, text, text, async (start, one, other) => {
      await admin.updateTask(task, { rules: `${start}X${one}` }, "id");
      await admin.updateTask(task, { rules: `${start}Y${other}` }, "id");
      const { before, after } = (await admin.thread(task)).at(-1);
      expect([before, after]).toEqual([expect.stringContaining("X"), expect.stringContaining("Y")]);
      expect(Math.max([...before].length, [...after].length)).toBeLessThanOrEqual(300);
      expect(before + after).not.toContain("\ufffd");
    });
    await fc.assert(property, { seed: 3, numRuns: 15 });
  });

  it("keeps the whole earlier text, to fetch and to restore", async () => {
    const description = `${"long ".repeat(1000)}ending`;
    const task = await admin.createTask({ project: "HQ", description });
    await admin.updateTask(task, { description: "Short" });
    const [change] = (await admin.task(task, "thread { nodes { id ... on Change { earlierText } } }")).thread
      .nodes;
    expect(change.earlierText).toBe(description);
    const restore = (on, version) =>
      admin.ask(
        `mutation { restoreText(task: "${on.key}", change: "${change.id}", version: ${version}) { description } }`,
      );
    await refused(restore(task, 1), "CONFLICT");
    await refused(restore(await admin.createTask({ project: "HQ" }), 1), "BAD_INPUT");
    expect(await restore(task, 2)).toEqual({ description });
    expect(await admin.thread(task)).toHaveLength(2);
  });

  it("has one order for comments written at once, paged forwards or backwards", async () => {
    const task = await admin.createTask({ project: "HQ" });
    await Promise.all(Array.from({ length: 25 }, (_, index) => admin.comment(task, `${index}`)));
    const page = async (args) =>
      (
        await admin.task(
          task,
          `thread(${args}) { nodes { id } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } }`,
        )
      ).thread;
    const [forwards, backwards] = [[await page("first: 10")], [await page("last: 10")]];
    while (forwards.at(-1).pageInfo.hasNextPage)
      forwards.push(await page(`first: 10, after: "${forwards.at(-1).pageInfo.endCursor}"`));
    while (backwards[0].pageInfo.hasPreviousPage)
      backwards.unshift(await page(`last: 10, before: "${backwards[0].pageInfo.startCursor}"`));
    const ids = (await admin.thread(task)).map(({ id }) => ({ id }));
    expect(ids).toHaveLength(25);
    for (const pages of [forwards, backwards]) expect(pages.flatMap(({ nodes }) => nodes)).toEqual(ids);
  });
});

describe("a comment", () => {
  it("says something, in at most 100,000 characters", async () => {
    const task = await admin.createTask({ project: "HQ" });
    await refused(admin.comment(task, " \n"), "BAD_INPUT");
    await admin.comment(task, "🙂".repeat(100_000));
    expect((await refused(admin.comment(task, "x".repeat(100_001)), "TOO_LARGE")).message).toContain(
      "100,000",
    );
  });

  it("replies to a comment of the same task, and wakes its agent or tells its person", async () => {
    const { team, task } = await quietTask();
    const member = await dugout.person(team.key, "MEMBER");
    const asked = await member.comment(task, "@reviewer why?");
    const said = await team.reviewer.work(task, (run) => run.comment(task, "Because", { replyTo: asked.id }));
    expect(await member.inbox(task)).toMatchObject([{ kind: "MENTION", entry: { id: said.id } }]);
    await member.comment(task, "Really?", { replyTo: said.id });
    expect(await wakes(task)).toEqual(["reviewer REPLY"]);
    expect((await admin.thread(task)).at(-1).replyTo).toEqual({ id: said.id });
    await refused(admin.comment(await team.task(), "Elsewhere", { replyTo: said.id }), "BAD_INPUT");
    await refused(
      admin.comment(task, "To a change", { replyTo: (await admin.thread(task))[0].id }),
      "BAD_INPUT",
    );
  });

  it("wakes the agents that it mentions, or from a person who addresses nobody, the assignee", async () => {
    const { team, task } = await quietTask();
    await Promise.all([dugout.agent("HQ", "ceo"), dugout.agent("HQ", "coach")]);
    await admin.comment(task, "@captain @ceo @coach");
    expect(await wakes(task)).toEqual(["captain MENTION", "ceo MENTION", "coach MENTION"]);
    await team.captain.work(task, (run) => run.comment(task, "Noted"));
    expect(await team.engineer.queuedRun(task)).toBeUndefined();
    await admin.comment(task, "Any news?");
    expect(await wakes(task)).toContain("engineer COMMENT");
  });

  it("tells its author why a mention woke nobody", async () => {
    const { team, task } = await quietTask();
    const notice = async () => (await admin.thread(task)).findLast(({ text }) => text).text;
    await admin.mutate("updateAgent", { agent: team.captain.id, paused: true }, "id");
    await admin.comment(task, "@captain @reviewer");
    expect(await notice()).toMatch(/^@captain was not woken: it is paused[^@]*$/);
    await team.reviewer.work(task, async (run) => {
      await run.comment(task, "@reviewer");
      expect(await notice()).toContain("does not wake itself");
      await run.updateTask(task, { status: "DONE" });
      await run.comment(task, "@engineer");
      expect(await notice()).toContain("closed");
    });
  });

  it("gives a mentioned person one item, which reading closes", async () => {
    const { team, task } = await quietTask();
    const viewer = await dugout.person(team.key, "VIEWER");
    await admin.comment(task, `@${viewer.handle} @${viewer.handle} @owner`);
    const items = await viewer.inbox();
    expect([items, await admin.inbox(task), await wakes(task)]).toMatchObject([
      [{ kind: "MENTION", read: false }],
      [{ kind: "MENTION" }],
      [],
    ]);
    await refused(markRead(admin, items), "NOT_FOUND");
    expect(await markRead(viewer, items)).toEqual([{ read: true, open: false }]);
    expect(await viewer.inbox()).toEqual([]);
    expect(await viewer.ask("{ inbox(open: false) { totalCount } }")).toEqual({ totalCount: 1 });
  });
});

describe("@admin", () => {
  it("from an admin gives that admin an item too", async () => {
    const { task } = await quietTask();
    await admin.comment(task, "@admin remember the release");
    expect(await admin.inbox(task)).toMatchObject([{ kind: "MENTION" }]);
  });

  it("from a person gives each admin one item, and asks nothing", async () => {
    const { team, task } = await quietTask();
    const [own, member] = [await dugout.person(team.key, "ADMIN"), await dugout.person(team.key, "MEMBER")];
    const global = await dugout.person(team.key, "ADMIN", { globalAdmin: true });
    const others = [
      await dugout.person(team.key, "VIEWER"),
      await dugout.person(await dugout.project(), "ADMIN"),
    ];
    await member.comment(task, `@admin and @${own.handle}`);
    for (const each of [admin, own, global])
      expect(await each.inbox(task)).toMatchObject([{ kind: "MENTION" }]);
    for (const each of [member, ...others]) expect(await each.inbox()).toEqual([]);
    expect((await admin.task(task)).awaitingAdmin).toBe(false);
  });

  it("from an agent is a question, which only a person's comment on that task answers, for all", async () => {
    const team = await dugout.team();
    const [task, other] = [await team.task(), await team.task()];
    const [own, member] = [await dugout.person(team.key, "ADMIN"), await dugout.person(team.key, "MEMBER")];
    await team.engineer.work(task, (run) =>
      run.comment(task, `@admin @${own.handle} which region? @reviewer`),
    );
    expect(await own.inbox()).toMatchObject([{ kind: "QUESTION" }]);
    expect(await markRead(own, await own.inbox())).toEqual([{ read: true, open: true }]);
    await team.reviewer.work(task, (run) => run.comment(task, "I would say Europe"));
    await admin.comment(other, "Europe");
    await admin.updateTask(task, { summary: "Europe" });
    expect(await admin.task(task)).toMatchObject({ awaitingAdmin: true, waitingOn: "QUESTION" });

    await member.comment(task, "Europe");
    expect([await own.inbox(), await admin.inbox(task), await wakes(task)]).toEqual([
      [],
      [],
      ["engineer REPLY"],
    ]);
    expect((await admin.task(task)).awaitingAdmin).toBe(false);
  });
});

it("streams the inbox: the present count first, then each change, and less when a role is lost", async () => {
  const { team, task } = await quietTask();
  const person = await dugout.person(team.key, "VIEWER");
  const mention = () => admin.comment(task, `@${person.handle}`);
  await mention();
  const updates = person.subscribe("subscription { inbox { openCount item { id open } } }");
  expect(await updates.next()).toEqual({ openCount: 1, item: null });
  await mention();
  const { openCount, item } = await updates.next();
  expect(openCount).toBe(2);
  await markRead(person, [item]);
  expect(await updates.next()).toEqual({ openCount: 1, item: { id: item.id, open: false } });
  await dugout.setRole(team.key, person.id, null);
  expect([await updates.next(), await person.inbox()]).toEqual([{ openCount: 0, item: null }, []]);
});
