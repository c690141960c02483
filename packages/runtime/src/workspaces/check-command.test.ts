import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { refused } from "@dugout/testkit/client";
import { localServer, plainRemote } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { CodeTask } from "@dugout/testkit/pull-requests";
import { afterAll, expect, test } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const { admin } = dugout;
const WITH_REVIEWER = { waitingOn: "REVIEWER", queued: ["reviewer READY_FOR_REVIEW"] };

async function project(command: string | null) {
  const [remote, team] = [await plainRemote(), await dugout.team()];
  const { id } = await admin.mutate("setRepository", { project: team.key, url: remote.url }, "id");
  const set = (name: string, command: string | null, client = admin) =>
    client.ask(
      `mutation ($command: String) { ${name}(project: "${team.key}", command: $command) { checkCommand } }`,
      { command },
    );
  await set("setCheckCommand", command);
  const task = await CodeTask.file(dugout, team);
  const offer = (price: string) => task.offer((branch) => remote.push(branch, { "price.txt": `${price}\n` }));
  return { id, remote, team, task, set, offer };
}

/** A server that the check command calls, and that answers when the test says so. */
async function gate(team) {
  const waiting: any[] = [];
  const server = await localServer(dugout, (_, response) => void waiting.push(response));
  await admin.mutate(
    "updateGrants",
    { agent: team.engineer.id, hosts: [server.host.replace("127.0.0.1", "localhost")] },
    "id",
  );
  const command = `node -e 'fetch("${server.url}").then((answer) => process.exit(answer.ok ? 0 : 1))'`;
  const called = (times: number) => expect.poll(() => waiting.length).toBe(times);
  return { command, called, waiting };
}

test("the command runs after the set-up on what is committed, and its failure goes back with secrets masked", async () => {
  const check = `test -f installed && grep -q 999 price.txt || { echo "Error: not in cents, says $KEY"; seq 50000; exit 3; }`;
  const { id, team, task, set, offer } = await project(check);
  await set("setSetupCommand", "touch installed");
  await admin.ask(
    `mutation { setAgentSecret(agent: "${team.engineer.id}", name: "KEY", value: "hunter2-hunter2") { id } }`,
  );
  await offer("9.99");
  await task.reaches({
    checks: [{ name: "Check command", state: "FAILED" }],
    queued: ["engineer CHECKS_FAILED"],
  });
  const [{ body, source }] = await task.comments();
  expect(source).toBe("CHECK");
  expect(body).toMatch(/\nError: not in cents, says \[secret\]\n[\s\S]*\n50000\n\[Exit code 3\.\]/);

  await offer("999");
  await task.reaches({ ...WITH_REVIEWER, checks: [{ state: "PASSED" }] });
  expect(await readdir(join(dugout.settings.dataDir, "workspaces", id))).toEqual(["origin.git"]);
  await admin.ask(`mutation { setAgentsMayMerge(project: "${team.key}", allowed: true) { id } }`);
  await team.reviewer.work(task.key, (run) => task.call("mergePullRequest", run));
  expect(await task.standing()).toMatchObject({ status: "DONE", queued: [], inbox: ["DONE"] });
});

test("a correction after a mended check answers the run that wrote the code", async () => {
  const { remote, team, task, offer } = await project("grep -q 999 price.txt");
  const corrected = async () =>
    (
      await admin.task(
        task.key,
        "thread(last: 200) { nodes { ... on Comment { correctedRun { id reasons } } } }",
      )
    ).thread.nodes.findLast((entry) => entry.correctedRun).correctedRun;
  await offer("9.99");
  await task.reaches({ queued: ["engineer CHECKS_FAILED"] });
  await task.offer((branch, briefing) => {
    expect(briefing).toMatch(/CHECKS, which have failed.*runs the failed checks again/s);
    return remote.push(branch, { "price.txt": "99.9\n" });
  });
  await task.reaches({ queued: ["engineer CHECKS_FAILED"] });
  expect((await corrected()).reasons).toEqual(["CHECKS_FAILED"]);
  await offer("999");
  await task.reaches(WITH_REVIEWER);
  await team.reviewer.work(task.key, async ({ briefing }) => expect(briefing).toContain("All checks pass"));

  await admin.comment(task.key, "Name the unit.", { status: "IN_PROGRESS" });
  expect((await corrected()).reasons).toEqual(["ASSIGNED"]);
  await task.offer((branch, briefing) => {
    expect(briefing).not.toContain("recurring work");
    return remote.push(branch, { "price.txt": "999 cents\n" });
  });
});

test("a command that a restart cuts off is run again, and so is one that a person doubts", async () => {
  const { team, task, set, offer } = await project(null);
  const { command, called, waiting } = await gate(team);
  await set("setCheckCommand", command);
  await offer("999");
  await called(1);
  expect(await task.standing()).toMatchObject({
    waitingOn: "CHECKS",
    checks: [{ state: "PENDING" }],
    queued: [],
  });
  await dugout.restart();
  await dugout.advance({ seconds: 1 });
  await called(2);
  waiting[1].writeHead(500).end();
  await task.reaches({ checkState: "FAILED" });
  await task.call("rerunCheckCommand");
  await called(3);
  waiting[2].end();
  await task.reaches(WITH_REVIEWER);
  expect(await task.comments()).toHaveLength(1);
});

test("a merge that skips the review is checked too, and only a global admin sets or removes the command", async () => {
  const { remote, team, task, set } = await project("false");
  await remote.push(task.branch, { "a.txt": "a\n" });
  await remote.push(task.branch, { "b.txt": "b\n" });
  expect((await refused(task.call("mergePullRequest"), "CONFLICT")).message).toContain('"Check command"');
  await task.reaches({ checkState: "FAILED" });
  await refused(set("setCheckCommand", null, await dugout.person(team.key, "ADMIN")), "FORBIDDEN");
  expect(await set("setCheckCommand", " ")).toEqual({ checkCommand: null });
  expect(await task.standing()).toMatchObject({ checkState: null, checks: [] });

  await admin.ask(`mutation { updateMergeRules(project: "${team.key}", mergeMethod: SQUASH) { id } }`);
  await task.call("mergePullRequest");
  expect((await remote.git("log", "--format=%s", "main")).split("\n")).toEqual([
    expect.stringMatching(`^${task.key}: `),
    "A person's commit",
  ]);
  // Nobody had said that the work was complete.
  expect(await task.standing()).toMatchObject({ status: "TODO", queued: ["engineer ASSIGNED UNBLOCKED"] });
});

test("a merge does not finish a task on which a person's comment waits for the assignee", async () => {
  const { task, offer } = await project(null);
  await offer("999");
  await admin.comment(task.key, "Then add it to the changelog.");
  await task.call("mergePullRequest");
  expect(await task.standing()).toMatchObject({
    status: "IN_REVIEW",
    queued: expect.arrayContaining(["engineer COMMENT UNBLOCKED"]),
  });
});
