import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { temporaryFolder } from "../command.ts";
import { git } from "../memory.ts";
import { ScriptedProvider } from "../provider.ts";
import { verifyImports } from "./imports.ts";
import { adminOf, PROJECT, startLoad } from "./load.ts";
import { pages, until } from "./reading.ts";
import { isOfTrial } from "./trials.ts";
import { startVictims } from "./victims.ts";

const TASK = `key title status runState { retryAt } review { summary { body } commit { oid } proposals { status } run { status note } }
  thread(first: 200) { nodes { author { handle } ... on Comment { body } } }`;

/** Kills nodes, PostgreSQL and Redis under load, then checks that nothing was lost or done twice. Returns the figures. */
export async function chaos({ kills, seed }: { kills: number; seed: number }) {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const plan = Array.from({ length: kills }, () => ({
    pick: random(),
    upMs: 200 + random() * 1200,
    downMs: random() * 600,
  }));
  const [victims, provider] = await Promise.all([startVictims(), new ScriptedProvider().start()]);
  const admins = victims.nodes.map(adminOf);
  const load = await startLoad(admins, provider, random);
  try {
    const names = Object.keys(victims.kills);
    const killed = Object.fromEntries(names.map((name) => [name, 0]));
    for (const [index, { pick, upMs, downMs }] of plan.entries()) {
      // Each is killed once before chance decides.
      const name = names[index < names.length ? index : Math.floor(pick * names.length)];
      await delay(upMs);
      await victims.kills[name](downMs);
      killed[name]++;
    }
    await load.stopWriting();
    const figures = await verify(admins[0], victims.nodes, load.record, provider);
    assert.deepEqual(victims.errors().slice(0, 3), []);
    return { killed, ...figures };
  } finally {
    await Promise.allSettled([load.stopWriting(), load.stopListening()]);
    await Promise.all([victims.stop(), provider.stop()]);
  }
}

async function verify(admin, nodes, record, provider: ScriptedProvider) {
  const { acknowledged, cursors, externalRuns, talk } = record;
  const work = async () =>
    (await pages(admin, `project(key: "${PROJECT}")`, "tasks", TASK)).filter(({ key }) => key !== talk);
  await until("every task is finished and reviewed", async () => {
    const unfinished = (await work()).filter((task) => task.status !== "DONE" || !task.review);
    // An agent that failed in an outage would be retried in minutes. A person need not wait for that.
    for (const { key, status, runState } of unfinished) {
      if (status !== "DONE" && runState.retryAt)
        await admin.ask(`mutation { runNow(task: "${key}") { id } }`);
    }
    return unfinished.length === 0 || JSON.stringify(unfinished[0]);
  });

  const tasks = await work();
  requireInOrder(tasks.map((task) => task.title).reverse(), acknowledged.tasks);
  for (const { key, thread } of tasks) {
    assert.equal(
      thread.nodes.filter((entry) => entry.author?.handle === "coach" && entry.body).length,
      1,
      `reviews of ${key}`,
    );
  }
  const comments = await pages(admin, `task(id: "${talk}")`, "thread", "... on Comment { body }");
  requireInOrder(
    comments.map((comment) => comment.body),
    acknowledged.comments,
  );

  await verifyImports(admin, acknowledged.imports.flat());

  const events = Number((await admin.ask(`{ project(key: "${PROJECT}") { eventCursor } }`)).eventCursor);
  await until("the subscribers have every event", () => cursors.every((seen) => seen.at(-1) >= events));
  for (const seen of cursors)
    assert.deepEqual(
      seen,
      seen.map((_, index) => index + 1),
    );

  // A briefing carries its run's mark, so two first requests with one briefing would be one run started twice.
  const hosted = provider.requestsOf({ step: 0 }).filter((request) => !isOfTrial(request));
  const starts = [...externalRuns, ...hosted.map((request) => request.briefing)];
  const twice = starts.filter((start, index) => starts.indexOf(start) < index);
  assert.equal(
    twice.length,
    0,
    `These runs were started twice:\n${twice.map((start) => start.slice(0, 300)).join("\n")}`,
  );

  // Only a run's own failure is retried as a further attempt, and the runner's script never fails.
  const onRunner = await pages(admin, `project(key: "${PROJECT}")`, "runs", "attempt error runner { id }");
  const attempts = onRunner.filter(({ runner }) => runner).map(({ attempt }) => attempt);
  assert.deepEqual(
    [...new Set(attempts)],
    [1],
    `the runner's attempts: ${onRunner.map(({ error }) => error ?? "")}`,
  );

  // Each review writes a document that cites no correction, which therefore waits.
  for (const { key, review } of tasks)
    assert.equal(review.proposals.length, 1, `${key}: ${JSON.stringify(review)}`);
  const { proposals } = await admin.ask(`{ project(key: "${PROJECT}") { proposals { task { key } } } }`);
  assert.deepEqual(proposals.map(({ task }) => task.key).sort(), tasks.map(({ key }) => key).sort());

  let commits = 0;
  for (const { url, adminToken, dataDir } of nodes) {
    const clone = temporaryFolder();
    await git(clone, "clone", "-q", `${url.replace("//", `//git:${adminToken}@`)}/memory.git`, ".");
    for (const repository of [clone, join(dataDir, "memory.git")]) {
      assert.equal(await git(repository, "fsck", "--strict", "--no-dangling"), "");
    }
    const subjects = (await git(clone, "log", "--reverse", "--format=%s")).trim().split("\n");
    requireInOrder(
      subjects.filter((subject) => subject.startsWith("files-")),
      acknowledged.files,
    );
    commits = subjects.length;
  }
  return {
    tasks: tasks.length,
    comments: comments.length,
    imports: acknowledged.imports.length,
    commits,
    events,
    runs: starts.length,
    ...(await record.trials.verify(admin)),
  };
}

/** Each write once, round after round. Those of one round may be in any order. */
function requireInOrder(stored: string[], rounds: string[][]): void {
  const left = [...stored];
  for (const round of rounds) assert.deepEqual(left.splice(0, round.length).sort(), round);
  assert.deepEqual(left, []);
}
