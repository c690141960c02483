import { refused } from "@dugout/testkit/client";
import { Coached, Reviewing } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import fc from "fast-check";
import { expect, it } from "vitest";

const dugout = useDugout();

const claim = async (c, task) => new Reviewing(await c.coach.claim(task), task, []);
const completionsReviewed = async (task) =>
  (await dugout.admin.task(task, "reviews { completion }")).reviews
    .map(({ completion }) => completion)
    .reverse();
const stop = (run) => dugout.admin.ask(`mutation { stopRun(run: "${run.id}") { id } }`);
const finishAgain = async (task) => {
  for (const status of ["BACKLOG", "DONE"]) await dugout.admin.updateTask(task, { status });
};

it("reviews each of two completions that came before the first review started", async () => {
  const c = await Coached.start(dugout);
  const { task } = await c.finished();
  await finishAgain(task);

  const first = await claim(c, task);
  expect(first.run.briefing).toContain("gets a review of its own");
  await first.submit();
  expect(await dugout.admin.task(task, "review { id }")).toEqual({ review: null });
  const second = await claim(c, task);
  expect(second.run.briefing).toContain("completion number 2");
  const { id } = await second.submit();
  expect(await dugout.admin.task(task, "review { id }")).toEqual({ review: { id } });

  await dugout.advance({ minutes: 30 });
  expect(await c.coach.queuedRun(task)).toBeUndefined();
  expect(await completionsReviewed(task)).toEqual([1, 2]);
});

it("reviews a completion whatever reopening and holds follow, and leaves the status alone", async () => {
  const c = await Coached.start(dugout);
  const { task } = await c.finished();
  await dugout.admin.updateTask(task, { status: "TODO" });
  await stop(await c.team.engineer.queuedRun(task));
  await (await claim(c, task)).submit();
  expect(await dugout.admin.task(task, "status hold review { completion }")).toEqual({
    status: "TODO",
    hold: "STOPPED",
    review: { completion: 1 },
  });
});

it("takes another look when a person asks, and for nobody else", async () => {
  const c = await Coached.start(dugout);
  const { task } = await c.review(() => []);
  await c.team.captain.work(await c.team.task({ assignee: "captain" }), (run) =>
    run.comment(task, "@coach look again"),
  );
  expect(await c.coach.queuedRun(task)).toBeUndefined();

  await dugout.admin.comment(task, "@coach you missed the time zone.");
  const again = await claim(c, task);
  expect(again.run.briefing).toMatch(/another look[\s\S]*this woke you\n@coach you missed the time zone/);
  await again.submit();
  expect(await completionsReviewed(task)).toEqual([1, 1]);
});

it("reviews no cancelled task, coherence review or task filed from one", async () => {
  const c = await Coached.start(dugout);
  const cancelled = await c.team.task();
  await dugout.admin.updateTask(cancelled, { status: "CANCELLED" });
  await c.memory.write({ "custom-prompt.md": "Be brief.\n" });
  const [coherence] = await c.memory.coherenceReviews();
  const filed = await c.team.captain.work(coherence, (run) =>
    run.createTask({ project: c.team.key, status: "BACKLOG" }),
  );
  for (const task of [filed, coherence]) await dugout.admin.updateTask(task, { status: "DONE" });

  await dugout.advance({ minutes: 30 });
  for (const task of [cancelled, coherence, filed])
    expect((await dugout.admin.runs(task)).filter(({ agent }) => agent.handle === "coach")).toEqual([]);
});

it("reviews without a model the tasks on which no agent worked, whoever closes them, until a person asks", async () => {
  const c = await Coached.start(dugout);
  const [backlog, queued, tidied] = [
    await c.team.task({ status: "BACKLOG" }),
    await c.team.task(),
    await c.team.task({ status: "BACKLOG" }),
  ];
  await dugout.admin.comment(backlog, "No longer needed.", { status: "DONE" });
  await dugout.admin.updateTask(queued, { status: "DONE" });
  await c.team.captain.work(await c.team.task({ assignee: "captain" }), (run) =>
    run.updateTask(tidied, { status: "DONE" }),
  );

  await dugout.advance({ minutes: 30 });
  for (const task of [backlog, queued, tidied]) {
    expect((await dugout.admin.runs(task)).filter(({ agent }) => agent.handle === "coach")).toMatchObject([
      { status: "NOTHING_TO_DO" },
    ]);
    expect(
      (await dugout.admin.task(task, "review { run { startedAt model } summary { body } }")).review,
    ).toEqual({
      run: { startedAt: null, model: null },
      summary: { body: expect.stringContaining("No agent worked") },
    });
  }

  await dugout.admin.comment(backlog, "@coach look all the same.");
  await (await claim(c, backlog)).submit();
  await finishAgain(backlog);
  expect(await completionsReviewed(backlog)).toEqual([1, 1, 2]);
});

