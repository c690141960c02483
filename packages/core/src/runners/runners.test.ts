import { Runner, type RunnerRun } from "@dugout/client";
import { refused } from "@dugout/testkit/client";
import { browsersOf } from "@dugout/testkit/cookie-jar";
import { useDugout } from "@dugout/testkit/dugout";
import { pairRunner } from "@dugout/testkit/runners";
import { describe, expect, it, vi } from "vitest";

const dugout = useDugout();
const REVOKE = "mutation ($id: ID!) { revokeRunner(runner: $id) }";
const INTERRUPT =
  "mutation ($limit: Boolean, $at: DateTime) { interruptRun(usageLimit: $limit, resetsAt: $at) { status } }";

async function setUp() {
  const team = await dugout.team();
  const owner = await dugout.person(team.key, "ADMIN");
  const runner = await pairRunner(dugout, owner);
  await runner.give(team.engineer, { model: "sonnet" });
  await runner.connect();
  const task = () => owner.createTask({ project: team.key, assignee: "engineer" });
  const shown = async () =>
    (
      await owner.ask(
        "{ runners { online lastContactAt programs { limitedUntil } usage { runs inputTokens } } }",
      )
    )[0];
  return { team, owner, runner, task, shown };
}

const statuses = async (task) => (await dugout.admin.runs(task)).map((run) => run.status);
const failedAttempts = async ({ id }) =>
  (await dugout.core.db.prisma.task.findUnique({ where: { id } })).failedAttempts;

