import { refused } from "@dugout/testkit/client";
import { plainRemote } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { standInGitHub } from "@dugout/testkit/github";
import { CodeTask } from "@dugout/testkit/pull-requests";
import { afterAll, expect, test } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const { admin } = dugout;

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
  await task.approve();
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