it("asks the Coach where an agent worked only on a sub-task, or only in the comment that finished the task", async () => {
  const c = await Coached.start(dugout);
  const [parent, answered] = [
    await c.team.task({ status: "BACKLOG" }),
    await c.team.task({ status: "BACKLOG" }),
  ];
  await c.finished({ parent: parent.key });
  await dugout.admin.updateTask(parent, { status: "DONE" });
  await c.team.captain.work(await c.team.task({ assignee: "captain" }), (run) =>
    run.comment(answered, "It is 42.", { status: "DONE" }),
  );
  for (const task of [parent, answered]) expect(await c.coach.queuedRun(task)).toBeDefined();
});

it("picks up at the heartbeat a review that was stopped", async () => {
  const c = await Coached.start(dugout);
  const r = await c.reviewing();
  await stop(r.run.run);
  await refused(r.submit(), "UNAUTHENTICATED");
  expect(await c.coach.queuedRun(r.task)).toBeUndefined();
  await dugout.advance({ minutes: 30 });
  await (await claim(c, r.task)).submit();
  expect(await completionsReviewed(r.task)).toEqual([1]);
});

it("retries a review that ends without submitting, tells the admin after three attempts, and then waits for a person", async () => {
  const c = await Coached.start(dugout);
  const { task } = await c.finished();
  for (const minutes of [1, 5, 30]) {
    expect(await dugout.admin.inbox(task)).toEqual([]);
    expect(await (await c.coach.claim(task)).finish()).toMatchObject({ status: "FAILED" });
    await dugout.advance({ minutes });
  }
  expect(await dugout.admin.inbox(task)).toMatchObject([{ kind: "PROBLEM" }]);
  expect(await c.coach.queuedRun(task)).toBeUndefined();

  await dugout.admin.comment(task, "@coach try again");
  await (await claim(c, task)).submit();
  expect(await completionsReviewed(task)).toEqual([1]);
});

it("reviews every completion exactly once, however completions, failures and stops interleave", async () => {
  const c = await Coached.start(dugout, { limits: { attempts: 100 } });
  const step = fc.constantFrom("finish", "finish", "claim", "claim", "submit", "fail", "stop");
  const property = fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 10 }), async (steps) => {
    const { task } = await c.finished();
    let running: Reviewing | null = null;
    for (const each of steps) {
      if (each === "finish") await finishAgain(task);
      else if (each === "claim") running ??= (await c.coach.queuedRun(task)) ? await claim(c, task) : null;
      else if (running) {
        await (each === "submit"
          ? running.submit()
          : each === "fail"
            ? running.run.finish("FAILED")
            : stop(running.run.run));
        running = null;
      }
    }
    await running?.submit();
    const drain = async () => {
      while (await c.coach.queuedRun(task)) await (await claim(c, task)).submit();
    };
    await drain();
    await dugout.advance({ minutes: 30 });
    await drain();
    const completions = 1 + steps.filter((each) => each === "finish").length;
    expect(await completionsReviewed(task)).toEqual(
      Array.from({ length: completions }, (_, index) => index + 1),
    );
  });
  await fc.assert(property, { seed: 7, numRuns: 8 });
});

it("counts an agent's send-backs week by week, beside the commits of its rules", async () => {
  const c = await Coached.start(dugout, { timeZone: "Asia/Tokyo" });
  for (const { id } of [c.team.engineer, c.team.reviewer])
    await dugout.admin.mutate("updateAgent", { agent: id, paused: true }, "id");
  const task = await c.team.task({ status: "IN_REVIEW" });
  for (const status of ["TODO", "IN_REVIEW"]) await dugout.admin.updateTask(task, { status });
  await dugout.admin.updateTask(task, { status: "TODO", assignee: "captain" });
  await dugout.advance({ days: 14 });
  await dugout.admin.mutate("updateAgent", { agent: c.team.engineer.id, paused: false }, "id");
  const { commit } = await c.teach("Keep amounts of money as whole cents.");

  const { coaching } = await c.memory.agent(
    "engineer",
    "coaching(weeks: 3) { start finished sentBack ruleCommits { oid } }",
  );
  expect(coaching).toMatchObject([
    { start: "2030-01-06T15:00:00.000Z", finished: 0, sentBack: 2, ruleCommits: [] },
    { finished: 0, sentBack: 0, ruleCommits: [] },
    { finished: 1, sentBack: 0, ruleCommits: [{ oid: commit.oid }] },
  ]);
  await refused(c.memory.agent("engineer", "coaching(weeks: 201) { start }"), "TOO_LARGE");
});
