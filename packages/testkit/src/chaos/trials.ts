import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import type { Client } from "../client.ts";
import { call, type ModelRequest, type ScriptedProvider } from "../provider.ts";
import { pages, until } from "./reading.ts";

const TRIED = "TRIED";
const TASK = `${TRIED}-1`;
const RULE = "Give every amount in cents.";
/** The fewest with which a trial can be BETTER. */
const REPEATS = 4;
/** What each arm says, and what comes of that. */
const ARMS = {
  baseline: { says: "It is 3 dollars.", outcome: "FAILED" },
  candidate: { says: "It is 300 cents.", outcome: "PASSED" },
};
const ARM = "{ attempts passed undecided }";
const TRIAL = `id status verdict replayCount replaysLeft baseline ${ARM} candidate ${ARM}
  cases { replays { id arm status outcome reason writes { text } } }`;

/** A replay repeats its run's briefing, and the judge sees the same work many times. */
export function isOfTrial({ task, system }: ModelRequest): boolean {
  return task === TASK || system.startsWith("You are the judge");
}

/** Trials of one rule, in a project where nothing else happens. Every replay with the rule passes, and none without. */
export class Trials {
  /** By id, for each whose start was acknowledged: what it showed when it was first seen to have ended. */
  private readonly started = new Map<string, unknown>();
  private input: object = {};
  private board: unknown;

  constructor(private readonly provider: ScriptedProvider) {}

  async prepare(admin: Client): Promise<void> {
    const { provider } = this;
    await admin.mutate("createProject", { key: TRIED, name: "Tried" }, "id");
    provider.judge = ({ briefing }) => {
      const passes = JSON.stringify(JSON.parse(briefing).work).includes(ARMS.candidate.says);
      return JSON.stringify({ reason: "Scripted.", verdict: passes ? "PASS" : "FAIL" });
    };
    provider.script({ agent: "engineer", task: TASK }, async ({ system }) => {
      // Long enough for kills to find replays under way.
      await delay(400);
      return call("add_comment", { body: ARMS[system.includes(RULE) ? "candidate" : "baseline"].says });
    });
    await admin.createTask({ project: TRIED, title: "Price the order", assignee: "engineer" }, "id");
    await until("the case's run has ended", async () => (await admin.runs(TASK))[0]?.status === "SUCCEEDED");
    // In the backlog, no heartbeat wakes its agent.
    await admin.updateTask(TASK, { status: "BACKLOG" });
    const run = (await admin.runs(TASK)).find(({ status }) => status === "SUCCEEDED").id;
    const made = await admin.mutate("createCase", { run, criterion: "The amount is in cents." }, "id");
    // Its own, since real runs come first on a credential, and there are always some.
    const own = provider.credential({ name: "For trials", maxConcurrentRuns: 6 });
    const credential = (await admin.mutate("createCredential", own, "id")).id;
    const files = [{ path: "projects/tried/agents/engineer/rules/cents.md", content: RULE }];
    const arms = { baseline: { credential }, candidate: { credential, files } };
    this.input = { project: TRIED, cases: [made.id], repeats: REPEATS, ...arms };
    this.board = await boardOf(admin);
  }

  /** Starts one, unless the last is still running. A start whose answer is lost may leave a trial more. */
  async keepOneGoing(client: Client): Promise<void> {
    const last = [...this.started.keys()].at(-1);
    if (last && !this.started.get(last)) {
      const trial = await client.ask(`{ trial(id: "${last}") { ${TRIAL} } }`);
      if (!trial.verdict) return;
      this.started.set(last, trial);
    }
    this.started.set((await client.mutate("startTrial", this.input, "id")).id, null);
  }

  async verify(admin: Client) {
    let trials: any[] = [];
    await until("every trial has its verdict", async () => {
      trials = await pages(admin, `project(key: "${TRIED}")`, "trials", TRIAL);
      const running = trials.find(({ verdict }) => !verdict);
      return !running || JSON.stringify(running);
    });
    // Once more, since a read that began before the last replay ended may have got its verdict and not its outcome.
    trials = await pages(admin, `project(key: "${TRIED}")`, "trials", TRIAL);
    for (const [id, seen] of this.started as Map<string, any>) {
      const trial = trials.find((each) => each.id === id);
      assert.ok(trial, `The trial ${id} is lost.`);
      if (seen) assert.deepEqual(trial, seen, "A trial has changed since its verdict.");
    }
    for (const trial of trials) verifyTrial(trial);
    assert.deepEqual(await boardOf(admin), this.board, "Replays have changed the board or the memory.");

    const sum = (count: string): number =>
      trials.reduce((all, { baseline, candidate }) => all + baseline[count] + candidate[count], 0);
    const [replays, undecided] = [sum("attempts"), sum("undecided")];
    assert.ok(replays > undecided, `Only ${replays} replays were decided, and ${undecided} were not.`);
    // The first was the case's own run.
    const replayStarts = this.provider.requestsOf({ task: TASK, step: 0 }).length - 1;
    assert.ok(replayStarts >= replays, `${replays} replays count, and only ${replayStarts} were made.`);
    return { trials: trials.length, replays, undecided, replayStarts };
  }
}

function verifyTrial(trial): void {
  const shown = JSON.stringify(trial);
  const { replays } = trial.cases[0];
  assert.deepEqual([trial.status, trial.replayCount, trial.replaysLeft], ["FINISHED", 2 * REPEATS, 0], shown);
  for (const [arm, { says, outcome }] of Object.entries(ARMS)) {
    const own = replays.filter((replay) => replay.arm.toLowerCase() === arm);
    assert.deepEqual(
      own.map(({ status }) => status),
      Array(REPEATS).fill("ENDED"),
      shown,
    );
    // Work that an outage had cut short would lack its comment, and work that went on after a restart would have two.
    const decided = own.filter((replay) => replay.outcome !== "UNDECIDED");
    for (const replay of decided)
      assert.deepEqual([replay.outcome, replay.writes], [outcome, [{ text: says }]], shown);
    const attempts = decided.length;
    const counts = { attempts, passed: outcome === "PASSED" ? attempts : 0, undecided: REPEATS - attempts };
    assert.deepEqual(trial[arm], counts, shown);
  }
  const whole = replays.every(({ outcome }) => outcome !== "UNDECIDED");
  assert.ok(trial.verdict === "BETTER" || (trial.verdict === "UNCLEAR" && !whole), shown);
}

function boardOf(admin: Client): Promise<unknown> {
  return Promise.all([
    admin.ask(`{ project(key: "${TRIED}") {
      eventCursor tasks { nodes { key version status } } runs { nodes { id status } } } }`),
    admin.thread(TASK),
    admin.ask(`{ commits(path: "projects/tried") { nodes { oid } } }`),
  ]);
}
