import { refused } from "@dugout/testkit/client";
import { disconnectAfterEach, plainRemote } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { standInGitHub } from "@dugout/testkit/github";
import { importAs } from "@dugout/testkit/imports";
import { CodeTask } from "@dugout/testkit/pull-requests";
import { afterAll, expect, test } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const { admin } = dugout;
disconnectAfterEach(admin);

async function project() {
  const [github, team] = [await standInGitHub(dugout, await plainRemote()), await dugout.team()];
  await admin.mutate("setRepository", { project: team.key, ...github.input }, "id");
  const task = await CodeTask.file(dugout, team);
  let files = 0;
  const offer = () => task.offer((branch) => github.remote.push(branch, { [`${++files}.txt`]: "Words\n" }));
  return { github, team, task, offer };
}

test("a merge queue is waited for as a check: leaving it wakes the engineer, and landing finishes the task", async () => {
  const { github, task, offer } = await project();
  github.rules = [{ type: "merge_queue" }];
  await offer();
  await task.reaches({ waitingOn: "REVIEWER" });
  expect((await task.approve({ body: "Ship it." })).status).toBe("IN_REVIEW");
  const queued = {
    waitingOn: "CHECKS",
    checks: [{ name: "Merge queue", state: "PENDING" }],
    queued: [],
    inbox: [],
  };
  expect(await task.standing()).toMatchObject(queued);
  for (const mutation of ["mergePullRequest", "overrideChecks"])
    await refused(task.call(mutation), "CONFLICT");

  Object.assign(github.pulls[0], { queued: false, dropped: "failed_checks" });
  await task.reaches({ checkState: "FAILED", queued: ["engineer CHECKS_FAILED"] }, 1);
  expect((await task.comments()).map(({ body }) => body)).toEqual([
    "Ship it.",
    expect.stringContaining("queue: failed_checks"),
  ]);

  await offer();
  await task.reaches({ waitingOn: "REVIEWER", checks: [] });
  const lines = [{ path: "2.txt", line: 1, body: "Well put." }];
  await task.approve({ lines });
  expect((await task.comments()).at(-1)).toMatchObject({ lines });
  await github.land(1);
  await task.reaches({ status: "DONE", queued: [], inbox: [] }, 1);
});

test.each(["IN_PROGRESS", "CANCELLED"])(
  "a task that a person moves to %s leaves the merge queue",
  async (status) => {
    const { github, task, offer } = await project();
    github.rules = [{ type: "merge_queue" }];
    await offer();
    await task.reaches({ waitingOn: "REVIEWER" });
    await task.approve();
    await admin.updateTask(task.key, { status });
    await task.reaches({ checks: [], checkState: null, inbox: [] }, 0.1);
    expect(github.pulls[0].queued).toBe(false);
  },
);

test("checks that the token may not read are not taken for none", async () => {
  const { github, task, offer } = await project();
  github.checksHidden = true;
  await offer();
  await task.reaches({
    waitingOn: "CHECKS",
    checksProblem: expect.stringContaining("read its checks"),
    queued: [],
  });
  await refused(task.approve(), "UNAVAILABLE");
  await task.reaches({ inbox: ["CHECKS"] }, 3);
  github.checksHidden = false;
  await task.reaches({ waitingOn: "REVIEWER", checksProblem: null, inbox: [] }, 1);
});

test("where the base has checks, a first branch waits for its own", async () => {
  const { github, task, offer } = await project();
  github.statuses.set(await github.remote.git("rev-parse", "main"), [{ context: "ci", state: "success" }]);
  await offer();
  expect((await refused(task.approve(), "CONFLICT")).message).toContain("waits for its checks to report");
  github.statuses.set(github.pulls[0].head.sha, [{ context: "ci", state: "success" }]);
  await task.reaches({ waitingOn: "REVIEWER" }, 1);
});

test("a person's merge stops once at a request for changes that they cannot have seen", async () => {
  const { github, task, offer } = await project();
  github.rules = [{ type: "merge_queue" }];
  await offer();
  await task.reaches({ waitingOn: "REVIEWER" });
  // Once the merge has begun, so that no sweep can see it first.
  github.onRequest = (path) => {
    if (path.endsWith("/pulls/1") && github.pulls[0].reviews.length === 0)
      github.review(1, "ada", "CHANGES_REQUESTED", "Not yet.");
  };
  expect((await refused(task.approve(), "CONFLICT")).message).toContain(
    "ada has just commented on the forge",
  );
  await task.approve();
  expect(github.pulls[0].queued).toBe(true);
});

