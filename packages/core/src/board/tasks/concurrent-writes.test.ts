import { startServer } from "@dugout/server";
import { Client } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import fc from "fast-check";
import { expect, it } from "vitest";

const dugout = useDugout({ soleNode: false });

const TASKS = 8;
const REFUSALS =
  /^(FORBIDDEN|CONFLICT|OPEN_SUBTASKS|PARENT_CYCLE|TOO_DEEP|PARENT_CLOSED|BLOCKER_CYCLE|HAND_BACK_REQUIRED)$/;
const SHAPE = "key status parent { key } blockedBy { key } waitingOn subtaskCount openSubtaskCount";

const number = fc.integer({ min: 1, max: TASKS });
const step = fc.record({
  kind: fc.constantFrom(
    "create",
    "move",
    "move",
    "move",
    "promote",
    "finish",
    "cancel",
    "reopen",
    "reopen",
    "block",
  ),
  task: number,
  other: number,
  actor: fc.nat(5),
});

function take(client, project, { kind, task, other }) {
  const named = `${project}-${other}`;
  if (kind === "create") return client.createTask({ project, parent: named }, "id");
  const change = {
    move: { parent: named },
    promote: { parent: null },
    finish: { status: "DONE" },
    cancel: { status: "CANCELLED" },
    reopen: { status: "TODO" },
    block: { blockedBy: [named] },
  }[kind];
  return client.updateTask(`${project}-${task}`, change, "id");
}

const isOpen = ({ status }) => status !== "DONE" && status !== "CANCELLED";

function expectSound(tasks: Map<string, any>) {
  const childrenOf = (task) => [...tasks.values()].filter(({ parent }) => parent?.key === task.key);
  const openBlockers = (task) => task.blockedBy.map(({ key }) => tasks.get(key)).filter(isOpen);
  for (const task of tasks.values()) {
    const parent = tasks.get(task.parent?.key);
    // A cycle has ancestors without end.
    expect(tasks.get(parent?.parent?.key)?.parent ?? null, `${task.key} is too deep`).toBeNull();
    expect(isOpen(task) && parent && !isOpen(parent), `${task.key} is open under a closed task`).toBeFalsy();
    expect([task.subtaskCount, task.openSubtaskCount]).toEqual([
      childrenOf(task).length,
      childrenOf(task).filter(isOpen).length,
    ]);
    if (!isOpen(task)) continue;
    expect(task.waitingOn === "BLOCKER").toBe(openBlockers(task).length > 0);
    const awaited = new Set([...openBlockers(task), ...childrenOf(task).filter(isOpen)]);
    for (const each of awaited)
      for (const next of [...openBlockers(each), ...childrenOf(each).filter(isOpen)]) awaited.add(next);
    expect(awaited.has(task), `${task.key} waits for itself`).toBe(false);
  }
}

/** Each change must begin from what the one before it left, and the last must leave what the board shows. */
function expectHistory(events, tasks: Map<string, any>) {
  expect(events.map(({ cursor }) => Number(cursor))).toEqual(events.map((_, index) => index + 1));
  const created = events.filter(({ type }) => type === "CREATED").map(({ task }) => task.key);
  expect(created).toEqual([...tasks.keys()].reverse());
  for (const task of tasks.values()) {
    for (const [field, shown] of [
      ["STATUS", task.status],
      ["PARENT", task.parent?.key ?? null],
    ]) {
      const changes = events
        .filter((event) => event.task.key === task.key && event.entry?.field === field)
        .map(({ entry }) => entry);
      expect(changes.map(({ after }) => after)).toEqual(
        [...changes.map(({ before }) => before), shown].slice(1),
      );
    }
  }
}

it("keeps the board sound and its events whole, whatever several actors do at once on two nodes", async () => {
  const second = await startServer(dugout.settings);
  dugout.onStop(second.stop);
  const outcomes = new Set<string>();

  const property = fc.asyncProperty(fc.array(step, { minLength: 80, maxLength: 80 }), async (steps) => {
    const team = await dugout.team();
    const { key: project } = team;
    for (let made = 0; made < TASKS; made++) await team.task();
    const captain = await team.captain.claim(await team.task({ assignee: "captain" }));
    const tokens = [dugout.admin, await dugout.person(project, "MEMBER"), captain].map(({ token }) => token);
    const actors = [dugout, second].flatMap((node) => tokens.map((token) => new Client(node, token)));
    const events = dugout.admin.subscribe(`subscription { taskEvents(project: "${project}", after: "0") {
      cursor type task { key } entry { id ... on Change { field before after } } } }`);

    let tasks = new Map();
    for (let from = 0; from < steps.length; from += 16) {
      await Promise.all(
        steps.slice(from, from + 16).map((each) =>
          take(actors[each.actor], project, each).then(
            () => outcomes.add(each.kind),
            (error) => {
              expect(error.code, error.message).toMatch(REFUSALS);
              outcomes.add(error.code);
            },
          ),
        ),
      );
      const board = await dugout.admin.ask(
        `{ project(key: "${project}") { tasks(first: 200) { nodes { ${SHAPE} } } } }`,
      );
      tasks = new Map(board.tasks.nodes.map((task) => [task.key, task]));
      expectSound(tasks);
    }
    // Without Redis the first node hears of the second's writes with its own next one.
    const end = await dugout.admin.comment(`${project}-${TASKS + 1}`, "The end");
    await events.next(({ entry }) => entry?.id === end.id);
    expectHistory(events.received, tasks);
    await events.close();
  });
  await fc.assert(property, { seed: 20300107, numRuns: 5, endOnFailure: true });

  const reached = [
    "create",
    "move",
    "finish",
    "cancel",
    "reopen",
    "block",
    "PARENT_CYCLE",
    "TOO_DEEP",
    "PARENT_CLOSED",
    "OPEN_SUBTASKS",
  ];
  expect([...outcomes]).toEqual(expect.arrayContaining(reached));
});