describe("pairing and giving", () => {
  it("gives a runner no person's token, and starts it with the agents that its owner picks", async () => {
    const team = await dugout.team();
    const { Browser, signedIn } = browsersOf(dugout);
    const browser = await signedIn(await dugout.person(team.key, "ADMIN"));
    const runner = { machine: "A laptop", programs: [{ id: "codex", name: "Codex" }] };
    const { code, secret } = await new Browser().send("/auth/pair", { name: "laptop", runner });
    await refused(browser.ask(`mutation { answerPairing(code: "${code}", approve: true) }`), "BAD_INPUT");
    const pair = (agent, program) =>
      browser.ask(
        `mutation { pairRunner(code: "${code}", agents: ["${agent}"], program: "${program}") { agents { handle program } } }`,
      );
    await refused(pair(team.engineer.id, "claude"), "BAD_INPUT");
    await refused(pair((await dugout.agent("HQ", "ceo")).id, "codex"), "NOT_FOUND");
    expect(await pair(team.engineer.id, "codex")).toEqual({
      agents: [{ handle: "engineer", program: "codex" }],
    });
    expect((await new Browser().send("/auth/pair/token", { secret })).token).toMatch(/^dgn_/);
  });

  it("takes the say of the runner's owner and of an admin", async () => {
    const team = await dugout.team();
    const member = await dugout.person(team.key, "MEMBER");
    const runner = await pairRunner(dugout, member);
    await refused(runner.give(team.engineer), "FORBIDDEN");
    expect((await refused(runner.give(team.engineer, {}, dugout.admin), "FORBIDDEN")).message).toContain(
      "offer it",
    );
    await refused(
      dugout.admin.mutate("updateRunner", { runner: runner.id, offeredTo: [team.key] }, "id"),
      "FORBIDDEN",
    );
    await member.mutate("updateRunner", { runner: runner.id, offeredTo: [team.key] }, "id");
    await refused(runner.give(team.engineer, { model: "--yolo" }, dugout.admin), "BAD_INPUT");
    expect(await runner.give(team.engineer, {}, dugout.admin)).toMatchObject({ runner: { id: runner.id } });
    await refused(
      dugout.admin.mutate("updateAgent", { agent: team.engineer.id, model: "--yolo" }, "id"),
      "BAD_INPUT",
    );

    await member.ask(
      `mutation { takeAgentOffRunner(runner: "${runner.id}", agent: "${team.engineer.id}") { id } }`,
    );
    const { agent } = await member.ask(
      `{ project(key: "${team.key}") { agent(handle: "engineer") { paused runner { id } } } }`,
    );
    expect(agent).toEqual({ paused: true, runner: null });
  });

  it("withdraws the offer to a project in which the owner is no longer a member, and no other", async () => {
    const [left, kept] = [await dugout.project(), await dugout.project()];
    const member = await dugout.person(left, "MEMBER");
    await dugout.setRole(kept, member.id, "MEMBER");
    const runner = await pairRunner(dugout, member);
    await member.mutate("updateRunner", { runner: runner.id, offeredTo: [left, kept] }, "id");
    await dugout.setRole(left, member.id, "VIEWER");
    expect(await member.ask("{ runners { offeredTo { key } } }")).toEqual([{ offeredTo: [{ key: kept }] }]);
    const { nodes } = await dugout.admin.ask("{ auditLog(area: TOKENS, first: 1) { nodes { text } } }");
    expect(nodes[0].text).toContain(`projects ${left}, ${kept} → ${kept}.`);
  });

  it("puts new agents beside the CEO on its owner's runner, while there is no credential", async () => {
    const owner = await dugout.person(undefined, undefined, { globalAdmin: true });
    const runner = await pairRunner(dugout, owner);
    await runner.give(await dugout.agent("HQ", "ceo"));
    const runnersOf = async (by, key) =>
      (await by.mutate("createProject", { key, name: key }, "agents { runner { id } }")).agents.map(
        (agent) => agent.runner?.id,
      );
    expect(await runnersOf(owner, "OWN")).toEqual([runner.id, runner.id, runner.id]);
    expect(await runnersOf(dugout.admin, "OTHER")).toEqual([undefined, undefined, undefined]);
  });

  it("keeps the Coach, who reads every project, for a global admin's runner", async () => {
    const { runner } = await setUp();
    const coach = await dugout.agent("HQ", "coach");
    await refused(runner.give(coach), "NOT_FOUND");
    await refused(runner.give(coach, {}, dugout.admin), "FORBIDDEN");
  });

  it("lets neither the agent's own token nor another runner take its runs", async () => {
    const { team, task } = await setUp();
    const [queued] = await dugout.admin.runs(await task());
    await refused(team.engineer.claimRun(queued.id), "FORBIDDEN");
    await refused((await setUp()).runner.claimRun(queued.id), "NOT_FOUND");
  });

  it("brings back neither a runner with its owner, nor an agent's place with the agent", async () => {
    const { team, owner, runner } = await setUp();
    await dugout.admin.ask(`mutation { retireAgent(agent: "${team.engineer.id}") { id } }`);
    await dugout.admin.ask(`mutation { rehireAgent(agent: "${team.engineer.id}") { id } }`);
    expect((await runner.connect()).agents).toEqual([]);
    for (const active of [false, true])
      await dugout.admin.mutate("updatePerson", { person: owner.id, active }, "id");
    await refused(runner.connect(), "UNAUTHENTICATED");
  });

  it("records in the audit log who paired, gave and revoked, and not each coming and going", async () => {
    const { owner, runner } = await setUp();
    await owner.ask(REVOKE, { id: runner.id });
    const { nodes } = await dugout.admin.ask("{ auditLog(first: 3) { nodes { text } } }");
    expect(nodes.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^Changed the runner “laptop” of @person-\d+: revoked at none → /),
      expect.stringMatching(/^Changed the agent @engineer: .*runner none → laptop/),
      `Added the runner “laptop” of @${owner.handle}.`,
    ]);
  });

  it.each([
    ["it is revoked", ({ owner, runner }) => owner.ask(REVOKE, { id: runner.id })],
    ["its owner loses their role", ({ team, owner }) => dugout.setRole(team.key, owner.id, "VIEWER")],
    [
      "the agent leaves it",
      ({ team }) => dugout.admin.mutate("updateAgent", { agent: team.engineer.id, runtime: "MODEL" }, "id"),
    ],
  ])("ends a runner's run at once when %s", async (_, act) => {
    const scene = await setUp();
    const task = await scene.task();
    const run = await scene.runner.claim(task);
    await act(scene);
    await refused(run.report(), "UNAUTHENTICATED");
    expect(await statuses(task)).toEqual(["CANCELLED"]);
    expect((await dugout.admin.task(task)).waitingOn).toBe("CONNECTION");
  });
});

