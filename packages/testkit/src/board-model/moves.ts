import { expect } from "vitest";
import type { Client } from "../client.ts";
import { runNow, stopRun, updateAgent, updateProject } from "../runs.ts";
import { type AgentRun, HANDLES, isOpen, type World } from "./world.ts";

/** Each call takes the step's next random number. */
export type Choose = <T>(options: readonly T[]) => T;
export interface Move {
  by: "person" | "agent" | "time";
  weight: number;
  play(world: World, choose: Choose): Promise<unknown>;
}

const MOST_OPEN = 5;
const STATUSES = ["BACKLOG", "TODO", "IN_PROGRESS", "IN_REVIEW", "IN_REVIEW", "DONE", "DONE", "CANCELLED"];

type Act = (world: World, by: Client, task: any, choose: Choose) => Promise<unknown> | undefined;

const byPerson = (weight: number, act: Act): Move => ({
  by: "person",
  weight,
  async play(world, choose) {
    const open = world.view.tasks.filter(isOpen);
    const task = choose(choose([open, open, open, open, world.view.tasks]));
    return task && act(world, choose(world.people), task, choose);
  },
});

/** Mostly on its own task, but an unruly agent meddles with others too. */
const byAgent = (weight: number, act: Act): Move => ({
  by: "agent",
  weight,
  async play(world, choose) {
    if (world.working.length === 0) return moves.claim.play(world, choose);
    const run = choose(world.working);
    const own = world.view.tasks.find(({ key }) => key === run?.run.task.key);
    return own && act(world, run, choose([own, own, own, own, choose(world.view.tasks)]), choose);
  },
});

const call = (by: Client, name: string, args: string) =>
  by.ask(`mutation { ${name}(${args}) { waitingOn } }`);
const runOf = (by: Client) => (by as AgentRun).run;

/** Promise A, where an agent has just finished a task or merged its code. */
function expectNothingOverridden(world: World, run: AgentRun, task): void {
  expect(task.handBack, `${task.key} was finished or merged past its hand-back`).toBeNull();
  if (run.run.task.key !== task.key) {
    const dropped = world.view.runs.filter(
      (each) => each.task.key === task.key && each.status === "QUEUED" && each.reasons.includes("COMMENT"),
    );
    expect(dropped, `${task.key} was finished or merged before a person's comment was read`).toEqual([]);
    return;
  }
  const unread = (world.words.get(task.key) ?? []).filter((mark) => !run.told.includes(mark));
  expect(unread, `${task.key} was finished or merged past a person's comment`).toEqual([]);
}

async function update(world: World, by: Client, task, input): Promise<unknown> {
  const done = await world.attempt(
    by,
    `${task.key} ${JSON.stringify(input)}`,
    by.updateTask(task, input, "id"),
  );
  if (done && runOf(by) && input.status === "DONE" && isOpen(task))
    expectNothingOverridden(world, by as AgentRun, task);
  return done;
}

const create: Act = (world, by, other, choose) => {
  const plain = { project: world.team.key, assignee: choose(HANDLES) };
  const extras = [
    {},
    {},
    { status: choose(STATUSES) },
    { cadence: "PT2H" },
    { takenBy: world.member.handle },
    { reviewer: choose([world.member.handle, "captain"]) },
  ];
  const input = {
    ...plain,
    ...choose([
      ...extras,
      ...(other ? [{ parent: other.key }, { parent: other.key }, { blockedBy: [other.key] }] : []),
    ]),
  };
  if (world.view.tasks.filter(isOpen).length >= MOST_OPEN || world.view.tasks.length > 30) return undefined;
  return world.attempt(by, `create ${JSON.stringify(input)}`, by.createTask(input, "id"));
};

const edit: Act = (world, by, task, choose) => {
  const other = choose(world.view.tasks).key;
  return update(
    world,
    by,
    task,
    choose([
      { assignee: choose(HANDLES) },
      { assignee: choose(HANDLES) },
      { reviewer: choose([...HANDLES, world.member.handle, null]) },
      { parent: choose([other, null]) },
      { addBlockers: [other] },
      { removeBlockers: task.blockedBy.map(({ key }) => key) },
      { cadence: choose(["PT2H", null, null]) },
      { summary: world.mark() },
      { takenBy: choose(["owner", world.member.handle, null]) },
      { priority: choose(["URGENT", "LOW"]) },
    ]),
  );
};

const setStatus: Act = (world, by, task, choose) =>
  update(world, by, task, { status: choose(STATUSES), leaveUnmerged: choose([true, false]) });