test("a reply whose answer was lost is not posted twice, and does not come back to the thread", async () => {
  const { github, task, offer } = await project();
  await offer();
  github.review(1, "eve", "COMMENTED", "Why?");
  await dugout.advance({ minutes: 1 });
  await expect.poll(() => task.comments()).toHaveLength(1);
  const [{ id: replyTo }] = await task.comments();
  github.answersLost = true;
  await admin.comment(task.key, "Because.", { replyTo });
  await expect.poll(() => github.requests.some(({ status }) => status === 502)).toBe(true);
  github.answersLost = false;
  github.review(1, "eve", "COMMENTED", "I see.");
  await dugout.advance({ minutes: 5 });
  // Replies are sent oldest first.
  await admin.comment(task.key, "That is all.", { replyTo });
  const posted = () => github.pulls[0].comments.map(({ body }) => /to @eve:\n\n> (.*)/.exec(body)?.[1]);
  await expect.poll(posted).toEqual(["Because.", "That is all."]);
  const said = async () => (await task.comments()).map(({ body }) => body).sort();
  await expect.poll(said).toEqual(["> I see.", "> Why?", "Because.", "That is all."]);
});

test("a stranger's comment does not end a task's rest, and a flood of them is cut off", async () => {
  const { github, team, task } = await project();
  const run = await team.engineer.claim(task.key);
  await github.remote.push(task.branch, { "a.txt": "a\n" });
  await task.call("openPullRequest", run);
  await run.finish();
  await (await team.engineer.start(task.key)).finish("NOTHING_TO_DO");
  github.review(1, "eve", "COMMENTED", "x".repeat(100_000));
  await dugout.advance({ minutes: 1 });
  await expect.poll(() => task.comments()).toHaveLength(1);
  expect((await task.comments())[0].body.length).toBeLessThan(4100);
  expect(await task.standing()).toMatchObject({ waitingOn: "NOTHING_TO_DO", queued: [] });

  for (let count = 0; count < 40; count++) github.review(1, "eve", "COMMENTED", "Me too.");
  await dugout.advance({ minutes: 1 });
  await expect.poll(() => task.notices()).toContain("Further comments");
  expect(await task.comments()).toHaveLength(30);
});

test.each([1, 7])(
  "in game %i of random steps, nobody is asked past the checks, the task never goes quiet, and no review comes twice",
  async (seed) => {
    let state = seed * 7919;
    const pick = <T>(all: T[]): T => {
      state = (state * 48_271) % 2_147_483_647;
      return all[state % all.length];
    };
    const { github, team, task, offer } = await project();
    await offer();
    const report = (state: string) => () =>
      github.statuses.set(github.pulls[0].head.sha, [{ context: "ci", state }]);
    const turn = (agent, act: (run) => Promise<unknown>) => async () => {
      if (await agent.queuedRun(task.key)) await agent.work(task.key, (run) => act(run).catch(mayBeRefused));
    };
    const steps: (() => unknown)[] = [
      ...["pending", "failure", "success", "success"].map(report),
      ...[1, 1, 6, 70].map((minutes) => () => dugout.advance({ minutes })),
      () =>
        github.review(
          1,
          pick(["ada", "eve"]),
          pick(["CHANGES_REQUESTED", "APPROVED"]),
          `Review ${github.pulls[0].reviews.length}`,
        ),
      async () => (await team.engineer.queuedRun(task.key)) && offer(),
      turn(team.engineer, (run) => run.updateTask(task.key, { status: "IN_REVIEW" })),
      turn(team.reviewer, (run) => task.call("mergePullRequest", run)),
      turn(team.reviewer, (run) => task.call("mergePullRequest", run)),
      turn(team.reviewer, (run) => run.updateTask(task.key, { status: "IN_PROGRESS" })),
      () => task.call("overrideChecks"),
    ];
    // The sweep goes on meanwhile, and one reading takes several queries. So each promise may take a moment to show.
    const broken = async () => {
      const standing = await task.standing();
      const { status, checkState, waitingOn, queued, inbox, canMerge } = standing;
      const asked = canMerge || inbox.includes("REVIEW") || queued.some((run) => run.startsWith("reviewer"));
      if (checkState && asked) return { askedPastTheChecks: standing };
      const checking = checkState === "PENDING" && waitingOn === "CHECKS";
      if (status !== "IN_REVIEW" || checking || queued.length + inbox.length > 0) return null;
      // The item about an agent that has left a run unclaimed belongs to no one task.
      const { nodes } = await admin.ask("{ inbox(first: 200) { nodes { kind project { key } } } }");
      const away = nodes.some(({ kind, project }) => kind === "CONNECTION" && project.key === team.key);
      return away && (await admin.task(task.key, "runState { unclaimed }")).runState.unclaimed
        ? null
        : { quiet: standing };
    };
    for (let step = 0; step < 40; step++) {
      await Promise.resolve(pick(steps)()).catch(mayBeRefused);
      await expect.poll(broken).toBeNull();
    }
    await dugout.advance({ minutes: 1 });
    const reviews = async () =>
      (await task.comments()).flatMap(({ body }) => /Review \d+/.exec(body)?.[0] ?? []);
    await expect.poll(reviews).toEqual(github.pulls[0].reviews.map(({ body }) => body));
  },
);

