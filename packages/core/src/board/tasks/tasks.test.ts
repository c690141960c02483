import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

const wakes = async (task) =>
  (await admin.runs(task))
    .filter((run) => run.status === "QUEUED")
    .map((run) => `${run.agent.handle} ${run.reasons}`);

describe("a task", () => {
  it("gets the next key, the Captain, TODO and normal priority unless told otherwise", async () => {
    const project = await dugout.project();
    await admin.createTask({ project });
    expect(await admin.createTask({ project: ` ${project.toLowerCase()} ` })).toMatchObject({
      key: `${project}-2`,
      status: "TODO",
      priority: "NORMAL",
      assignee: { handle: "captain" },
      version: 1,
    });
    expect((await admin.createTask({ project: "HQ" })).assignee.handle).toBe("ceo");
  });

  it("is assigned to an agent of its project, never to the Coach or a person", async () => {
    const project = await dugout.project();
    expect((await admin.createTask({ project, assignee: " @Engineer " })).assignee.handle).toBe("engineer");
    await refused(admin.createTask({ project, assignee: "coach" }), "BAD_INPUT");
    await refused(admin.createTask({ project: "HQ", assignee: "coach" }), "BAD_INPUT");
    await refused(admin.createTask({ project, assignee: "owner" }), "NOT_FOUND");
    await refused(admin.createTask({ project: "HQ", assignee: "engineer" }), "NOT_FOUND");
  });

  it("is found by its id, and by its key in any case and with spaces around it", async () => {
    const { id, key } = await admin.createTask({ project: "HQ" });
    for (const name of [id, ` ${key.toLowerCase()}\n`]) expect((await admin.task(name)).key).toBe(key);
    for (const name of ["HQ-999", "HQ-99999999999", "", "\0", "\ud800"])
      await refused(admin.task(name), "NOT_FOUND");
  });

  it("keeps its three texts apart, for people and agents to edit", async () => {
    const team = await dugout.team();
    const task = await team.task({ description: "What", rules: "How" });
    await team.engineer.work(task, (run) =>
      run.updateTask(task, { summary: "Where", rules: "How, exactly" }),
    );
    const shown = await admin.updateTask(task, { description: null });
    expect(shown).toMatchObject({ description: "", rules: "How, exactly", summary: "Where" });
  });

  it("keeps text of any script unchanged, and turns NUL and half a pair into U+FFFD", async () => {
    const text = "数据 עברית العربية 👩‍👩‍👧 e\u0301 \"');-- <b> \\u0000 $1";
    const body = `\ufeff${text}\r\n\t `;
    const task = await admin.createTask({
      project: "HQ",
      title: text,
      description: body,
      rules: "a\0b\ud800",
    });
    expect(await admin.task(task)).toMatchObject({ title: text, description: body, rules: "a\ufffdb\ufffd" });
    await admin.comment(task, `${body}\0`, { idempotencyKey: "\0\ud800" });
    expect((await admin.thread(task))[0].body).toBe(`${body}\ufffd`);
  });

  it.each([
    ["title", 300],
    ["description", 100_000],
    ["rules", 20_000],
    ["summary", 20_000],
  ])("holds a %s of %i characters, and names the limit past that", async (field, limit) => {
    const task = await admin.createTask({ project: "HQ" });
    await admin.updateTask(task, { [field]: "🙂".repeat(limit) }, "id");
    const error = await refused(admin.updateTask(task, { [field]: "x".repeat(limit + 1) }), "TOO_LARGE");
    expect(error.message).toContain(limit.toLocaleString("en"));
  });
});

describe("an update", () => {
  it.each([
    [{ title: " " }, "BAD_INPUT"],
    [{ title: null }, "BAD_INPUT"],
    [{ status: null }, "BAD_INPUT"],
    [{ assignee: "nobody" }, "NOT_FOUND"],
    [{ reviewer: "nobody" }, "NOT_FOUND"],
    [{ parent: "HQ-999" }, "NOT_FOUND"],
    [{ blockedBy: ["HQ-999"] }, "NOT_FOUND"],
    [{ attachments: ["nothing"] }, "NOT_FOUND"],
    [{ cadence: "often" }, "BAD_INPUT"],
  ])("changes nothing if it holds %j", async (bad, code) => {
    const task = await admin.createTask({ project: "HQ" });
    await refused(
      admin.updateTask(task, { summary: "New", priority: "LOW", status: "IN_REVIEW", ...bad }),
      code,
    );
    expect(await admin.task(task)).toEqual(task);
    expect(await admin.thread(task)).toEqual([]);
    expect(await admin.inbox(task)).toEqual([]);
  });

  it("moves the version once, which comments and saving the same value do not", async () => {
    const task = await admin.createTask({ project: "HQ" });
    await admin.comment(task, "Hello");
    expect(
      (await admin.updateTask(task, { version: 1, title: task.title, rules: "", parent: null })).version,
    ).toBe(1);
    expect((await admin.updateTask(task, { version: 1, title: "New", rules: "New" })).version).toBe(2);
    const error = await refused(admin.updateTask(task, { version: 1, title: "Stale" }), "CONFLICT");
    expect(error.extensions.version).toBe(2);
  });

  it("lets one of several on the same version win", async () => {
    const task = await admin.createTask({ project: "HQ" });
    const all = await Promise.allSettled(
      [..."abcd"].map((title) => admin.updateTask(task, { version: 1, title })),
    );
    expect(all.map((each: any) => each.reason?.code ?? "won").sort()).toEqual([
      "CONFLICT",
      "CONFLICT",
      "CONFLICT",
      "won",
    ]);
  });
});