const comment: Act = async (world, by, task, choose) => {
  const person = `@${by === world.member ? "owner" : world.member.handle}`;
  const [address, mark] = [
    choose(["", "", "@admin", person, ...HANDLES.map((handle) => `@${handle}`)]),
    world.mark(),
  ];
  const status = choose([undefined, undefined, undefined, choose(STATUSES)]);
  const what = `comment "${address} ${mark}" on ${task.key} ${status ?? ""}`;
  if (!(await world.attempt(by, what, by.comment(task, `${address} ${mark}`, { status })))) return;
  if (!runOf(by)) world.words.set(task.key, [...(world.words.get(task.key) ?? []), mark]);
  else if (status === "DONE" && isOpen(task)) expectNothingOverridden(world, by as AgentRun, task);
  if (task.awaitingAdmin && !status && (address === person || runOf(by)))
    expect(
      (await world.dugout.admin.task(task, "awaitingAdmin")).awaitingAdmin,
      "a question was closed unanswered",
    ).toBe(true);
};

const handBack: Act = async (world, by, task) => {
  const reason = world.mark();
  const asked = call(by, "requestCancellation", `task: "${task.key}", reason: "${reason}"`);
  if ((await world.attempt(by, `hand back ${task.key}`, asked)) && !runOf(by))
    world.handBacks.set(task.key, reason);
};

const withdraw: Act = async (world, by, task) => {
  const done = await world.attempt(
    by,
    `withdraw on ${task.key}`,
    call(by, "withdrawCancellation", `task: "${task.key}"`),
  );
  if (done && !runOf(by)) world.handBacks.delete(task.key);
};

const merge: Act = async (world, by, task) => {
  const branch = async () =>
    (await world.dugout.admin.task(task, "branch { unmergedCommits }")).branch?.unmergedCommits;
  const unmerged = await branch();
  const done = await world.attempt(
    by,
    `merge ${task.key}`,
    call(by, "mergePullRequest", `task: "${task.key}"`),
  );
  if (done && runOf(by) && unmerged > 0 && (await branch()) === 0)
    expectNothingOverridden(world, by as AgentRun, task);
};

async function begin(world: World, agent: Client, what: string, claim: Promise<unknown>): Promise<void> {
  const run = await world.attempt(agent, what, claim);
  if (!run) return;
  world.working.push(Object.assign(run, { told: run.briefing }));
  const { key } = run.run.task;
  for (const mark of [...(world.words.get(key) ?? []), world.handBacks.get(key) ?? ""])
    expect(run.briefing.includes(mark), `a briefing on ${key} lacks what a person wrote: ${mark}`).toBe(true);
}

const end =
  (outcome: string): Act =>
  async (world, by) => {
    await world.attempt(by, `finish as ${outcome}`, (by as AgentRun).finish(outcome));
    world.forget(by as AgentRun);
  };

const pass = (weight: number, seconds: number): Move => ({
  by: "time",
  weight,
  async play(world) {
    for (const run of [...world.working]) await run.report().catch(() => world.forget(run));
    world.story.push(`${seconds} s pass`);
    await world.dugout.advance({ seconds });
  },
});

