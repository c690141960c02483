import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { refused } from "@dugout/testkit/client";
import { CodeTeam, commitScript, disconnectAfterEach, shell } from "@dugout/testkit/code";
import { useDugout } from "@dugout/testkit/dugout";
import { Gitea } from "@dugout/testkit/gitea";
import { settled, useProvider } from "@dugout/testkit/models";
import { provideOpencode } from "@dugout/testkit/npm-package";
import { call, hang } from "@dugout/testkit/provider";
import { afterAll, beforeAll, expect, test } from "vitest";

const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;
const gitea = new Gitea();
beforeAll(async () => void (await gitea.start()), 600_000);
afterAll(() => gitea.stop());
disconnectAfterEach(admin);

async function project(settings?: object) {
  const repository = await gitea.repository(settings);
  return { repository, team: await new CodeTeam(admin, provider).start(repository.input) };
}

const ways = {
  "a MODEL agent": { command: async () => null, run: shell, tool: call },
  opencode: {
    command: async () => [await provideOpencode(), "acp"],
    run: (command: string) => call("bash", { command, description: "A step" }),
    tool: (name: string, input?: object) => call(`dugout_${name}`, input),
  },
};

test.each(Object.keys(ways))(
  "with %s, a change is sent back, mended, merged by a person and built on",
  { timeout: 600_000 },
  async (name) => {
    const { run, tool, ...way } = ways[name];
    const { repository, team } = await project();
    const command = await way.command();
    if (command)
      await admin.mutate("updateAgent", { agent: team.ids.engineer, runtime: "ACP", command }, "id");
    const first = await team.task({ title: "Greet" });
    const second = await team.task({ title: "Use the greeting", blockedBy: [first], status: "TODO" });
    const until = (read: () => Promise<unknown>) => expect.poll(read, { timeout: 180_000, interval: 200 });

    let mending: string[] = [];
    let approving: string[] = [];
    const reviewing = team.next(
      first,
      "reviewer",
      shell("cat greeting.txt"),
      call("add_comment", { body: "It is misspelt." }),
      () => {
        mending = team.next(first, "engineer", run(commitScript("greeting.txt", "hello")), () => {
          approving = team.next(
            first,
            "reviewer",
            shell("cat greeting.txt"),
            call("update_task", { status: "DONE" }),
            call("merge_pull_request"),
          );
          return tool("update_task", { status: "IN_REVIEW" });
        });
        return call("update_task", { status: "IN_PROGRESS" });
      },
    );
    const writing = await team.begin(
      first,
      run(commitScript("greeting.txt", "helo")),
      tool("update_task", { status: "DONE" }),
      tool("open_pull_request", { body: "Adds a greeting." }),
      tool("update_task", { status: "IN_REVIEW" }),
    );
    await until(async () => (await admin.task(first)).waitingOn).toBe("MERGE");
    await settled(dugout, first);
    expect(writing[1]).toContain("UNMERGED");
    expect(mending).toHaveLength(2);
    expect(reviewing[0]).toBe("helo");
    expect(approving).toEqual([
      "hello",
      expect.stringContaining("UNMERGED"),
      expect.stringContaining("Only a person merges into main"),
    ]);
    expect((await admin.inbox(first)).map((item) => item.text)).toEqual([`${first} is ready to merge.`]);
    const pull = await repository.api("GET", "/pulls/1");
    expect(pull).toMatchObject({
      state: "open",
      title: `${first}: Greet`,
      body: expect.stringContaining("Adds a greeting."),
    });
    expect(await repository.file("greeting.txt", `dugout/${first.toLowerCase()}`)).toBe("hello\n");
    const branch = await team.branch(first);
    expect(branch).toMatchObject({
      unmergedCommits: 2,
      canMerge: true,
      pullRequest: { state: "OPEN", number: 1, url: pull.html_url },
    });

    // Any runtime shows what the next checkout holds, and a coding agent takes seconds to start.
    await admin.mutate("updateAgent", { agent: team.ids.engineer, runtime: "MODEL" }, "id");
    const building = team.next(second, "engineer", shell("cat greeting.txt"));
    if (command) await team.pull("merge", first, `head: "${branch.head}"`);
    else await repository.merge(1, "squash").then(() => dugout.advance({ minutes: 1 }));
    await until(async () => building.join()).toContain("hello");
    expect(await repository.file("greeting.txt")).toBe("hello\n");
    expect((await admin.task(first)).status).toBe("DONE");
    const runs = (await settled(dugout, first)).filter((each) => each.agent.handle === "engineer").reverse();
    expect(runs.map((each) => [each.status, ...each.reasons])).toEqual(
      ["ASSIGNED", "SENT_BACK"].map((reason) => ["SUCCEEDED", reason]),
    );
    await settled(dugout, second);

    const asked = provider.requestsOf({ agent: "engineer", task: first });
    expect(asked[0].system).toContain("You deliver working changes");
    const { nodes } = (await admin.task(first, "runs(first: 20) { nodes { agent { handle } inputTokens } }"))
      .runs;
    const booked = nodes
      .filter((each) => each.agent.handle === "engineer")
      .reduce((sum, each) => sum + each.inputTokens, 0);
    expect(booked).toBe(asked.length * 100);
    expect(await team.log(first)).toContain("greeting.txt");
    expect(await team.notices(first)).not.toContain("refused a connection");

    await dugout.advance({ minutes: 1 });
    const folder = await team.folder(dugout.settings.dataDir, first);
    await expect.poll(() => existsSync(folder)).toBe(false);
    await expect.poll(repository.branches).toEqual(["main"]);
    expect((await team.branch(first, "diff { files { path patch } }")).diff.files).toEqual([
      { path: "greeting.txt", patch: "@@ -0,0 +1 @@\n+hello\n" },
    ]);
  },
);