describe("waiting at the cost of no attempt", () => {
  it("holds a program's runs until its plan's limit resets, and says so on the task", async () => {
    const { owner, runner, task, shown } = await setUp();
    const first = await task();
    const run = await runner.claim(first);
    await run.report({ inputTokens: 1200 });
    const at = new Date(dugout.now.getTime() + 3 * 3_600_000).toISOString();
    await run.ask(INTERRUPT, { limit: true, at });
    const second = await task();
    expect((await owner.task(second, "waitingOnText")).waitingOnText).toMatch(
      /usage limit of Claude Code .* goes on at \w{3} \d+ Jan, \d\d:\d\d/,
    );
    expect((await owner.thread(first)).at(-1).text).toContain("usage limit");
    expect(await shown()).toMatchObject({
      programs: [{ limitedUntil: at }],
      usage: { runs: 1, inputTokens: 1200 },
    });

    await dugout.advance({ minutes: 179 });
    await runner.connect();
    expect([await statuses(first), await statuses(second)]).toEqual([["CANCELLED"], []]);
    await dugout.advance({ minutes: 1 });
    await runner.connect();
    expect([await statuses(first), await statuses(second)]).toEqual([["QUEUED", "CANCELLED"], ["QUEUED"]]);
    expect(await failedAttempts(first)).toBe(0);
  });

  it("outlasts more closed lids than a task has attempts", async () => {
    const { runner, task, shown } = await setUp();
    const made = await task();
    for (let lid = 0; lid < 4; lid++) {
      const run = await runner.claim(made);
      const lastContactAt = dugout.now.toISOString();
      await dugout.advance({ minutes: 2 });
      await refused(run.report(), "UNAUTHENTICATED");
      expect(await shown()).toMatchObject({ online: false, lastContactAt });
      expect((await dugout.admin.task(made, "waitingOnText")).waitingOnText).toContain("offline");
      await runner.connect({ takeOver: false });
    }
    expect(await statuses(made)).toEqual(["QUEUED", ...Array(4).fill("CANCELLED")]);
    expect(await failedAttempts(made)).toBe(0);
  });

  it("ends a killed runner's runs when it is back, and shuts out a process that was not dead", async () => {
    const { runner, task } = await setUp();
    const made = await task();
    const run = await runner.claim(made);
    await runner.connect({ session: "second" });
    await refused(run.report(), "UNAUTHENTICATED");
    expect(await statuses(made)).toEqual(["QUEUED", "CANCELLED"]);
    await refused(runner.claim(made), "CONFLICT");
    await refused(runner.connect({ takeOver: false }), "CONFLICT");
  });

  it("keeps a run through the server's restart, and starts one run for a claim that is repeated", async () => {
    const { runner, task, shown } = await setUp();
    const made = await task();
    const [{ id }] = await dugout.admin.runs(made);
    await runner.claimRun(id, "lost answer");
    await dugout.restart(() => (dugout.now = new Date(dugout.now.getTime() + 600_000)));
    await dugout.advance({ seconds: 1 });
    expect((await shown()).online).toBe(true);
    await refused(runner.claimRun(id), "CONFLICT");
    await (await runner.claimRun(id, "lost answer")).finish();
    expect(await statuses(made)).toEqual(["SUCCEEDED"]);
  });
});

describe("the SDK's Runner", () => {
  function start({ token, programs }, handler: (run: RunnerRun) => unknown) {
    const stop = new AbortController();
    const seen: string[][] = [];
    const done = new Runner({ url: dugout.url, token, onError: () => {} }).work(handler, {
      machine: "A laptop",
      programs,
      signal: stop.signal,
      onConnect: ({ agents }) => seen.push(agents.map(({ handle }) => handle)),
    });
    return {
      seen,
      done,
      stop() {
        stop.abort();
        return done;
      },
    };
  }
  const ended = (run: RunnerRun) => new Promise((resolve) => run.signal.addEventListener("abort", resolve));
  const until = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000 });

  it("takes the runs of an agent that it is given later, and hands back what it holds when it stops", async () => {
    const { team, owner, runner, shown } = await setUp();
    const runs: RunnerRun[] = [];
    const process = start(runner, (run) => {
      runs.push(run);
      return ended(run);
    });
    await until(() => expect(process.seen).toEqual([["engineer"]]));
    await runner.give(team.captain, { model: "opus" });
    const task = await owner.createTask({ project: team.key });
    await until(() => expect([runs.length, process.seen.length]).toEqual([1, 2]));
    expect(runs[0]).toMatchObject({
      kind: "WORK",
      agent: { handle: "captain" },
      program: "claude",
      model: "opus",
      task: { key: task.key },
    });

    await process.stop();
    expect((await shown()).online).toBe(false);
    expect(await statuses(task)).not.toContain("FAILED");
    await runner.connect();
    expect((await statuses(task))[0]).toBe("QUEUED");
  });

  it("comes back after a closed lid, and starts no second run on a task until the first has wound down", async () => {
    const { owner, runner, task } = await setUp();
    const events: string[] = [];
    let windDown;
    const process = start(runner, async (run) => {
      events.push("start");
      if (windDown) return;
      await ended(run);
      await new Promise((resolve) => (windDown = resolve));
      events.push("end");
    });
    await until(() => expect(process.seen).toHaveLength(1));
    const made = await task();
    await until(() => expect(events).toEqual(["start"]));
    await dugout.advance({ minutes: 5 });
    await until(async () => expect([Boolean(windDown), (await statuses(made))[0]]).toEqual([true, "QUEUED"]));
    windDown();
    await until(async () => expect((await statuses(made))[0]).toBe("SUCCEEDED"));
    expect(events).toEqual(["start", "end", "start"]);

    const rejected = expect(process.done).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
    await owner.ask(REVOKE, { id: runner.id });
    await rejected;
  });
});