it("answers a repeated create or comment with the first result, for that caller only", async () => {
  const project = await dugout.project();
  const create = (client, title) => client.createTask({ project, title, idempotencyKey: "k" }, "key title");
  const first = await create(admin, "First");
  expect(await Promise.all([create(admin, "Second"), create(admin, "Third")])).toEqual([first, first]);
  expect((await create(await dugout.person(project, "MEMBER"), "Other")).key).toBe(`${project}-2`);
  const comments = await Promise.all(
    [1, 2, 3].map(() => admin.comment(first, "Once", { idempotencyKey: "k" })),
  );
  expect(new Set(comments.map(({ id }) => id)).size).toBe(1);
  expect(await admin.thread(first)).toHaveLength(1);
});

describe("statuses", () => {
  it("starts nothing in the backlog, and moves TODO on when the assignee's run starts", async () => {
    const team = await dugout.team();
    const task = await team.task({ status: "BACKLOG" });
    await dugout.advance({ minutes: 30 });
    expect(await wakes(task)).toEqual([]);
    await admin.updateTask(task, { status: "TODO" });
    await admin.comment(task, "@reviewer have a look");
    await team.reviewer.work(task);
    expect((await admin.task(task)).status).toBe("TODO");
    await team.engineer.work(task);
    expect((await admin.task(task)).status).toBe("IN_PROGRESS");
  });

  it.each(["DONE", "CANCELLED"])("lets only a person reopen a task that is %s", async (status) => {
    const team = await dugout.team();
    const [closed, other] = [await team.task({ status }), await team.task()];
    await team.engineer.work(other, (run) =>
      refused(run.updateTask(closed, { status: "TODO" }), "FORBIDDEN"),
    );
    const ceo = await (await dugout.agent("HQ", "ceo")).start(other);
    await refused(ceo.updateTask(closed, { status: "TODO" }), "FORBIDDEN");
    await ceo.finish();
    await (await dugout.person(team.key, "MEMBER")).updateTask(closed, { status: "TODO" });
    expect(await wakes(closed)).toEqual(["engineer ASSIGNED"]);
  });
});

describe("the reviewer", () => {
  it("is whoever the task names, else @reviewer unless that is the assignee, else who asked", async () => {
    const team = await dugout.team();
    const member = await dugout.person(team.key, "MEMBER");
    const reviewerOf = async (input) =>
      (await member.createTask({ project: team.key, ...input })).reviewer.handle;
    expect(await reviewerOf({ reviewer: "Captain" })).toBe("captain");
    expect(await reviewerOf({ reviewer: "owner" })).toBe("owner");
    expect(await reviewerOf({})).toBe("reviewer");
    expect(await reviewerOf({ assignee: "reviewer" })).toBe(member.handle);
    await refused(reviewerOf({ reviewer: (await dugout.person()).handle }), "NOT_FOUND");
    await refused(reviewerOf({ reviewer: (await dugout.person(team.key, "VIEWER")).handle }), "BAD_INPUT");
  });

  it("is woken for the review, and the assignee when the work goes back", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await team.engineer.work(task, (run) => run.updateTask(task, { status: "IN_REVIEW" }));
    expect(await wakes(task)).toEqual(["reviewer READY_FOR_REVIEW"]);
    await team.reviewer.work(task, (run) => run.updateTask(task, { status: "IN_PROGRESS" }));
    expect(await wakes(task)).toEqual(["engineer SENT_BACK"]);
  });

  it("gets an inbox item if a person, which is open while the review is theirs", async () => {
    const team = await dugout.team();
    const member = await dugout.person(team.key, "MEMBER");
    const task = await team.task({ reviewer: "owner", status: "IN_REVIEW" });
    expect(await admin.inbox(task)).toMatchObject([{ kind: "REVIEW" }]);
    await admin.updateTask(task, { reviewer: member.handle });
    expect([await admin.inbox(task), await member.inbox(task)]).toMatchObject([[], [{ kind: "REVIEW" }]]);
    await member.updateTask(task, { status: "DONE" });
    expect(await member.inbox(task)).toEqual([]);
  });

  it("is called anew when a new assignee makes somebody else the reviewer", async () => {
    const team = await dugout.team();
    const task = await team.task({ assignee: "reviewer", status: "IN_REVIEW" });
    expect(await admin.inbox(task)).toMatchObject([{ kind: "REVIEW" }]);
    await admin.updateTask(task, { assignee: "engineer" });
    expect(await admin.inbox(task)).toEqual([]);
    expect(await wakes(task)).toContain("reviewer READY_FOR_REVIEW");
  });
});