test("a hand-back closes the pull request and deletes the branch, whoever winds it down", async () => {
  const { repository, team } = await project();
  const tasks = [await team.task(), await team.task(), await team.task()];
  for (const task of tasks)
    await team.turn(task, shell(commitScript("a.txt", task)), call("open_pull_request"));
  const handBack = (task: string) =>
    admin.ask(`mutation { requestCancellation(task: "${task}", reason: "Not needed") { id } }`);

  team.next(tasks[0], "engineer", call("answer_cancellation", { answer: "WOUND_DOWN", note: "Done." }));
  await handBack(tasks[0]);
  await settled(dugout, tasks[0]);
  const external = await dugout.agent(team.key, "engineer");
  await handBack(tasks[1]);
  await external.work(tasks[1], (run) =>
    run.ask(`mutation { answerCancellation(task: "${tasks[1]}", answer: WOUND_DOWN, note: "Done.") { id } }`),
  );

  await expect.poll(repository.branches).toEqual([`dugout/${tasks[2].toLowerCase()}`, "main"]);
  for (const [at, task] of tasks.slice(0, 2).entries()) {
    await expect
      .poll(() => team.branch(task))
      .toMatchObject({ deleted: true, pullRequest: { state: "CLOSED" } });
    expect(await repository.api("GET", `/pulls/${at + 1}`)).toMatchObject({ state: "closed", merged: false });
    expect(await team.notices(task)).toContain("The pull request is closed and the branch");
    const folder = await team.folder(dugout.settings.dataDir, task);
    await dugout.advance({ seconds: 1 });
    await expect.poll(() => existsSync(folder)).toBe(false);
  }
  expect((await repository.api("GET", "/pulls/3")).state).toBe("open");
});