function mayBeRefused(error): void {
  if (error.code !== "CONFLICT") throw error;
}

test("a labelled issue keeps the task that an import has made of it, and a look that finds nothing new is one request", async () => {
  const [github, team] = [await standInGitHub(dugout, await plainRemote()), await dugout.team()];
  const issues = [1, 2, 3].map((number) => ({
    id: 700 + number,
    number,
    title: `Issue ${number}`,
    body: "Words",
    state: "open",
    user: { login: number === 2 ? "eve" : "ada" },
    labeller: number === 3 ? "eve" : "ada",
    html_url: `https://github.example/team/app/issues/${number}`,
    created_at: "2030-01-01T00:00:00Z",
    updated_at: "2030-01-01T00:00:00Z",
  }));
  const headers = { authorization: `Bearer ${dugout.admin.token}` };
  await fetch(`${dugout.url}/import?project=${team.key}`, {
    method: "POST",
    headers,
    body: JSON.stringify(issues),
  });
  github.issues.push(...issues);
  await dugout.admin.mutate("setRepository", { project: team.key, ...github.input }, "id");
  const asked = (end: string) => github.requests.filter(({ path }) => path.endsWith(end));
  const looks = () => dugout.advance({ minutes: 1 }).then(() => asked("/issues").length);
  await expect.poll(looks).toBeGreaterThanOrEqual(4);

  const { tasks } = await dugout.admin.ask(`{ project(key: "${team.key}") { tasks { nodes { status } } } }`);
  expect(tasks.nodes.map(({ status }) => status).reverse()).toEqual(["TODO", "BACKLOG", "BACKLOG"]);
  expect((await dugout.admin.thread(`${team.key}-2`)).at(-1).text).toContain(
    "read the description before you start it",
  );
  // The stranger's label is read twice, and the others once.
  expect(asked("/events")).toHaveLength(4);
  expect(asked("/issues").filter(({ status }) => status !== 304)).toHaveLength(1);
});

test("an import adds only the comments that a labelled issue's task lacks", async () => {
  const [github, team] = [await standInGitHub(dugout, await plainRemote()), await dugout.team()];
  const [html_url, created_at] = ["https://github.example/team/app/issues/1", "2030-01-01T00:00:00Z"];
  const by = (login: string) => ({ user: { login }, html_url, created_at, updated_at: created_at });
  const issue = { ...by("ada"), id: 801, number: 1, title: "Crash", body: "Words", state: "open" };
  // All within one second.
  const said = ["ada", "eve", "ada"].map((login, id) => ({
    ...by(login),
    id: id + 1,
    issue_url: html_url,
    body: `Remark ${id + 1}`,
  }));
  github.issues.push({ ...issue, labeller: "ada", said: said.slice(0, 2) });
  await admin.mutate("setRepository", { project: team.key, ...github.input }, "id");
  const count = async () =>
    (await admin.ask(`{ project(key: "${team.key}") { tasks { totalCount } } }`)).tasks.totalCount;
  await expect.poll(() => dugout.advance({ minutes: 1 }).then(count)).toBe(1);

  await importAs(admin, team.key, { issues: [issue], said });
  const thread = JSON.stringify(await admin.thread(`${team.key}-1`));
  expect(thread.match(/Remark \d/g)).toEqual(["Remark 1", "Remark 2", "Remark 3"]);
});