describe("finishing", () => {
  it.each([false, true])(
    "tells the person who asked of what an agent filed for them (as a sub-task: %s)",
    async (under) => {
      const team = await dugout.team();
      const member = await dugout.person(team.key, "MEMBER");
      const asked = await member.createTask({ project: team.key });
      const filed = await team.captain.work(asked, (run) =>
        run.createTask({ project: team.key, assignee: "engineer", parent: under ? asked.key : null }),
      );
      await team.engineer.work(filed, (run) => run.updateTask(filed, { status: "DONE" }));
      await admin.updateTask(asked, { status: "DONE" });
      expect(await member.inbox()).toMatchObject([{ kind: "DONE", task: { key: filed.key } }]);
    },
  );

  it("is refused to everybody while a sub-task is open", async () => {
    const team = await dugout.team();
    const parent = await team.task();
    const child = await team.task({ parent: parent.key, status: "BACKLOG" });
    const error = await refused(admin.updateTask(parent, { status: "DONE" }), "OPEN_SUBTASKS");
    expect(error.message).toContain(child.key);
    await team.engineer.work(parent, (run) =>
      refused(run.updateTask(parent, { status: "DONE" }), "OPEN_SUBTASKS"),
    );
    await admin.updateTask(child, { status: "CANCELLED" });
    await admin.updateTask(parent, { status: "DONE" });
  });

  it("is refused to every agent, the CEO too, while a question is unanswered, but not to a person", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await team.engineer.work(task, async (run) => {
      await run.comment(task, "@admin which region?");
      await refused(run.updateTask(task, { status: "DONE" }), "AWAITING_ADMIN");
    });
    const ceo = await (await dugout.agent("HQ", "ceo")).start(task);
    await refused(ceo.updateTask(task, { status: "DONE" }), "AWAITING_ADMIN");
    await ceo.finish();
    const member = await dugout.person(team.key, "MEMBER");
    expect((await member.updateTask(task, { status: "DONE" })).awaitingAdmin).toBe(false);
    expect(await admin.inbox(task)).toEqual([]);
  });

  it("is refused once to an agent whose briefing lacks a person's comment, with that comment", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await admin.comment(task, "Seen already");
    const run = await team.engineer.claim(task);
    await admin.comment(task, "Wait, use blue");
    const { message } = await refused(run.updateTask(task, { status: "DONE" }), "CONFLICT");
    expect(message).toContain("Wait, use blue");
    expect(message).not.toContain("Seen already");
    await run.updateTask(task, { status: "DONE" });
  });
});

describe("lists", () => {
  const list = async (project, args) =>
    (
      await admin.ask(
        `{ project(key: "${project}") { tasks(${args}) { totalCount nodes { title } pageInfo { hasNextPage endCursor } } } }`,
      )
    ).tasks;
  const titles = (page) => page.nodes.map(({ title }) => title).join("");

  it("filters the board and pages through it, newest first, whatever is added meanwhile", async () => {
    const project = await dugout.project();
    const a = await admin.createTask({ project, title: "a", assignee: "engineer" });
    await admin.createTask({ project, title: "b", parent: a.key, status: "DONE" });
    await admin.createTask({ project, title: "c", status: "BACKLOG", priority: "LOW" });
    const filters = [
      "status: [DONE, BACKLOG]",
      "status: []",
      'assignee: "Engineer"',
      "topLevel: true",
      "priority: [LOW]",
      "kind: ROUND",
    ];
    expect(await Promise.all(filters.map(async (filter) => titles(await list(project, filter))))).toEqual([
      "cb",
      "",
      "a",
      "ca",
      "c",
      "",
    ]);
    const page = await list(project, "first: 2");
    expect([titles(page), page.totalCount, page.pageInfo.hasNextPage]).toEqual(["cb", 3, true]);
    await admin.createTask({ project, title: "d" });
    expect(titles(await list(project, `after: "${page.pageInfo.endCursor}"`))).toBe("a");
    expect((await refused(list(project, "first: 201"), "TOO_LARGE")).message).toContain("200");
  });

  it("gives each task of a page its own page of sub-tasks and of its thread", async () => {
    const project = await dugout.project();
    for (const children of [3, 0, 1]) {
      const { key } = await admin.createTask({ project });
      for (let made = 1; made <= children; made++) {
        await admin.createTask({ project, parent: key, title: `${children}.${made}` });
        await admin.comment(key, `${children}.${made}`);
      }
    }
    const { tasks } = await admin.ask(`{ project(key: "${project}") { tasks(topLevel: true) { nodes {
      subtasks(first: 2) { totalCount nodes { title } } thread(last: 2) { totalCount nodes { ... on Comment { title: body } } } } } } }`);
    const shown = (field) => tasks.nodes.map((task) => `${task[field].totalCount}:${titles(task[field])}`);
    expect(shown("subtasks")).toEqual(["1:1.1", "0:", "3:3.13.2"]);
    expect(shown("thread")).toEqual(["1:1.1", "0:", "3:3.23.3"]);
  });
});