test("an outright cancel in the middle of a run loses no edit", async () => {
  const { repository, team } = await project();
  const task = await team.task();
  const folder = await team.folder(dugout.settings.dataDir, task);
  await team.begin(
    task,
    shell(`${commitScript("done.txt", "committed")} && echo half > draft.txt && sleep 600`, 900),
    hang,
  );
  await expect.poll(() => existsSync(join(folder, "draft.txt"))).toBe(true);
  await admin.updateTask(task, { status: "CANCELLED" });

  await expect.poll(() => team.branch(task)).toMatchObject({ unmergedCommits: 1, unpushed: false });
  await expect
    .poll(() => dugout.advance({ seconds: 1 }).then(() => team.notices(task)))
    .toContain("The workspace is kept, because it holds changes that are not committed");
  expect(await readFile(join(folder, "draft.txt"), "utf8")).toBe("half\n");
  expect(await repository.file("done.txt", `dugout/${task.toLowerCase()}`)).toBe("committed\n");

  const results = team.next(task, "engineer", shell("cat done.txt draft.txt"));
  await admin.updateTask(task, { status: "TODO" });
  await settled(dugout, task);
  expect(results).toEqual(["committed\nhalf"]);
});

test("what people do on the forge is followed, over several pages and across a restart", async () => {
  const { repository, team } = await project();
  const tasks = [await team.task(), await team.task(), await team.task()];
  for (const task of tasks) await team.turn(task, shell(commitScript(`${task}.txt`, task)));
  for (const task of tasks)
    await repository.api("POST", "/pulls", {
      head: `dugout/${task.toLowerCase()}`,
      base: "main",
      title: "By hand",
    });
  await dugout.advance({ minutes: 1 });
  for (const [at, task] of tasks.entries())
    await expect
      .poll(() => team.branch(task))
      .toMatchObject({ pullRequest: { state: "OPEN", number: at + 1 } });

  await dugout.restart(async () => {
    await repository.merge(1, "squash");
    await repository.api("POST", "/contents/late.txt", {
      branch: `dugout/${tasks[0].toLowerCase()}`,
      content: btoa("late"),
    });
    await repository.api("PATCH", "/pulls/2", { state: "closed" });
  });
  await dugout.advance({ minutes: 1 });
  await expect.poll(() => team.notices(tasks[1])).toContain("closed on the forge without a merge");
  // The commit that came after the merge is not mistaken for merged.
  await expect
    .poll(() => team.branch(tasks[0]))
    .toMatchObject({ unmergedCommits: 1, pullRequest: { state: "MERGED" } });
  expect((await settled(dugout, tasks[0]))[0].reasons).toEqual(["UNBLOCKED"]);
});

test("the token with which the server fetches and pushes is nowhere in the sandbox", async () => {
  const { team } = await project();
  const task = await team.task();
  const everything =
    "{ env; cat /proc/*/environ /proc/*/cmdline; find /workspace /origin.git /home /run /tmp /etc/hosts -type f -exec cat {} +; }";
  await team.turn(
    task,
    shell(commitScript("a.txt", "a")),
    shell(`all=$(${everything} | tr -d '\\0'); echo "$all" > seen`),
  );
  const seen = await readFile(join(await team.folder(dugout.settings.dataDir, task), "seen"), "latin1");
  expect(seen).toContain("bare = true");
  for (const spelling of [gitea.token, btoa(`x-access-token:${gitea.token}`)])
    expect(seen).not.toContain(spelling);
});

test("a wrong token, and a merge that the forge forbids, are refused with the cause", async () => {
  const { repository, team } = await project();
  const error = await refused(team.connect({ ...repository.input, token: "0".repeat(40) }), "UNAVAILABLE");
  expect(error.message).toContain("must give the project a credential");
  await repository.api("POST", "/branch_protections", {
    rule_name: "main",
    required_approvals: 1,
    block_admin_merge_override: true,
  });
  const task = await team.task();
  await team.turn(task, shell(commitScript("a.txt", "a")));
  await refused(team.pull("merge", task), "UNAVAILABLE");
  expect(await team.notices(task)).toMatch(/would not merge: .*approvals/i);
  expect(await team.branch(task)).toMatchObject({ unmergedCommits: 1, pullRequest: { state: "OPEN" } });
});