export const moves: Record<string, Move> = {
  create: {
    by: "person",
    weight: 6,
    play: async (world, choose) => create(world, choose(world.people), choose(world.view.tasks), choose),
  },
  edit: byPerson(4, edit),
  take: byPerson(3, (world, by, task, choose) =>
    update(world, by, task, { takenBy: task.takenBy ? null : choose(["owner", world.member.handle]) }),
  ),
  setStatus: byPerson(4, setStatus),
  comment: byPerson(7, comment),
  handBack: byPerson(3, handBack),
  withdraw: byPerson(1, withdraw),
  merge: byPerson(1, merge),
  approve: byPerson(1, (world, by, task) =>
    world.attempt(by, `approve ${task.key}`, by.mutate("approveTask", { task: task.key }, "id")),
  ),
  runNow: byPerson(2, (world, by, task) => world.attempt(by, `run ${task.key} now`, runNow(by, task))),
  stop: byPerson(2, (world, by, _, choose) => {
    const run = choose(world.view.runs);
    return (
      run &&
      world.attempt(by, `stop @${run.agent.handle}'s ${run.status} run on ${run.task.key}`, stopRun(by, run))
    );
  }),
  renameFromOldPage: byPerson(1, async (world, by, task) => {
    await update(world, world.dugout.admin, task, { title: world.mark() });
    const lost = await update(world, by, task, { title: world.mark(), version: task.version });
    expect(lost, "an edit replaced one that its author had not seen").toBeUndefined();
  }),
  readInbox: byPerson(1, async (world, by) => {
    const items = (await by.inbox()).map(({ id }) => id);
    await world.attempt(
      by,
      "read the inbox",
      by.ask("mutation ($items: [ID!]!) { markInboxRead(items: $items) { id } }", { items }),
    );
  }),
  pause: byPerson(2, async (world, _, __, choose) => {
    const [handle = choose(HANDLES)] = world.paused;
    const paused = !world.paused.delete(handle) && choose([true, false]);
    if (paused) world.paused.add(handle);
    await world.attempt(
      world.dugout.admin,
      `@${handle} paused: ${paused}`,
      updateAgent(world.dugout.admin, world.team[handle], { paused }),
    );
  }),
  setBudget: byPerson(1, (world, _, __, choose) => {
    const limit = { dailyRunLimit: choose([3, 500, 500, 500]), requireReview: choose([true, true, false]) };
    return world.attempt(
      world.dugout.admin,
      JSON.stringify(limit),
      updateProject(world.dugout.admin, world.team.key, limit),
    );
  }),
  allowMerges: byPerson(1, (world, by, _, choose) => {
    const args = `project: "${world.team.key}", allowed: ${choose([true, false])}`;
    return world.attempt(
      by,
      `let agents merge: ${args}`,
      by.ask(`mutation { setAgentsMayMerge(${args}) { id } }`),
    );
  }),
  setRole: byPerson(1, (world, _, __, choose) => {
    const role = choose(["MEMBER", "MEMBER", "MEMBER", "VIEWER", null]);
    world.role = role;
    return world.attempt(
      world.dugout.admin,
      `the member's role is ${role}`,
      world.dugout.setRole(world.team.key, world.member.id, role),
    );
  }),

  claim: {
    by: "agent",
    weight: 12,
    async play(world, choose) {
      const run = choose(world.view.runs.filter(({ queueReason }) => queueReason === "AWAITING_CLAIM"));
      const agent = world.team[run?.agent.handle];
      if (run) await begin(world, agent, `@${agent.handle} claims ${run.task.key}`, agent.claimRun(run.id));
    },
  },
  startUnasked: {
    by: "agent",
    weight: 2,
    async play(world, choose) {
      const [agent, task] = [world.team[choose(HANDLES)], choose(world.view.tasks)];
      if (task) await begin(world, agent, `@${agent.handle} starts on ${task.key}`, agent.start(task));
    },
  },
  agentCreates: byAgent(2, create),
  agentEdits: byAgent(3, edit),
  agentSetsStatus: byAgent(16, setStatus),
  agentComments: byAgent(7, comment),
  agentWaits: byAgent(2, (world, by, task, choose) => {
    const at = choose(["PT5M", "P2D", ""]);
    return world.attempt(
      by,
      `wake "${at}" on ${task.key}`,
      call(by, "wakeLater", `task: "${task.key}", at: "${at}", reason: "A reply"`),
    );
  }),
  agentHandsBack: byAgent(1, handBack),
  agentWithdraws: byAgent(1, withdraw),
  agentAnswers: byAgent(3, async (world, by, task, choose) => {
    const answer = choose(["KEEP", "WOUND_DOWN"]);
    const answered = call(
      by,
      "answerCancellation",
      `task: "${task.key}", answer: ${answer}, note: "Because."`,
    );
    if (await world.attempt(by, `answer ${answer} on ${task.key}`, answered))
      world.handBacks.delete(task.key);
  }),
  agentPushes: byAgent(2, (world, by, task, choose) => {
    world.push(`dugout/${task.key.toLowerCase()}`, choose(["shared.txt", `${task.key}.txt`]), {
      overMain: choose([false, true]),
    });
    if (choose([true, false, false])) world.push("main", "shared.txt");
    return world.attempt(
      by,
      `open a pull request on ${task.key}`,
      call(by, "openPullRequest", `task: "${task.key}"`),
    );
  }),
  agentMerges: byAgent(3, merge),
  agentSpends: byAgent(1, (world, by) =>
    world.attempt(by, "spend", (by as AgentRun).report({ inputTokens: 3000 })),
  ),
  succeeds: byAgent(14, end("SUCCEEDED")),
  findsNothing: byAgent(3, end("NOTHING_TO_DO")),
  fails: byAgent(3, end("FAILED")),
  crashes: byAgent(1, async (world, by) => world.forget(by as AgentRun)),

  moment: pass(3, 40),
  minutes: pass(1, 400),
  heartbeat: pass(2, 1900),
  day: pass(1, 86_400),
};
